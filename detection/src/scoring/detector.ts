import type { TelemetryEvent } from '@redoubt/shared-contracts/telemetry';
import { hasKnownType } from '../content/damage';
import { hashOf } from '../hash';
import { actorsOf } from '../processes/actors';
import { Recent } from '../recent';
import { RULES } from '../signals/catalogue';
import type { Evidence } from '../signals/signal';
import { SignalEvaluator } from '../signals/signal-evaluator';
import { ActiveAttack } from './active-attack';
import { DeletionBurst } from './deletion-burst';
import { LeadUps } from './lead-ups';
import { verdictOn, type Detection } from './report';
import { Suspicions } from './suspicions';
import { GRADUAL_KEPT_MS, scoreOf, Tally, type Entry, type ScoredEvidence } from './tally';

export type { Detection };

const MAX_ACTORS = 2000;
const MAX_SUBJECTS = 10_000;
const SUSPICIOUS_SCORE = 50;
const ALERT_SCORES = new Map([
  ['low', 200],
  ['high', 70],
]);
const NORMAL_ALERT_SCORE = 100;
/** What a known process's evidence counts in its folder's pool, against many that each do little. */
const POOLED_SHARE = 1 / 4;
/** A parent is blamed for a loop, and not for having started one or two programs that did harm. */
const MIN_BRANCHES = 3;

type Guess = (evidence: Evidence) => TelemetryEvent['process'];

/** Where a piece of evidence is counted: against a process, or in its watched folder's pool. */
interface ScoreTarget extends Pick<Entry, 'level' | 'branch' | 'share'> {
  key: string;
  isPooled: boolean;
  coversChildren: boolean;
}

/** Turns the events of one host into findings. */
export class Detector {
  /** `low`, `normal` or `high`. Any other counts as `normal`. */
  sensitivity = 'normal';
  /** Evidence for which this gives different answers is never pooled. */
  poolOf: (evidence: Evidence) => string | undefined = () => undefined;
  private readonly evaluator = new SignalEvaluator({
    withdraw: (subject, at) => this.withdraw(subject, at),
    reinstate: (evidence) =>
      this.scoredEvidence.get(evidence.subject, evidence.at) ?? this.add(evidence),
    revise: (evidence) => this.add({ ...evidence, revises: true }),
  });
  private readonly scoredEvidence = new Recent<ScoredEvidence>(GRADUAL_KEPT_MS, MAX_SUBJECTS);
  private readonly tallies = new Recent<Tally>(GRADUAL_KEPT_MS, MAX_ACTORS);
  private readonly attacks = new Recent<ActiveAttack>(GRADUAL_KEPT_MS, MAX_ACTORS);
  private readonly suspicions = new Suspicions();
  private readonly leadUps = new LeadUps();
  private readonly unreported = new Set<ActiveAttack>();
  /** A target that has the points for an alert, and waits to see whether it keeps them. */
  private waiting: { target: ScoreTarget; burst: DeletionBurst } | undefined;

  /** Whether a later `collect` may have something to give, even if no more events arrive. */
  get hasUnreported(): boolean {
    return (
      this.unreported.size > 0 ||
      this.waiting !== undefined ||
      this.suspicions.hasWaiting ||
      this.leadUps.hasWaiting
    );
  }

  /**
   * `guess` may name a process for an event that has none. It is asked only when the event shows
   * harm, as guessing is costly. The answer, if it did, tells later whether an alert has counted it.
   */
  observe(
    event: TelemetryEvent,
    guess?: Guess,
  ): Readonly<Pick<ScoredEvidence, 'alerted' | 'evidence'>> | undefined {
    if (event.kind === 'process.started') this.leadUps.observe(event);
    const evidence = this.evaluator.observe(event);
    return evidence ? this.add(evidence, guess) : void this.withdrawIfRestored(event);
  }

  /** The findings that are due: an attack's first at once, and then one a second. */
  collect(now: number): Detection[] {
    return this.report(now, false);
  }

  /** The same, leaving weak evidence to wait. */
  collectAlerts(now: number): Detection[] {
    return this.alerts(now, (attack) => attack.isDue(now));
  }

  /** Every finding that is waiting, due or not. */
  flush(now: number): Detection[] {
    return this.report(now, true);
  }

  private add(evidence: Evidence, guess?: Guess): ScoredEvidence {
    const earlier = this.scoredEvidence.get(evidence.subject, evidence.at);
    if (earlier?.alerted && evidence.revises) return earlier;
    if (earlier) earlier.state = 'spent';
    evidence.process ??= guess?.(evidence);
    const scored: ScoredEvidence = { at: evidence.at, evidence, state: 'open' };
    this.scoredEvidence.set(evidence.subject, scored);
    if (!this.waiting?.burst.includes(evidence)) this.endWait(evidence.at);
    this.score(scored);
    return scored;
  }

  private report(now: number, all: boolean): Detection[] {
    if (all || this.waiting?.burst.isDue(now)) this.endWait(now);
    return [
      ...this.alerts(now, (attack) => all || attack.isDue(now)),
      ...this.suspicions.collect(now, SUSPICIOUS_SCORE, all),
      ...this.leadUps.take(),
    ];
  }

