import type { ContentProfile, FileEvent } from '@redoubt/shared-contracts/telemetry';

/** How long a vanished file may take to turn up under another name. */
const RENAME_GRACE_MS = 100;

/** What is remembered of each file. */
export interface Baseline {
  inode: number;
  size: number;
  modifiedMs: number;
  /** What it last held, leaving aside a moment of being empty. Absent if it cannot be read. */
  content?: ContentProfile;
}

export interface Place {
  path: string;
  folder: string;
}

interface Departure extends Place {
  at: number;
  was?: Baseline;
}

/** Inodes are reused at once, so the same file also has the same size and time. */
export function fingerprint({ inode, size, modifiedMs }: Baseline): string {
  return `${inode}:${size}:${modifiedMs}`;
}

/** Turns files seen to come, change and go into events, joining the two halves of a rename. */
export class Changes {
  private events: FileEvent[] = [];
  private readonly departures = new Map<string, Departure>();
  private readonly byFingerprint = new Map<string, Departure>();

  get hasDepartures(): boolean {
    return this.departures.size > 0;
  }

  /** `was` is absent for a file that came and went before it could be read. */
  left(place: Place, was?: Baseline): void {
    if (this.departures.has(place.path)) return;
    const departure = { ...place, was, at: Date.now() };
    this.departures.set(place.path, departure);
    if (was) this.byFingerprint.set(fingerprint(was), departure);
  }

  written(place: Place, was: Baseline | undefined, now: Baseline, after?: ContentProfile): void {
    const twin = this.byFingerprint.get(fingerprint(now));
    // A file rewritten and renamed between two looks has not merely moved.
    const source = twin?.was?.content?.random === now.content?.random ? twin : undefined;
    if (source) this.discard(source);
    const predecessor = this.departures.get(place.path);
    if (predecessor) this.confirm(predecessor);

    const facts = { ...place, at: Date.now(), before: was?.content, after };
    if (source) this.events.push({ ...facts, kind: 'file.renamed', previous_path: source.path });
    else this.events.push({ ...facts, kind: was ? 'file.modified' : 'file.created' });
  }

  /** Treats as deleted the files that have been gone for long enough. */
  confirmDepartures(graceMs = RENAME_GRACE_MS): void {
    for (const departure of this.departures.values()) {
      if (Math.abs(Date.now() - departure.at) < graceMs) break;
      this.confirm(departure);
    }
  }

  take(): FileEvent[] {
    const { events } = this;
    this.events = [];
    return events;
  }

  private confirm(departure: Departure): void {
    const { was, ...facts } = departure;
    this.discard(departure);
    this.events.push({ ...facts, kind: 'file.deleted', before: was?.content });
  }

  private discard({ path, was }: Departure): void {
    this.departures.delete(path);
    if (was) this.byFingerprint.delete(fingerprint(was));
  }
}
