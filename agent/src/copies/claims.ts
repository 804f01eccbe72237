import type { AttackChange } from '@redoubt/detection';
import type { DamageReport } from '@redoubt/shared-contracts/damage-report';
import type { Finding } from '@redoubt/shared-contracts/findings';
import { systemCause } from '../failure';
import { shortNameOf } from '../processes/short-name';
import type { PrivateFolder } from '../state/private-folder';
import { warn } from '../terminal';
import { AttackClaim, codeOfFault, type Attack } from './attack-claim';
import { AttackFolder } from './attack-folder';
import { BusyMarker } from './busy-marker';
import type { CopyKeeper } from './copy-keeper';

/** Longer than the longest pause in an attack. */
const FORGOTTEN_AFTER_MS = 15 * 60_000;
/** So many fit one report, however long their paths. */
const RETRIED_FILES = 200;
/** A drill's files are opened this long before its first finding, at most. */
const DRILL_LEAD_MS = 30_000;

/** Passes each report of damage on once the copies that it names are safe, and says which those are. */
export class Claims {
  private readonly claims = new Map<string, { claim: AttackClaim; usedAt: number }>();
  private queue = Promise.resolve();
  private waiting = 0;
  private readonly busy: BusyMarker;

  constructor(
    private readonly stateDir: PrivateFolder,
    private readonly keeper: CopyKeeper,
    private readonly onReport: (report: DamageReport) => void,
  ) {
    this.busy = new BusyMarker(stateDir);
    this.busy.set(false);
  }

  noteChange({ attack, change, isCertain }: AttackChange): void {
    if (!this.keeper.isWanted) return;
    const claim = this.claimOf(attack.id);
    claim.attack = attack;
    if (isCertain || change.isDestructive)
      claim.traces.add(change, isCertain && change.at >= attack.since);
  }

  noteFinding(finding: Finding): void {
    const { attack_id, process, drill } = finding;
    if (!attack_id || !this.keeper.isWanted) return;
    const { pid, start_time } = process;
    const name = shortNameOf(process) ?? 'A process';
    if (drill) this.noteDrill(attack_id, finding);
    else if (process.attribution === 'certain' && pid !== undefined && start_time !== undefined)
      this.claimOf(attack_id).process = { pid, start_time, name };
  }

  submit(report: DamageReport): void {
    const claim = this.claims.get(report.attack_id)?.claim;
    if (!claim && this.waiting === 0)
      return this.onReport(withCode(report, () => this.keeper.whyNotWanted));
    this.enqueue(claim, report, false);
  }

  /** Resolves once every report so far has been passed on. */
  settled(): Promise<void> {
    return this.queue;
  }

  /** To be called every few seconds. A claim that failed, as on a full disk, is tried again. */
  check(): void {
    for (const [attack_id, { claim, usedAt }] of this.claims) {
      const { files, ended } = claim.failed;
      if (performance.now() - usedAt > FORGOTTEN_AFTER_MS) this.claims.delete(attack_id);
      else if (files.size > 0 && this.waiting === 0)
        this.enqueue(
          claim,
          { attack_id, files: [...files.values()].slice(0, RETRIED_FILES), gaps: [], ended },
          true,
        );
    }
  }

  private enqueue(claim: AttackClaim | undefined, report: DamageReport, isRetry: boolean): void {
    if (this.waiting++ === 0) this.busy.set(true);
    this.queue = this.queue.then(async () => {
      const annotated = await this.annotate(claim, report, isRetry);
      if (annotated) this.onReport(annotated);
      if (--this.waiting === 0) this.busy.set(false);
    });
  }

  private async annotate(
    claim: AttackClaim | undefined,
    report: DamageReport,
    isRetry: boolean,
  ): Promise<DamageReport | undefined> {
    if (!claim?.attack) return withCode(report, () => this.keeper.whyNotWanted);
    claim.failed.ended = report.ended;
    try {
      await this.keeper.flush();
      const claimed = await claim.claim(claim.attack, report);
      this.keeper.noteHeld(claimed.summary, claimed.names);
      for (const { path } of report.files) claim.failed.files.delete(path);
      return claimed.report;
    } catch (error) {
      if (isRetry) return undefined;
      for (const file of report.files) claim.failed.files.set(file.path, file);
      warn(`Cannot keep the copies of an attack's files: ${systemCause(error)}.`);
      const code = codeOfFault(error);
      return withCode(report, (path) => (claim.isKept(path) ? 'kept' : code));
    }
  }

  /** The list of damage leaves drills out, so their findings stand in for it. */
  private noteDrill(id: string, { files, started_at }: Finding): void {
    if (!this.keeper.isKeeping) return;
    const claim = this.claimOf(id);
    const attack: Attack = {
      id,
      since: Date.parse(started_at) - DRILL_LEAD_MS,
      includes: () => true,
    };
    claim.attack ??= attack;
    claim.isDrill = true;
    for (const { path, action } of files) claim.traces.add({ path, action, at: Date.now() }, false);
    this.submit({
      attack_id: id,
      files: files.map(({ path, action, at }) => ({ path, action, at, attribution: 'certain' })),
      gaps: [],
      ended: true,
    });
  }

  private claimOf(id: string): AttackClaim {
    const claim =
      this.claims.get(id)?.claim ??
      new AttackClaim(AttackFolder.of(this.stateDir, id), {
        index: this.keeper.index,
        guardedSince: () => this.keeper.guardedSince,
        whyUnguarded: (file) => this.keeper.whyUnguarded(file),
        pathsOf: (name) => [
          this.keeper.pathOfCopy(name),
          ...[...this.claims.values()].map((each) => each.claim.folder.originals.pathOf(name)),
        ],
      });
    this.claims.set(id, { claim, usedAt: performance.now() });
    return claim;
  }
}

function withCode(report: DamageReport, codeOf: (path: string) => string): DamageReport {
  return { ...report, files: report.files.map((file) => ({ ...file, copy: codeOf(file.path) })) };
}
