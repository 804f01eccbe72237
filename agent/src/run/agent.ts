import { once } from 'node:events';
import type { Coverage, Policy } from '@redoubt/shared-contracts/agent-protocol';
import { finding as findingSchema, type Finding } from '@redoubt/shared-contracts/findings';
import { DrillLedger } from '../drill/drill-ledger';
import { systemCause } from '../failure';
import { FolderSensor } from '../sensor/folder-sensor';
import { presentFolders } from '../sensor/folders';
import { ServerClient } from '../server/client';
import { Poller, type Status } from '../server/poller';
import { Courier } from '../spool/courier';
import { Spool } from '../spool/spool';
import type { SavedEnrollment, StateFolder } from '../state/state-folder';
import { counted, say, warn } from '../terminal';
import { findingLine, Pipeline } from './pipeline';

const COVERAGE_CHECK_MS = 2000;
const GOODBYE_MS = 3000;
const MOST_PROBLEMS_SHOWN = 5;

/** An enrolled agent at work: sensor, pipeline, spool and polls, from start to stop. */
export class Agent {
  private readonly spool: Spool;
  private readonly courier: Courier;
  private readonly poller: Poller;
  private readonly drills: DrillLedger;
  private readonly pipeline: Pipeline;
  private readonly sensor: FolderSensor;
  private policy: Policy | undefined;
  /** The folders last handed to the sensor, and whether it has finished with them. */
  private target: { folders: string; established: boolean } | undefined;
  private lastCoverage: Coverage | undefined;

  constructor(
    private readonly state: StateFolder,
    private readonly enrollment: SavedEnrollment,
    /** From `--watch`. Without it, the policy chooses. */
    private readonly chosenFolders: string[] | undefined,
  ) {
    const client = new ServerClient(enrollment.server, enrollment.credential);
    this.policy = state.loadPolicy();
    this.spool = new Spool(state.spoolFolder(enrollment.agent_id));
    this.drills = new DrillLedger(state.path);
    this.courier = new Courier(this.spool, client, ({ data }) => {
      const finding = findingSchema.safeParse(data).data;
      if (finding) this.drills.record('delivered', finding);
    });
    this.poller = new Poller(
      client,
      () => this.status(),
      (policy) => this.adopt(policy),
    );
    this.pipeline = new Pipeline(this.drills, (finding) => this.report(finding));
    this.sensor = new FolderSensor({
      excluded: [state.path],
      onEvents: (events) => this.pipeline.observe(events),
    });
  }

  async run(stop: AbortSignal): Promise<void> {
    const work = new AbortController();
    const timer = setInterval(() => this.keepCoverage(), COVERAGE_CHECK_MS);
    this.keepCoverage();
    const loops = [this.poller.run(work.signal), this.courier.run(work.signal)];
    try {
      if (!stop.aborted) await Promise.race([once(stop, 'abort'), ...loops]);
    } finally {
      clearInterval(timer);
      work.abort();
      await Promise.allSettled(loops);
      this.target = undefined;
      this.sensor.close();
      this.pipeline.close();
    }
    await this.sayGoodbye();
  }

  private async sayGoodbye(): Promise<void> {
    await this.courier.deliverAll(AbortSignal.timeout(GOODBYE_MS)).catch(() => undefined);
    await this.poller.sayGoodbye(AbortSignal.timeout(GOODBYE_MS)).catch(() => undefined);
    const { waiting } = this.spool;
    say(
      waiting > 0
        ? `Stopped. The next start will send ${counted(waiting, 'waiting report')}.`
        : 'Stopped.',
    );
  }

  private report(finding: Finding): void {
    this.courier.submit('finding', finding);
    say(findingLine(finding));
    this.drills.record('detected', finding);
  }

  private status(): Status {
    return {
      stream: this.spool.stream,
      policy_version: this.policy?.version,
      coverage: this.coverage(),
      dropped_reports: this.spool.dropped,
    };
  }

  private coverage(): Coverage {
    const { coverage } = this.sensor;
    const { folders, problems } = coverage;
    if (!this.policy || folders.length > 0 || problems.length > 0) return coverage;
    const cause = `None of the organization's folders exists on this host (${this.policy.watch_folders.join(', ')}).`;
    return { ...coverage, problems: [{ cause, cure: 'Start the agent with --watch.' }] };
  }

  private adopt(policy: Policy): void {
    this.policy = policy;
    try {
      this.state.savePolicy(policy);
    } catch (error) {
      warn(`Cannot save the policy: ${systemCause(error)}. It holds until the agent stops.`);
    }
    this.keepCoverage();
  }

  /** Follows the folders that should be watched, and makes any change in coverage known. */
  private keepCoverage(): void {
    const folders =
      this.chosenFolders ?? (this.policy && presentFolders(this.policy.watch_folders));
    if (!folders) return;
    if (JSON.stringify(folders) !== this.target?.folders) void this.establish(folders);
    else if (this.target.established && this.noteCoverage()) void this.poller.pollSoon();
  }

  private async establish(folders: string[]): Promise<void> {
    const target = { folders: JSON.stringify(folders), established: false };
    this.target = target;
    await this.sensor.watch(folders);
    await this.poller.pollSoon();
    if (this.target !== target) return;

    target.established = true;
    this.noteCoverage();
    const watched = this.coverage().folders;
    if (watched.length === 0) return;
    say(
      `Watching ${watched.join(', ')} (${counted(this.sensor.fileCount, 'file')}) for ${this.enrollment.organization_name}. Press Ctrl+C to stop.`,
    );
  }

  /** Whether coverage has changed since it was last noted. */
  private noteCoverage(): boolean {
    const [last, coverage] = [this.lastCoverage, this.coverage()];
    if (JSON.stringify(coverage) === JSON.stringify(last)) return false;
    this.lastCoverage = coverage;
    this.state.announcement.update(coverage.folders);

    const fresh = coverage.problems.filter(
      ({ folder, cause }) =>
        !last?.problems.some((old) => old.folder === folder && old.cause === cause),
    );
    for (const { folder, cause, cure } of fresh.slice(0, MOST_PROBLEMS_SHOWN)) {
      warn(`Not covered${folder ? `: ${folder}` : ''}. ${cause} ${cure}`);
    }
    if (fresh.length > MOST_PROBLEMS_SHOWN) warn('More is not covered: see Agents in the console.');
    if (last?.problems.length && coverage.problems.length === 0) say('Coverage is complete again.');
    return true;
  }
}
