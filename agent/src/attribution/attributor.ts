import { dirname } from 'node:path';
import type { FindingProcess } from '@redoubt/shared-contracts/findings';
import { AGENT_TITLE } from '../manifest';
import type { ProcessInspector, ProcessStatus } from '../platform/processes';
import { describeSuspect } from '../processes/describe';
import { Guess } from './guess';
import { HandleSightings } from './handle-sightings';
import { likelyWriters, type Activity } from './suspects';
import type { Write } from './write';

const SNAPSHOT_INTERVAL_MS = 5000;
/** A scan of all processes costs milliseconds, so scans are rate-limited between snapshots. */
const SCANS_PER_SNAPSHOT = 20;
/** How long a scan's result is cached for one folder, in which time a second writer may have begun. */
const SCAN_CACHE_MS = 250;
/** How closely the end or the idleness of a named process is timed. */
const FOLLOW_MS = 20;
const MAX_GUESSES = 8;

type ProcessSnapshot = Map<number, ProcessStatus & { written: number }>;

/** Guesses who wrote a file. Folder watching does not say, so no answer is ever certain. */
export class Attributor {
  /** Growth is measured from the older snapshot, which is surely from before the write. */
  private older: ProcessSnapshot;
  private newer: ProcessSnapshot;
  private scansLeft = SCANS_PER_SNAPSHOT;
  /** By process id, oldest first. */
  private readonly guesses = new Map<number, Guess>();
  /** By watched folder, the last scan for it. It has no guess if it found several suspects. */
  private readonly lastScans = new Map<
    string,
    { parentFolder: string; at: number; guess?: Guess }
  >();
  private readonly handles: HandleSightings | undefined;
  private guessTimer: NodeJS.Timeout | undefined;
  private readonly timer = setInterval(() => {
    [this.older, this.newer] = [this.newer, takeSnapshot(this.processes)];
    this.scansLeft = SCANS_PER_SNAPSHOT;
  }, SNAPSHOT_INTERVAL_MS);

  constructor(private readonly processes: ProcessInspector) {
    this.older = this.newer = takeSnapshot(processes);
    this.handles = processes.sampleWriters && new HandleSightings(processes);
  }

  writerOf(write: Write): FindingProcess | undefined {
    if (!this.handles) return this.guessByActivity(write);
    // The agent itself has written by now. Where that is not counted, no count can rule anyone out.
    const size = this.processes.bytesWrittenBy(process.pid) === 0 ? 0 : write.size;
    return this.handles.writerOf(write) ?? this.guessByActivity({ ...write, size });
  }

  close(): void {
    this.handles?.close();
    clearInterval(this.timer);
    clearInterval(this.guessTimer);
  }

  private guessByActivity(write: Write): FindingProcess | undefined {
    const parentFolder = dirname(write.path);
    const last = this.lastScans.get(write.folder);
    last?.guess?.update();
    const previous = last?.guess?.explains(write) ? last.guess : undefined;
    const isFresh =
      last?.parentFolder === parentFolder && performance.now() - last.at < SCAN_CACHE_MS;
    if ((previous && isFresh) || this.scansLeft === 0) return previous?.blame(write);

    this.scansLeft -= 1;
    const suspects = likelyWriters(
      this.processes,
      write,
      activitySince(this.processes, this.older),
      (pid) => {
        // What an ended process wrote is counted again for the parent that waited for it.
        if (previous?.hasEnded && previous.descendsFrom(pid)) return false;
        return this.guesses.get(pid)?.explains(write) ?? true;
      },
    );
    const guess = this.choose(suspects, previous);
    // A scan that finds nobody keeps the last guess, for the files that it does explain.
    if (guess || suspects.length > 1)
      this.lastScans.set(write.folder, { parentFolder, at: performance.now(), guess });
    return guess?.blame(write);
  }

  private choose(suspects: Activity[], previous: Guess | undefined): Guess | undefined {
    const found = suspects.flatMap((suspect) => this.guessFor(suspect) ?? []);
    // A script is blamed for the tools that it runs.
    const others = found.filter(
      (each) =>
        each !== previous &&
        !(
          previous?.process.script &&
          !each.process.script &&
          each.descendsFrom(previous.process.pid)
        ),
    );
    if (others.length === 0) return previous;
    return found.length === 1 ? found[0] : undefined;
  }

  private guessFor({ pid, bytesWritten }: Activity): Guess | undefined {
    const known = this.guesses.get(pid);
    if (known && !known.hasEnded) return known;
    const process = describeSuspect(this.processes, pid);
    if (!process?.start_time) return undefined;
    const guess = new Guess(
      this.processes,
      { ...process, pid, start_time: process.start_time },
      bytesWritten,
    );
    this.guesses.set(pid, guess);
    this.guessTimer ??= setInterval(() => this.follow(), FOLLOW_MS);
    return guess;
  }

  private follow(): void {
    for (const [pid, guess] of this.guesses) {
      guess.update();
      if (guess.hasEnded || guess.isStale) this.guesses.delete(pid);
    }
    for (const pid of [...this.guesses.keys()].slice(0, -MAX_GUESSES)) this.guesses.delete(pid);
    // A guess that is no longer updated would date its next activity wrongly.
    for (const [folder, { guess }] of this.lastScans) {
      if (guess && !guess.hasEnded && !this.guesses.has(guess.process.pid))
        this.lastScans.delete(folder);
    }
    if (this.guesses.size > 0) return;
    clearInterval(this.guessTimer);
    this.guessTimer = undefined;
  }
}

function takeSnapshot(processes: ProcessInspector): ProcessSnapshot {
  const snapshot: ProcessSnapshot = new Map();
  for (const pid of processes.ids()) {
    const status = pid === process.pid ? undefined : processes.statusOf(pid);
    if (!status || status.isStartedByKernel || status.name === AGENT_TITLE) continue;
    const written = processes.bytesWrittenBy(pid);
    if (written !== undefined) snapshot.set(pid, { ...status, written });
  }
  return snapshot;
}

function activitySince(processes: ProcessInspector, earlier: ProcessSnapshot): Activity[] {
  return [...takeSnapshot(processes).values()].flatMap(
    ({ pid, parent, start_time, written, endedChildWork }) => {
      const known = earlier.get(pid);
      const before = known?.start_time === start_time ? known : undefined;
      const bytesWritten = written - (before?.written ?? 0);
      const childrenEnded = endedChildWork > (before?.endedChildWork ?? 0);
      const idle = before && bytesWritten === 0 && !childrenEnded;
      return idle ? [] : [{ pid, parent, bytesWritten, childrenEnded }];
    },
  );
}
