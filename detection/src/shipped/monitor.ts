import type { DamageReport } from '@redoubt/shared-contracts/damage-report';
import type { Finding, TouchedFile } from '@redoubt/shared-contracts/findings';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { isWindowsPath } from '../allow-list/paths';
import { DamageTracker } from '../damage/tracker';
import { isArchive, isByProduct, isDocument } from '../files/kinds';
import { split } from '../files/names';
import { Recent } from '../recent';
import { Detector, type Detection } from '../scoring/detector';
import { GRADUAL_KEPT_MS } from '../scoring/tally';
import { destructiveCommand } from '../signals/commands';
import { leadUpRulesOf } from '../signals/lead-up';
import { inEvaluationOrder, evaluationTimeOf, type ShippedEvent } from './evaluation-order';
import { RecentHashes } from './recent-hashes';

export type { ShippedEvent };

const MAX_PATHS = 30_000;

/** Whether any rule has a use for the event. Most of what a host logs is of none. */
export function isRelevant(event: ShippedEvent): boolean {
  if (event.kind === 'process.started')
    return destructiveCommand(event) !== undefined || leadUpRulesOf(event).length > 0;
  return !isByProduct(event) || isArchive(event.path);
}

export interface BatchResult {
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
  private readonly latest = new Recent<FileEvent>(2 * GRADUAL_KEPT_MS, MAX_PATHS);
  private readonly hashes = new RecentHashes();

  /** Only the relevant events are scored. The others may still be an attack's damage. */
  evaluate(events: ShippedEvent[], sensitivity: string): BatchResult {
    const { detector, damage } = this;
    detector.sensitivity = sensitivity;
    const findings: BatchResult['findings'] = [];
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
    const results = inEvaluationOrder(events.filter(isRelevant), keyOf).map((event) => {
      now = evaluationTimeOf(event);
      report(detector.collectAlerts(now));
      trackUntil(now);
      if (event.kind === 'process.started') return { event, scored: detector.observe(event) };
      const normalised = this.normalise(event);
      const scored = normalised && detector.observe(normalised);
      const file = scored?.evidence.file;
      damage.observeScored(event, file && this.withHostPaths(file));
      return { event, scored };
    });
    report(detector.flush(now));
    const end = latestFirst[0]?.at ?? now;
    trackUntil(end);
    const counted = results.filter(({ scored }) => scored?.alerted).map(({ event }) => event);
    return { findings, damage: damage.flush(end), counted: new Set(counted) };
  }

  /** The event as the rules see it, unless it says nothing new. */
  private normalise(event: FileEvent): FileEvent | undefined {
    const { at, sha256 } = event;
    const path = keyOf(event.path);
    const last = this.latest.get(path, at);
    const isRepeat = event.kind === 'file.deleted' && last?.kind === 'file.deleted';
    if (isRepeat && (isNamed(last) || !isNamed(event))) return undefined;
    this.latest.set(path, event);

    const normalised = { ...event, path, unread: true };
    if (normalised.kind === 'file.renamed')
      normalised.previous_path = keyOf(normalised.previous_path);
    if (!sha256) return normalised;
    const isNewDocument = event.kind === 'file.created' && isDocument(path);
    const duplicates = this.hashes.update(sha256, path, isNewDocument, at);
    if (normalised.kind === 'file.deleted') normalised.duplicates = duplicates;
    return normalised;
  }

  /** With its paths as the host spells them. */
  private withHostPaths(file: TouchedFile): TouchedFile {
    const pathOf = (key: string): string => this.latest.get(key, Date.parse(file.at))?.path ?? key;
    return { ...file, path: pathOf(file.path), new_path: file.new_path && pathOf(file.new_path) };
  }

  private asFinding({ isHelper, lineage, ...finding }: Detection): BatchResult['findings'][number] {
    const files = finding.files.map((file) => this.withHostPaths(file));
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