  private alerts(now: number, isDue: (attack: ActiveAttack) => boolean): Detection[] {
    const due = [...this.unreported].filter(isDue);
    for (const attack of due) this.unreported.delete(attack);
    return due.flatMap((attack) => attack.report(now));
  }

  /** A file that is back, or whole again, was only being saved. */
  private withdrawIfRestored(event: TelemetryEvent): void {
    if (event.kind === 'process.started' || event.kind === 'disk.written') return;
    if (event.kind === 'file.deleted') return;
    const isWhole = event.checked_out || (event.after ? hasKnownType(event.after) : event.unread);
    if (isWhole) this.withdraw(event.path, event.at);
  }

  private withdraw(subject: string, at: number): void {
    const scored = this.scoredEvidence.get(subject, at);
    if (!scored) return;
    scored.state = 'spent';
    this.scoredEvidence.delete(subject);
    if (this.waiting?.burst.includes(scored.evidence)) this.waiting.burst.extend(at);
  }

  private score(scored: ScoredEvidence): void {
    const { at } = scored;
    const targets = targetsOf(scored.evidence, this.poolOf(scored.evidence));
    const covering = targets.find(({ key }) => this.attackOf(key, at)?.coversChildren);
    if (covering) return this.join(covering.key, scored);

    for (const target of targets) {
      if (this.attackOf(target.key, at)) return this.join(target.key, scored);
      if (this.count(target, scored)) return;
    }
  }

  /** Adds the evidence to the target's tally, and says whether that is enough for an alert. */
  private count(target: ScoreTarget, scored: ScoredEvidence): boolean {
    const { key, level, branch, share, isPooled } = target;
    const { at } = scored;
    const tally = this.tallies.get(key, at) ?? new Tally();
    tally.add({ at, scored, level, branch, share });
    this.tallies.set(key, tally);

    const entries = tally.current(at);
    if (!isResponsible(entries)) return false;
    if (!this.isEnough(entries)) {
      const isSuspicious = scoreOf(entries, 'suspicion') >= SUSPICIOUS_SCORE;
      if (isSuspicious) this.suspicions.raise({ at, key, tally, level, isPooled });
      return false;
    }

    if (this.waiting?.target.key === key) return true;
    const burst = this.waiting ? undefined : DeletionBurst.of(entries, at);
    if (burst) this.waiting = { target, burst };
    else this.raise(target, entries, at);
    return true;
  }

  private isEnough(entries: Entry[]): boolean {
    return scoreOf(entries, 'alert') >= (ALERT_SCORES.get(this.sensitivity) ?? NORMAL_ALERT_SCORE);
  }

  private endWait(now: number): void {
    const target = this.waiting?.target;
    this.waiting = undefined;
    const entries = (target && this.tallies.get(target.key, now)?.current(now)) ?? [];
    if (target && this.isEnough(entries)) this.raise(target, entries, now);
  }

  private raise(
    { key, isPooled, coversChildren }: ScoreTarget,
    entries: Entry[],
    at: number,
  ): void {
    // Made of the events alone, so that replaying them gives the attack the same id.
    const attack_id = `${at.toString(36)}-${hashOf(key).toString(36)}`;
    const verdict = { ...verdictOn(entries, isPooled), attack_id };
    const attack = new ActiveAttack(verdict, coversChildren);
    for (const entry of entries.sort((one, other) => one.at - other.at)) attack.add(entry.scored);
    this.tallies.delete(key);
    this.attacks.set(key, attack);
    this.unreported.add(attack);
  }

  private attackOf(key: string, now: number): ActiveAttack | undefined {
    const attack = this.attacks.get(key, now);
    return attack?.isOver(now) ? undefined : attack;
  }

  private join(key: string, scored: ScoredEvidence): void {
    const attack = this.attackOf(key, scored.at);
    if (!attack) return;
    attack.add(scored);
    this.attacks.set(key, attack);
    this.unreported.add(attack);
  }
}

/**
 * Nearest first. A guessed process is no target of its own, or a changing guess would split the
 * evidence and hide an attack.
 */
function targetsOf(evidence: Evidence, poolName: string | undefined): ScoreTarget[] {
  const { folder, drill } = evidence;
  const actors = drill === undefined ? actorsOf(evidence) : [];
  const pool = {
    key: JSON.stringify(poolName === undefined ? [folder, drill] : [folder, drill, poolName]),
    level: actors.length,
    share: actors.length > 0 ? POOLED_SHARE : 1,
    isPooled: true,
    coversChildren: false,
  };
  const own = actors.map(({ key, level, interactive }) => ({
    key,
    level,
    branch: actors[level - 1]?.key,
    share: 1,
    isPooled: false,
    // A program started at a prompt can be stopped, though the prompt cannot.
    coversChildren: !interactive,
  }));
  return [...own, pool];
}

function isResponsible(entries: Entry[]): boolean {
  if (entries.some(({ branch }) => branch === undefined)) return true;
  const hitBackups = entries.some(({ scored }) => scored.evidence.rule === RULES.recovery);
  return new Set(entries.map(({ branch }) => branch)).size >= (hitBackups ? 2 : MIN_BRANCHES);
}
