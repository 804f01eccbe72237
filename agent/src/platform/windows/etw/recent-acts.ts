import type { RawChange } from '../../file-sensor';
import type { KnownProcess } from '../../processes';
import type { FileAction } from './messages';

/** An act that no change has claimed by then was an attempt that failed. */
const KEPT_MS = 10_000;
const MAX_PATHS = 50_000;

export interface Act {
  action: FileAction;
  /** Epoch milliseconds. */
  at: number;
  /** Absent if it can no longer be told. */
  process: KnownProcess | undefined;
}

/** What ETW has lately reported of each path, until the folder's watch reports the change. */
export class RecentActs {
  /** The path that was acted on last comes last. */
  private readonly byPath = new Map<string, { acts: Act[]; notedAt: number }>();

  add(path: string, act: Act): void {
    const notedAt = performance.now();
    const others = this.take(path).filter(
      ({ action, process, at }) =>
        act.at - at < KEPT_MS && (action !== act.action || process !== act.process),
    );
    this.byPath.set(path, { acts: [...others, act], notedAt });
    for (const [oldest, entry] of this.byPath) {
      if (notedAt - entry.notedAt < KEPT_MS && this.byPath.size <= MAX_PATHS) break;
      this.byPath.delete(oldest);
    }
  }

  /**
   * The change with all who had a part in it. Acts from after it was seen count too, since the file
   * is read later still, and they are kept for the change that they cause.
   */
  explain(path: string, change: RawChange, seenAt: number): RawChange {
    const acts = this.take(path);
    const later = acts.filter(({ at }) => at > seenAt);
    if (later.length > 0) this.byPath.set(path, { acts: later, notedAt: performance.now() });
    // Beside one that is unknown, no other is certain.
    if (acts.length === 0 || acts.some(({ process }) => !process)) return change;
    const lastTo = (wanted: FileAction): KnownProcess | undefined =>
      acts.findLast(({ action }) => action === wanted)?.process;
    const latestFirst = new Set(acts.flatMap(({ process }) => process ?? []).reverse());
    const actors = [...latestFirst].reverse();
    return { ...change, actors, creator: lastTo('add'), remover: lastTo('remove') };
  }

  clear(): void {
    this.byPath.clear();
  }

  private take(path: string): Act[] {
    const entry = this.byPath.get(path);
    this.byPath.delete(path);
    return entry && performance.now() - entry.notedAt < KEPT_MS ? entry.acts : [];
  }
}
