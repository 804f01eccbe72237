import {
  DamageTracker,
  Detector,
  type AttackChange,
  type DamageSource,
  type Detection,
  type Evidence,
} from '@redoubt/detection';
import type { DamageReport } from '@redoubt/shared-contracts/damage-report';
import type { FindingProcess } from '@redoubt/shared-contracts/findings';
import type { FileEvent, TelemetryEvent } from '@redoubt/shared-contracts/telemetry';
import { Attributor } from '../attribution/attributor';
import { EvidencePools } from '../attribution/evidence-pools';
import { UnnamedAttacks } from '../attribution/unnamed-attacks';
import { writeOf } from '../attribution/write';
import type { ProcessInspector } from '../platform/processes';

const RECHECK_MS = 200;
/** A new alert's copies are not safe until its first list of damage is out. */
const FIRST_LIST_MS = 10;
const SUSPICIOUS_FOR_MS = 5000;

export interface PipelineOptions {
  /** Whether the sensor names the process behind an event, as a rule. */
  namesWriters: boolean;
  /** Whether the allow-list would suppress any finding that names the process. */
  isAllowed(process: FindingProcess): boolean;
  /** Says whether it was reported. */
  onDetection(detection: Detection): boolean;
  damageSource: DamageSource;
  onDamage(report: DamageReport): void;
  onAttackChange?(change: AttackChange): void;
}

/** From the sensors' events to detections: who did it, whether it is an attack, and what it hit. */
export class Pipeline {
  /** When an attack, other than a drill, last alerted or changed a file. By `performance.now()`. */
  attackedAt = -Infinity;
  private readonly detector = new Detector();
  private readonly damage: DamageTracker;
  private readonly pools: EvidencePools;
  private readonly unnamed: UnnamedAttacks | undefined;
  /** It takes a snapshot of processes every few seconds, so it is not kept without need. */
  private attributor: Attributor | undefined;
  private timer: NodeJS.Timeout | undefined;
  private scoredAt = -Infinity;

  constructor(
    private readonly processes: ProcessInspector,
    private readonly options: PipelineOptions,
  ) {
    this.damage = new DamageTracker(options.damageSource);
    this.damage.onChange = (change) => {
      if (change.isCertain || change.change.isDestructive) this.attackedAt = performance.now();
      options.onAttackChange?.(change);
    };
    this.pools = new EvidencePools(processes, (process) => options.isAllowed(process));
    this.unnamed =
      processes.sampleWriters && new UnnamedAttacks((process) => options.isAllowed(process));
    this.detector.poolOf = (evidence) => this.pools.nameFor(evidence);
    if (!options.namesWriters) this.attributor = new Attributor(this.processes);
  }

  set sensitivity(sensitivity: string) {
    this.detector.sensitivity = sensitivity;
  }

  /** Whether any event has lately scored points. */
  get isSuspicious(): boolean {
    return performance.now() - this.scoredAt < SUSPICIOUS_FOR_MS;
  }

  allowListChanged(): void {
    this.pools.reset();
  }

  observe(events: TelemetryEvent[]): void {
    for (const event of events) {
      const scored = this.detector.observe(event, (evidence) => this.guess(event, evidence));
      if (scored) this.scoredAt = performance.now();
      if (scored?.alerted) this.unnamed?.note(scored.evidence);
      if (event.kind === 'process.started' || event.kind === 'disk.written') continue;
      this.damage.observe(event);
      this.damage.observeScored(event, scored?.evidence.file);
    }
    this.collect();
  }

  /** For the list of damage alone. */
  observeUnscored(events: FileEvent[]): void {
    for (const event of events) this.damage.observe(event);
    this.collect();
  }

  /** For a finding that scoring did not raise. */
  followDamage(detection: Detection): void {
    this.damage.follow(detection);
    this.collect();
  }

  /** As when version control puts a file back, the rules forget what had happened to it. */
  observeRestored(event: FileEvent): void {
    if (event.kind !== 'file.deleted') this.detector.observe({ ...event, checked_out: true });
    this.damage.observeRestored(event);
  }

  /** Reports all damage so far, due or not. */
  flushDamage(): void {
    for (const report of this.damage.flush(Date.now())) this.options.onDamage(report);
  }

  close(): void {
    clearTimeout(this.timer);
    this.attributor?.close();
    const last = this.detector.flush(Date.now());
    this.pass(this.unnamed?.due(last, false) ?? last);
    this.flushDamage();
  }

  private guess(event: TelemetryEvent, { file }: Evidence): FindingProcess | undefined {
    if (event.kind === 'process.started' || event.kind === 'disk.written') return undefined;
    if (!event.folder) return undefined;
    this.attributor ??= new Attributor(this.processes);
    return this.attributor.writerOf(writeOf(event, event.folder, file));
  }

  /** Says whether any was reported. Responses come first, as each moment before a suspension may cost a file. */
  private pass(detections: Detection[]): boolean {
    const reported = detections.filter(({ lineage, ...found }) => this.options.onDetection(found));
    for (const detection of detections) this.pools.note(detection);
    for (const detection of reported) this.damage.follow(detection);
    if (reported.some(({ level, drill }) => level === 'alert' && !drill))
      this.attackedAt = performance.now();
    return reported.length > 0;
  }

  private collect(): void {
    const found = this.detector.hasUnreported ? this.detector.collect(Date.now()) : [];
    const hasReported = this.pass(this.unnamed?.due(found) ?? found);
    if (hasReported) {
      clearTimeout(this.timer);
      this.timer = undefined;
    }
    const isWaiting =
      this.detector.hasUnreported || this.damage.hasUnreported || this.unnamed?.hasWaiting;
    if (this.timer || !isWaiting) return;
    this.timer = setTimeout(
      () => {
        this.timer = undefined;
        // Only here, so that no alert waits while a list is written to disk.
        for (const report of this.damage.collect(Date.now())) this.options.onDamage(report);
        this.collect();
      },
      hasReported ? FIRST_LIST_MS : RECHECK_MS,
    );
  }
}
