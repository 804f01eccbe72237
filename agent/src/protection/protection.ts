import type { Coverage, Policy } from '@redoubt/shared-contracts/agent-protocol';
import type { Finding } from '@redoubt/shared-contracts/findings';
import { ownIdentity } from '../attribution/proc';
import { holdDrill, type DrillKind } from '../drill/drill';
import { DrillLedger } from '../drill/drill-ledger';
import { isWritable } from '../drill/find-agent';
import { Failure } from '../failure';
import { Responder } from '../response/responder';
import { findingLine, Pipeline } from '../run/pipeline';
import { FolderSensor } from '../sensor/folder-sensor';
import { presentFolders } from '../sensor/folders';
import type { StateFolder } from '../state/state-folder';
import { counted, say, warn } from '../terminal';

const COVERAGE_CHECK_MS = 2000;
const MOST_PROBLEMS_SHOWN = 5;

export interface ProtectionOptions {
  state: StateFolder;
  /** From `--watch`. Without it, the policy chooses. */
  chosenFolders: string[] | undefined;
  organizationName: string;
  onFinding(finding: Finding): void;
  /** Asks for an early poll, and resolves once one has been tried. */
  onStatusChange(): Promise<void>;
}

/** All that the agent does on its host, with or without a server: sensing, judging, responding. */
export class Protection {
  readonly capabilities: string[] = ['folder-watch', 'ransomware'];
  readonly responder: Responder;
  /** Events seen since the start. */
  eventCount = 0;
  private readonly drills: DrillLedger;
  private readonly pipeline: Pipeline;
  private readonly sensor: FolderSensor;
  private readonly closing = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  private policy: Policy | undefined;
  /** The folders last handed to the sensor, and whether it has finished with them. */
  private target: { folders: string; established: boolean } | undefined;
  private lastCoverage: Coverage | undefined;

  constructor(private readonly options: ProtectionOptions) {
    const { path } = options.state;
    this.responder = new Responder(path, () => void options.onStatusChange());
    this.drills = new DrillLedger(path);
    this.pipeline = new Pipeline(this.drills, (finding) => this.report(finding));
    this.sensor = new FolderSensor({
      excluded: [path],
      onEvents: (events) => {
        this.eventCount += events.length;
        this.pipeline.observe(events);
      },
    });
  }

  /** The first call starts the watch. There is no policy until the server has once answered. */
  apply(policy: Policy | undefined): void {
    if (this.closing.signal.aborted) return;
    this.policy = policy;
    this.timer ??= setInterval(() => {
      this.keepCoverage();
      this.responder.review();
    }, COVERAGE_CHECK_MS);
    this.keepCoverage();
  }

  coverage(): Coverage {
    const { coverage } = this.sensor;
    const { folders, problems } = coverage;
    if (!this.policy || folders.length > 0 || problems.length > 0) return coverage;
    const cause = `None of the organization's folders exists on this host (${this.policy.watch_folders.join(', ')}).`;
    return { ...coverage, problems: [{ cause, cure: 'Start the agent with --watch.' }] };
  }

  /** To be told of each finding that the server has acknowledged. */
  delivered(finding: Finding): void {
    this.drills.record('delivered', finding);
  }

  /** Resolves to the drill's closing sentence. */
  async drill(kind: DrillKind): Promise<string> {
    const folder = this.coverage().folders.find(isWritable);
    if (!folder) throw new Failure('The agent watches no folder that it can write to.');
    const agent = { ...ownIdentity(), state_dir: this.options.state.path };
    return holdDrill({ kind, agent, folder, stop: this.closing.signal, narrate: say });
  }

  close(): void {
    this.closing.abort();
    clearInterval(this.timer);
    this.target = undefined;
    this.sensor.close();
    this.pipeline.close();
  }

  private report(finding: Finding): void {
    this.options.onFinding(finding);
    say(findingLine(finding));
    this.drills.record('detected', finding);
  }

  /** Follows the folders that should be watched, and makes any change in coverage known. */
  private keepCoverage(): void {
    const folders =
      this.options.chosenFolders ?? (this.policy && presentFolders(this.policy.watch_folders));
    if (!folders) return;
    if (JSON.stringify(folders) !== this.target?.folders) void this.establish(folders);
    else if (this.target.established && this.noteCoverage()) void this.options.onStatusChange();
  }

  private async establish(folders: string[]): Promise<void> {
    const target = { folders: JSON.stringify(folders), established: false };
    this.target = target;
    await this.sensor.watch(folders);
    await this.options.onStatusChange();
    if (this.target !== target) return;

    target.established = true;
    this.noteCoverage();
    const watched = this.coverage().folders;
    if (watched.length === 0) return;
    say(
      `Watching ${watched.join(', ')} (${counted(this.sensor.fileCount, 'file')}) for ${this.options.organizationName}. Press Ctrl+C to stop.`,
    );
  }

  /** Whether coverage has changed since it was last noted. */
  private noteCoverage(): boolean {
    const [last, coverage] = [this.lastCoverage, this.coverage()];
    if (JSON.stringify(coverage) === JSON.stringify(last)) return false;
    this.lastCoverage = coverage;
    this.options.state.announcement.update(coverage.folders);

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
