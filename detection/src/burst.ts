import {
  FINDING_LIMITS,
  type Finding,
  type FindingProcess,
  type Rule,
  type Signal,
} from '@redoubt/shared-contracts/findings';
import { Recent } from './recent';
import type { Evidence, SignalKind } from './signals/signal';

/** A finding, but for what was done about it. */
export type Detection = Omit<Finding, 'response'>;

const RULE: Rule = {
  id: 'ransomware.content-turned-random',
  title: 'Files replaced with random-looking bytes',
  technique: 'T1486',
};

const ALERT_SCORE = 100;
/** How long a damaged file counts toward the score. */
export const EVIDENCE_KEPT_MS = 120_000;
/** After this long without damage an attack is over, and the next is judged afresh. */
const QUIET_MS = 30_000;
const FOLLOW_UP_MS = 1000;

const UNKNOWN: FindingProcess = { attribution: 'unknown', parents: [] };

/** The evidence against one actor: gathered until it amounts to an alert, then passed on. */
export class Burst {
  /** When evidence last arrived. */
  at = 0;
  private readonly gathered = new Recent<Evidence>(EVIDENCE_KEPT_MS, FINDING_LIMITS.files);
  private alerting = false;
  private unreported: Batch | undefined;
  private reportedAt: number | undefined;
  /** Settled by the first finding, so that one attack stays one alert group. */
  private process: FindingProcess | undefined;

  get hasUnreported(): boolean {
    return this.unreported !== undefined;
  }

  isOver(now: number): boolean {
    return this.alerting && !this.hasUnreported && Math.abs(now - this.at) > QUIET_MS;
  }

  add(evidence: Evidence): void {
    this.at = evidence.at;
    if (this.alerting) return this.queue(evidence);

    this.gathered.set(evidence.file.path, evidence);
    const current = this.gathered.values(evidence.at);
    const score = current
      .flatMap(({ signals }) => signals)
      .reduce((sum, { weight }) => sum + weight, 0);
    if (score < ALERT_SCORE) return;
    this.alerting = true;
    for (const each of current) this.queue(each);
  }

  isDue(now: number): boolean {
    return this.reportedAt === undefined || Math.abs(now - this.reportedAt) >= FOLLOW_UP_MS;
  }

  /** The files that no earlier finding has counted. */
  report(now: number): Detection | undefined {
    const batch = this.unreported;
    if (!batch) return undefined;
    this.unreported = undefined;
    this.reportedAt = now;
    this.process ??= mostOftenNamed(batch.listed);

    return {
      variant: 'ransomware',
      level: 'alert',
      severity: 'critical',
      rule: RULE,
      signals: [...batch.signals].map(([kind, files]) => describe(kind, files)),
      ambiguous: false,
      drill: batch.first.drill !== undefined,
      started_at: new Date(batch.startedAt).toISOString(),
      ended_at: new Date(batch.endedAt).toISOString(),
      folder: batch.first.folder,
      process: this.process,
      files: batch.listed.map(({ file }) => file),
      file_count: batch.count,
    };
  }

  private queue(evidence: Evidence): void {
    const { at } = evidence;
    const batch = (this.unreported ??= {
      first: evidence,
      listed: [],
      count: 0,
      signals: new Map<SignalKind, number>(),
      startedAt: at,
      endedAt: at,
    });
    batch.count += 1;
    batch.startedAt = Math.min(batch.startedAt, at);
    batch.endedAt = Math.max(batch.endedAt, at);
    if (batch.listed.length < FINDING_LIMITS.files) batch.listed.push(evidence);
    for (const kind of evidence.signals) {
      batch.signals.set(kind, (batch.signals.get(kind) ?? 0) + 1);
    }
  }
}

interface Batch {
  first: Evidence;
  listed: Evidence[];
  count: number;
  signals: Map<SignalKind, number>;
  startedAt: number;
  endedAt: number;
}

function describe({ id, weight, phrase }: SignalKind, files: number): Signal {
  const description = `${files} ${files === 1 ? 'file' : 'files'} ${phrase}`;
  return { id, description, score: weight * files };
}

function mostOftenNamed(evidence: Evidence[]): FindingProcess {
  const votes = new Map<string, number>();
  let winner = UNKNOWN;
  let most = 0;
  for (const { process } of evidence) {
    if (!process || process.attribution === 'unknown') continue;
    const program = JSON.stringify([process.path ?? process.name, process.script]);
    const count = (votes.get(program) ?? 0) + 1;
    votes.set(program, count);
    if (count > most) [winner, most] = [process, count];
  }
  return winner;
}
