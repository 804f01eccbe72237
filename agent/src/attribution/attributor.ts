import { dirname } from 'node:path';
import type { FindingProcess } from '@redoubt/shared-contracts/findings';
import { describeSuspect } from './describe';
import { Guess } from './guess';
import { bytesWrittenBy, processIds, statusOf, type ProcessStatus } from './proc';
import { likelyWriters, type Activity } from './suspects';
import type { Write } from './write';

export const AGENT_TITLE = 'redoubt-agent';

const CENSUS_EVERY_MS = 5000;
/** A look through /proc costs milliseconds, so there is a budget of them between censuses. */
const LOOKS_PER_CENSUS = 20;
/** How long a look holds for one folder, in which time a second writer may have begun. */
const LOOK_KEPT_MS = 250;
/** How closely the end or the idleness of a named process is timed. */
const FOLLOW_MS = 20;
const MAX_GUESSES = 8;
const KERNEL_THREADS = 2;

type Census = Map<number, ProcessStatus & { written: number }>;

/** Guesses who wrote a file. Folder watching does not say, so no answer is ever certain. */
export class Attributor {
  /** Growth is measured from the older census, which is surely from before the write. */
  private older = takeCensus();
  private newer = this.older;
  private looksLeft = LOOKS_PER_CENSUS;
  /** By process id, oldest first. */
  private readonly guesses = new Map<number, Guess>();
  /** By watched folder, the last look there. It has no guess if it found rivals. */
  private readonly looks = new Map<string, { place: string; at: number; guess?: Guess }>();
  private follower: NodeJS.Timeout | undefined;
  private readonly timer = setInterval(() => {
    [this.older, this.newer] = [this.newer, takeCensus()];
    this.looksLeft = LOOKS_PER_CENSUS;
  }, CENSUS_EVERY_MS);

  writerOf(write: Write): FindingProcess | undefined {
    const place = dirname(write.path);
    const last = this.looks.get(write.folder);
    last?.guess?.update();
    const standing = last?.guess?.explains(write) ? last.guess : undefined;
    const isFresh = last?.place === place && performance.now() - last.at < LOOK_KEPT_MS;
    if ((standing && isFresh) || this.looksLeft === 0) return standing?.blame(write);

    this.looksLeft -= 1;
    const suspects = likelyWriters(write, activitySince(this.older), (pid) => {
      // What an ended process wrote is counted again for the parent that waited for it.
      if (standing?.hasEnded && standing.descendsFrom(pid)) return false;
      return this.guesses.get(pid)?.explains(write) ?? true;
    });
    const guess = this.choose(suspects, standing);
    // A look that finds nobody leaves the last guess standing, for the files that it does explain.
    if (guess || suspects.length > 1)
      this.looks.set(write.folder, { place, at: performance.now(), guess });
    return guess?.blame(write);
  }

  close(): void {
    clearInterval(this.timer);
    clearInterval(this.follower);
  }

  private choose(suspects: Activity[], standing: Guess | undefined): Guess | undefined {
    const found = suspects.flatMap((suspect) => this.guessFor(suspect) ?? []);
    // A script answers for the tools that it runs.
    const others = found.filter(
      (each) =>
        each !== standing &&
        !(
          standing?.process.script &&
          !each.process.script &&
          each.descendsFrom(standing.process.pid)
        ),
    );
    if (others.length === 0) return standing;
    return found.length === 1 ? found[0] : undefined;
  }

  private guessFor({ pid, bytesWritten }: Activity): Guess | undefined {
    const known = this.guesses.get(pid);
    if (known && !known.hasEnded) return known;
    const process = describeSuspect(pid);
    if (!process?.start_time) return undefined;
    const guess = new Guess({ ...process, pid, start_time: process.start_time }, bytesWritten);
    this.guesses.set(pid, guess);
    this.follower ??= setInterval(() => this.follow(), FOLLOW_MS);
    return guess;
  }

  private follow(): void {
    for (const [pid, guess] of this.guesses) {
      guess.update();
      if (guess.hasEnded || guess.isStale) this.guesses.delete(pid);
    }
    for (const pid of [...this.guesses.keys()].slice(0, -MAX_GUESSES)) this.guesses.delete(pid);
    // Unfollowed, its next work would be dated by the next change that it is asked about.
    for (const [folder, { guess }] of this.looks) {
      if (guess && !guess.hasEnded && !this.guesses.has(guess.process.pid))
        this.looks.delete(folder);
    }
    if (this.guesses.size > 0) return;
    clearInterval(this.follower);
    this.follower = undefined;
  }
}

function takeCensus(): Census {
  const census: Census = new Map();
  for (const pid of processIds()) {
    const status = pid === process.pid ? undefined : statusOf(pid);
    if (!status || status.parent === KERNEL_THREADS || status.name === AGENT_TITLE) continue;
    const written = bytesWrittenBy(pid);
    if (written !== undefined) census.set(pid, { ...status, written });
  }
  return census;
}

function activitySince(earlier: Census): Activity[] {
  return [...takeCensus().values()].flatMap(({ pid, parent, start_time, written, childFaults }) => {
    const known = earlier.get(pid);
    const before = known?.start_time === start_time ? known : undefined;
    const bytesWritten = written - (before?.written ?? 0);
    const childrenEnded = childFaults > (before?.childFaults ?? 0);
    const idle = before && bytesWritten === 0 && !childrenEnded;
    return idle ? [] : [{ pid, parent, bytesWritten, childrenEnded }];
  });
}
