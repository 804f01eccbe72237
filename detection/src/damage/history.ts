import { hashOf } from '../hash';
import type { Change } from './change';

export const HISTORY_LIMITS = { changes: 30_000, characters: 4_000_000, ageMs: 60 * 60_000 };
const FORGOTTEN_SLOTS = 16_384;
/** Stands for the writer of a change that names none. */
export const NO_WRITER = '';

/** The latest changes to files on one host, oldest first. It knows whose it has had to forget. */
export class ChangeHistory {
  private kept: Change[] = [];
  private characters = 0;
  /** By the hash of a process's key, when its last forgotten change was made. Keys may share a slot. */
  private forgotten: Float64Array | undefined;

  get changes(): readonly Change[] {
    return this.kept;
  }

  add(change: Change): void {
    this.kept.push(change);
    this.characters += lengthOf(change);
    if (!this.exceeds(0, change.at, 1.1)) return;

    // A tenth goes at once, because each removal copies the rest.
    let count = 0;
    while (this.exceeds(count, change.at, 1)) this.forget(this.kept[count++] as Change);
    this.kept = this.kept.slice(count);
  }

  /** It may say so wrongly, but never wrongly denies it. */
  hasForgotten(key: string, since: number): boolean {
    const at = this.forgotten?.[hashOf(key) % FORGOTTEN_SLOTS];
    return at !== undefined && at > 0 && at >= since;
  }

  /** Whether the changes from the index `first` on exceed this multiple of a limit. */
  private exceeds(first: number, now: number, factor: number): boolean {
    const oldest = this.kept[first];
    if (!oldest) return false;
    return (
      this.kept.length - first > HISTORY_LIMITS.changes * factor ||
      this.characters > HISTORY_LIMITS.characters * factor ||
      now - oldest.at > HISTORY_LIMITS.ageMs * factor
    );
  }

  private forget(change: Change): void {
    const { action, writers, at } = change;
    this.characters -= lengthOf(change);
    if (action === 'created') return;
    const forgotten = (this.forgotten ??= new Float64Array(FORGOTTEN_SLOTS));
    for (const key of writers.length > 0 ? writers.flatMap(({ line }) => line) : [NO_WRITER]) {
      const slot = hashOf(key) % FORGOTTEN_SLOTS;
      forgotten[slot] = Math.max(forgotten[slot] ?? 0, at);
    }
  }
}

function lengthOf({ path, newPath = '' }: Change): number {
  return path.length + newPath.length;
}
