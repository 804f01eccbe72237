import type { GapCode } from '@redoubt/shared-contracts/damage-gaps';
import {
  DAMAGE_REPORT_LIMITS,
  type DamageReport,
  type GapCause,
} from '@redoubt/shared-contracts/damage-report';
import type { FindingProcess } from '@redoubt/shared-contracts/findings';
import type { Writer } from '@redoubt/shared-contracts/telemetry';
import { FOLLOW_UP_MS, QUIET_MS } from '../scoring/active-attack';
import { GRADUAL_KEPT_MS } from '../scoring/tally';
import { changeWriterOf, isNamed, type Change } from './change';
import type { FileList } from './file-list';
import { NO_WRITER, type ChangeHistory } from './history';
import { DISTANCE, type AttackScope } from './scope';

/** An attack makes its first copy or temporary file this long before it does harm, at most. */
const LEAD_MS = 1000;

/** What only the source of the events knows. */
export interface DamageSource {
  /** Whether the process has ended or is suspended, and all that it did has been observed. */
  hasStopped(process: FindingProcess): boolean;
  /** What keeps the source from seeing all of an attack that began then. */
  gapsOf(startedAt: number, process: FindingProcess | undefined): GapCause[];
}

/** A change that is, or may be, an attack's work. It need not have harmed a file. */
export interface AttackChange {
  attack: TrackedAttack;
  change: Change;
  isCertain: boolean;
}

/** An attack that has raised an alert: how long it lasts, and what is yet to be reported of it. */
export class TrackedAttack {
  /** The first and the last act that surely belongs to it and is no ordinary edit. */
  private startedAt = Infinity;
  private lastAt = -Infinity;
  /** When it last listed a file, or raised a finding. */
  private activeAt = -Infinity;
  private reportedAt = -Infinity;
  private hasEnded = false;
  private readonly gaps = new Set<GapCode>();
  /** The longest pause between two of its acts. */
  private readonly pauseMs: number;

  constructor(
    readonly id: string,
    private readonly scope: AttackScope,
    private readonly files: FileList,
    private readonly onChange: (change: AttackChange) => void,
  ) {
    this.pauseMs = scope.owner && !scope.isPrompt ? GRADUAL_KEPT_MS : QUIET_MS;
    if (!scope.owner) this.gaps.add('writer_unknown');
  }

  get hasUnreported(): boolean {
    return !this.hasEnded || this.files.waiting > 0;
  }

  /** When it began, less the time that it takes to write a first copy. */
  get since(): number {
    return this.startedAt - LEAD_MS;
  }

  /** Whether what this process did counts as the attack's: surely, or at least probably. */
  includes(writer: Writer, isCertain: boolean): boolean {
    if (!this.scope.owner || !isNamed(writer)) return true;
    const distance = this.scope.distanceOf(changeWriterOf(writer));
    return distance <= (isCertain ? DISTANCE.sameScript : DISTANCE.unknown);
  }

  isOver(now: number): boolean {
    return !this.hasUnreported && Math.abs(now - this.lastAt) > this.pauseMs;
  }

  /** To be called with the time of each of its findings. */
  extend(from: number, to: number): void {
    this.startedAt = Math.min(this.startedAt, from);
    this.lastAt = Math.max(this.lastAt, to);
    this.activeAt = Math.max(this.activeAt, to);
  }

  /** Lists what it did before its alert. */
  lookBack(history: ChangeHistory): void {
    const { scope } = this;
    const scoredAt = this.startedAt;
    const candidates = history.changes.filter(
      (each) => scope.distanceTo(each) < DISTANCE.unrelated,
    );
    for (const change of candidates.toReversed()) {
      if (change.isDestructive && this.distanceTo(change) <= DISTANCE.sameScript)
        this.startedAt = Math.min(this.startedAt, change.at);
    }
    for (const change of candidates) {
      const distance = this.distanceTo(change);
      // An earlier attack by the same process keeps what it did before this one.
      const isOurs = distance === change.listedDistance && change.at >= scoredAt;
      if (distance < change.listedDistance || (isOurs && distance < DISTANCE.unrelated))
        this.add(change, distance);
    }
    const hasForgotten =
      scope.keys.some((key) => history.hasForgotten(key, this.startedAt - this.pauseMs)) ||
      history.hasForgotten(NO_WRITER, this.startedAt - QUIET_MS);
    if (hasForgotten) this.gaps.add('history_full');
  }

  /** `unrelated` for a change that is out of its scope, or too long before or after it. */
  distanceTo(change: Change): number {
    const distance = this.scope.distanceTo(change);
    const pauseMs = distance <= DISTANCE.sameScript ? this.pauseMs : QUIET_MS;
    const isInTime = change.at >= this.startedAt - pauseMs && change.at <= this.lastAt + pauseMs;
    return isInTime ? distance : DISTANCE.unrelated;
  }

  add(change: Change, distance: number): void {
    const isCertain = distance <= DISTANCE.sameScript;
    const isShared = this.scope.hasOutsider(change);
    change.listedDistance = distance;
    this.onChange({ attack: this, change, isCertain });
    if (!this.files.add(change, { isCertain, isShared, since: this.since })) return;

    this.activeAt = Math.max(this.activeAt, change.at);
    if (isCertain && change.isDestructive) this.lastAt = Math.max(this.lastAt, change.at);
    if (distance === DISTANCE.unknown) this.gaps.add('writer_unknown');
    if (this.files.isFull && !this.gaps.has('too_many_files')) {
      this.gaps.add('too_many_files');
      this.hasEnded = false;
    }
  }

  forget(path: string): void {
    this.files.forget(path);
  }

  /** The first report is due at once, and then one a second while there is news. */
  report(now: number, source: DamageSource, isForced: boolean): DamageReport[] {
    if (!this.hasUnreported) return [];
    const { owner } = this.scope;
    const { waiting } = this.files;
    const ended =
      Math.abs(now - this.activeAt) > QUIET_MS || (owner !== undefined && source.hasStopped(owner));
    const isNews = waiting > 0 || ended || this.reportedAt === -Infinity;
    const isDue =
      isForced ||
      (ended && !this.hasEnded) ||
      waiting >= DAMAGE_REPORT_LIMITS.files ||
      Math.abs(now - this.reportedAt) >= FOLLOW_UP_MS;
    if (!isNews || !isDue) return [];

    [this.reportedAt, this.hasEnded] = [now, ended];
    const gaps = [
      ...[...this.gaps].map((cause) => ({ cause })),
      ...source.gapsOf(this.startedAt, owner),
    ].slice(0, DAMAGE_REPORT_LIMITS.gaps);
    return this.files.take().map((files, index, parts) => ({
      attack_id: this.id,
      files,
      gaps,
      ended: ended && index === parts.length - 1,
    }));
  }
}
