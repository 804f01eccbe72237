import { extname } from 'node:path';
import { isByProduct } from '@redoubt/detection';
import type { FindingProcess } from '@redoubt/shared-contracts/findings';
import { foldCase, isWithin } from '../paths';
import type { ProcessInspector } from '../platform/processes';
import { describeSuspect } from '../processes/describe';
import type { Write } from './write';

/** Handles are watched for so long after each of a series of harmful changes. */
const LOOK_MS = 3000;
/** Meanwhile what was seen is collected this often, while its process may still be running. */
const COLLECT_MS = 100;
/** A file may be judged seconds after it was written. */
const KEPT_MS = 10_000;
/** The agent waits for each answer, and spends no more than this share of its time so. */
const WAITING_SHARE = 0.2;

interface Sighting {
  pids: number[];
  at: number;
}

/**
 * Finds a writer by its handles. It has usually closed a file by the time that is judged, so the
 * first harm starts a watch for the next. Holding some other file nearby is never evidence.
 */
export class HandleSightings {
  private readonly sightings = new Map<string, Sighting>();
  /** Described when they are first seen, as they may end before their files are judged. */
  private readonly described = new Map<number, { process?: FindingProcess; at: number }>();
  private harmedAt = -Infinity;
  private looksUntil = 0;
  private nextSampleAt = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly processes: ProcessInspector) {}

  /** The one process that was seen holding the file, or the copy that replaced it. */
  writerOf({ path, copy, folder }: Write): FindingProcess | undefined {
    const harmed = foldCase(path);
    const now = performance.now();
    if (now - this.harmedAt < KEPT_MS) this.looksUntil = now + LOOK_MS;
    this.harmedAt = now;
    this.sample(foldCase(folder));
    const sightings = [harmed, foldCase(copy ?? path)].map((each) => this.sightings.get(each));
    const pids = new Set(sightings.flatMap((sighting) => sighting?.pids ?? []));
    const holders = [...pids].flatMap((pid) => this.describe(pid) ?? []);
    // A shell keeps the file that it has opened for its child.
    const [holder, ...others] = holders.filter(
      ({ pid }) => !holders.some(({ parents }) => parents.some((parent) => parent.pid === pid)),
    );
    return others.length === 0 ? holder : undefined;
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private sample(folder: string): void {
    const start = performance.now();
    const lookMs = Math.max(0, this.looksUntil - start);
    clearTimeout(this.timer);
    if (lookMs > 0) this.timer = setTimeout(() => this.sample(folder), COLLECT_MS).unref();
    if (start < this.nextSampleAt) return;
    forgetBefore(this.sightings, start - KEPT_MS);
    forgetBefore(this.described, start - KEPT_MS);
    for (const [path, pids] of this.processes.sampleWriters?.(lookMs) ?? []) {
      this.sightings.set(path, { pids, at: start });
      // A copy is often made beside its original, with an added ending, and then moved over it.
      const original = path.slice(0, path.length - extname(path).length);
      if (extname(original) && !this.sightings.has(original))
        this.sightings.set(original, { pids, at: start });
      if (isWithin(path, folder) && !isByProduct({ path, folder }))
        for (const pid of pids) this.describe(pid);
    }
    this.nextSampleAt = lookMs > 0 ? start + (performance.now() - start) / WAITING_SHARE : 0;
  }

  private describe(pid: number): FindingProcess | undefined {
    const known = this.described.get(pid);
    const current = this.processes.statusOf(pid);
    if (known && (!current || current.start_time === known.process?.start_time))
      return known.process;
    const process = describeSuspect(this.processes, pid);
    this.described.set(pid, { process, at: performance.now() });
    return process;
  }
}

function forgetBefore<Key>(known: Map<Key, { at: number }>, time: number): void {
  for (const [key, { at }] of known) if (at < time) known.delete(key);
}
