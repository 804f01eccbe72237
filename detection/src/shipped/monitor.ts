import type { DamageReport } from '@redoubt/shared-contracts/damage-report';
import type { Finding, TouchedFile } from '@redoubt/shared-contracts/findings';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { isWindowsPath } from '../allow-list/paths';
import { DamageTracker } from '../damage/tracker';
import { Detector, type Detection } from '../detector';
import { isArchive, isByProduct, isDocument } from '../files/kinds';
import { split } from '../files/names';
import { Recent } from '../recent';
import { GRADUAL_KEPT_MS } from '../scoring/tally';
import { destructiveCommand } from '../signals/commands';
import { arrange, turnOf, type ShippedEvent } from './arrange';

export type { ShippedEvent };

const MOST_PATHS = 30_000;
/** A renamed folder's old names may be missed only at the next scheduled scan, up to a day later. */
export const HASH_KEPT_MS = 25 * 60 * 60_000;
const MAX_PATHS_PER_HASH = 8;

/** Whether any rule has a use for the event. Most of what a host logs is of none. */
export function isTelling(event: ShippedEvent): boolean {
  if (event.kind === 'process.started') return destructiveCommand(event) !== undefined;
  return !isByProduct(event) || isArchive(event.path);
}

export interface Judgement {
  findings: Omit<Finding, 'response'>[];
  /** The files of the attacks that these findings, or earlier ones, are about. */
  damage: DamageReport[];
  /** The events of the batch that an alert has counted. */
  counted: Set<ShippedEvent>;
}

const isNamed = ({ process }: FileEvent): boolean => process?.attribution === 'certain';

function keyOf(path: string): string {
  return isWindowsPath(path) ? path.replaceAll('/', '\\').toLowerCase() : path;
}

/**
 * Turns the shipped logs of one host into findings, batch by batch. Nothing is held back at the end
 * of a batch, so giving a new monitor the same batches brings it to the same state.
 */
export class Monitor {
  private readonly detector = new Detector();
  /** Logs do not say when a process has stopped, or what they have left out. */
  private readonly damage = new DamageTracker({ hasStopped: () => false, gapsOf: () => [] });
  /** The last event on each path, which also has the path as the host spells it. */
  private readonly latest = new Recent<FileEvent>(2 * GRADUAL_KEPT_MS, MOST_PATHS);
  /** By their hashes, the documents that were lately made and are still there. */
  private readonly contents = new Recent<{ at: number; paths: string[] }>(HASH_KEPT_MS, MOST_PATHS);

  /** Only the telling events are scored. The others may still be an attack's damage. */
  judge(events: ShippedEvent[], sensitivity: string): Judgement {
    const { detector, damage } = this;
    detector.sensitivity = sensitivity;
    const findings: Judgement['findings'] = [];
    const report = (found: Detection[]): void => {
      for (const detection of found) {
        findings.push(this.asFinding(detection));
        damage.follow(detection);
      }
    };
    const latestFirst = events
      .filter((event) => event.kind !== 'process.started')
      .sort((one, other) => one.at - other.at)
      .reverse();
    const trackUntil = (time: number): void => {
      while ((latestFirst.at(-1)?.at ?? NaN) <= time) damage.observe(latestFirst.pop()!);
    };

    let now = 0;
    const exhibits = arrange(events.filter(isTelling), keyOf).map((event) => {
      now = turnOf(event);
      report(detector.collectAlerts(now));
      trackUntil(now);
      if (event.kind === 'process.started') return { event, exhibit: detector.observe(event) };
      const shown = this.asShown(event);
      const exhibit = shown && detector.observe(shown);
      const file = exhibit?.evidence.file;
      damage.observeScored(event, file && this.spelt(file));
      return { event, exhibit };
    });
    report(detector.flush(now));
    const end = latestFirst[0]?.at ?? now;
    trackUntil(end);
    const counted = exhibits.filter(({ exhibit }) => exhibit?.alerted).map(({ event }) => event);
    return { findings, damage: damage.flush(end), counted: new Set(counted) };
  }

  /** The event as the rules see it, unless it says nothing new. */
  private asShown(event: FileEvent): FileEvent | undefined {
    const { at, sha256 } = event;
    const path = keyOf(event.path);
    const last = this.latest.get(path, at);
    const isRepeat = event.kind === 'file.deleted' && last?.kind === 'file.deleted';
    if (isRepeat && (isNamed(last) || !isNamed(event))) return undefined;
    this.latest.set(path, event);

    const shown = { ...event, path, unread: true };
    if (shown.kind === 'file.renamed') shown.previous_path = keyOf(shown.previous_path);
    if (!sha256) return shown;
    const paths = this.contents.get(sha256, at)?.paths.filter((other) => other !== path) ?? [];
    if (shown.kind === 'file.deleted') shown.duplicates = paths.length;
    else if (shown.kind === 'file.created' && isDocument(path)) paths.push(path);
    if (paths.length) this.contents.set(sha256, { at, paths: paths.slice(-MAX_PATHS_PER_HASH) });
    else this.contents.delete(sha256);
    return shown;
  }

  /** With its paths as the host spells them. */
  private spelt(file: TouchedFile): TouchedFile {
    const pathOf = (key: string): string => this.latest.get(key, Date.parse(file.at))?.path ?? key;
    return { ...file, path: pathOf(file.path), new_path: file.new_path && pathOf(file.new_path) };
  }

  private asFinding({ isHelper, lineage, ...finding }: Detection): Judgement['findings'][number] {
    const files = finding.files.map((file) => this.spelt(file));
    // Findings of an unknown process are grouped by folder, and those of one host belong together.
    const isWhole =
      finding.process.attribution !== 'unknown' && files.length === finding.file_count;
    return { ...finding, files, folder: isWhole ? commonFolder(files) : undefined };
  }
}

function commonFolder(files: TouchedFile[]): string | undefined {
  let folder = split(files[0]?.path ?? '').parent;
  for (const { path } of files) {
    while (!keyOf(path).startsWith(keyOf(folder))) folder = split(folder.slice(0, -1)).parent;
  }
  return folder.slice(0, -1) || undefined;
}
