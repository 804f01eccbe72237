import { withinVariants } from '@redoubt/detection';
import { SCRIPT_POLICIES, type Coverage } from '@redoubt/shared-contracts/agent-protocol';
import type { DamageReport } from '@redoubt/shared-contracts/damage-report';
import { variant, type Finding } from '@redoubt/shared-contracts/findings';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { ownIdentity } from '../attribution/proc';
import { Decoys } from '../decoys';
import { holdDrill, type DrillKind } from '../drill/drill';
import { DrillLedger } from '../drill/drill-ledger';
import { isWritable } from '../drill/find-agent';
import { Failure, systemCause } from '../failure';
import { allowListOf, hasSameAllowList, type PolicyInForce } from '../policy/in-force';
import { Enforcer } from '../response/enforcer';
import { Responder } from '../response/responder';
import { Pipeline } from '../run/pipeline';
import { ScriptGuard } from '../scripts/script-guard';
import { MOST_PROBLEMS } from '../sensor/folder-sensor';
import type { Problem } from '../sensor/problems';
import type { StateFolder } from '../state/state-folder';
import { counted, say, warn } from '../terminal';
import { tellCoverage } from './coverage-news';
import { damageSourceOf } from './damage-source';
import { findingLine } from './finding-line';
import { scanModestly } from './footprint';
import { Sensors } from './sensors';
import { warmUpRules } from './warm-up';

const ROUND_MS = 2000;
/** How often the file count is renewed for `status`, and lost decoys are replaced. */
const HOUSEKEEPING_MS = 10 * 60_000;

export interface ProtectionOptions {
  state: StateFolder;
  /** From `--watch`. Without it, the policy chooses. */
  chosenFolders: string[] | undefined;
  organizationName: string;
  onFinding(finding: Finding): void;
  onDamage(report: DamageReport): void;
  /** Asks for an early poll, and resolves once one has been tried. */
  onStatusChange(): Promise<void>;
}

/** All that the agent does on its host, with or without a server: sensing, judging, responding. */
export class Protection {
  readonly capabilities: string[];
  readonly responder: Responder;
  readonly scripts: ScriptGuard;
  /** Why the latest policy could not be read. The one before it holds meanwhile. */
  policyFault: string | undefined;
  /** Events seen since the start. */
  eventCount = 0;
  private readonly drills: DrillLedger;
  private readonly decoys: Decoys;
  private readonly sensors: Sensors;
  private readonly pipeline: Pipeline;
  private readonly enforcer: Enforcer;
  private readonly closing = new AbortController();
  private timers: NodeJS.Timeout[] | undefined;
  private policy: PolicyInForce | undefined;
  /** What was last handed to the sensor, and whether it has finished with that. */
  private target: { key: string; established: boolean } | undefined;
  /** Those of the last line that began with "Watching". */
  private namedFolders: string[] = [];
  private lastCoverage: Coverage | undefined;
  /** As it was at the stop. Closed sensors watch nothing, which is no loss of coverage. */
  private finalCoverage: Coverage | undefined;

  constructor(private readonly options: ProtectionOptions) {
    const { path } = options.state;
    this.responder = new Responder(path, () => void options.onStatusChange());
    this.enforcer = new Enforcer(this.responder, options.chosenFolders !== undefined);
    this.drills = new DrillLedger(path);
    this.decoys = new Decoys(path);
    this.sensors = new Sensors({
      stateDir: path,
      onFileEvents: (events) => this.observeFiles(events),
      onUnscoredWrite: (event) => this.pipeline.observeUnscored(this.marked([event])),
      // `status` must not wait for the next round.
      onFoldersChange: () => this.lastCoverage && this.announce(),
      onHostEvent: (event) => {
        this.eventCount += 1;
        this.pipeline.observe([event]);
      },
    });
    const { namesWriters, kernel } = this.sensors;
    this.scripts = new ScriptGuard(kernel, this.responder, (finding) => this.report(finding));
    this.pipeline = new Pipeline({
      namesWriters,
      isAllowed: (process) =>
        variant.options.some((each) => this.enforcer.isAllowed(process, each)),
      onDetection: (detection) => {
        const wanted = withinVariants(detection, this.policy?.variants);
        if (wanted) this.report(this.enforcer.respond(wanted));
        return wanted !== undefined;
      },
      damageSource: damageSourceOf(this.sensors.folders, () => this.coverage()),
      onDamage: (report) => options.onDamage(report),
    });
    this.capabilities = [
      'folder-watch',
      'ransomware',
      'wiper',
      'decoys',
      SCRIPT_POLICIES,
      ...(namesWriters ? ['fanotify'] : []),
    ];
  }

  /** The first call starts the watch. There is no policy until the server has once answered. */
  apply(policy: PolicyInForce | undefined): void {
    if (this.closing.signal.aborted) return;
    // Compiled now, so that no suspension waits for it.
    if (policy) allowListOf(policy);
    if (!hasSameAllowList(policy, this.policy)) this.pipeline.allowListChanged();
    this.policy = policy;
    this.enforcer.policy = policy;
    this.scripts.apply(policy);
    this.pipeline.sensitivity = policy?.sensitivity ?? 'normal';
    this.timers ??= [
      setInterval(() => this.doRound(), ROUND_MS),
      setInterval(() => this.keepHouse(), HOUSEKEEPING_MS),
    ];
    this.doRound();
    this.keepHouse();
  }

  coverage(): Coverage {
    if (this.finalCoverage) return this.finalCoverage;
    const { coverage } = this.sensors;
    const { folders, problems } = this.sensors.folders.coverage;
    const own: Problem[] = [];
    if (this.policyFault) {
      const cause = `The agent cannot read the latest policy (${this.policyFault}), and keeps the last good one.`;
      own.push({ cause, cure: 'Upgrade the agent, or undo the latest change.' });
    }
    if (this.policy && folders.length === 0 && problems.length === 0) {
      const cause = `None of the organization's folders exists on this host (${this.policy.watch_folders.join(', ')}).`;
      own.push({ cause, cure: 'Start the agent with --watch.' });
    }
    return { ...coverage, problems: [...own, ...coverage.problems].slice(0, MOST_PROBLEMS) };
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

  /** Suspended processes stay so, and decoys stay in place, for the next start. */
  close(): void {
    this.closing.abort();
    this.finalCoverage = this.coverage();
    for (const timer of this.timers ?? []) clearInterval(timer);
    this.target = undefined;
    this.scripts.close();
    this.sensors.close();
    this.pipeline.close();
  }

  private observeFiles(events: FileEvent[]): void {
    this.eventCount += events.length;
    this.pipeline.observe(this.marked(events));
  }

  private marked(events: FileEvent[]): FileEvent[] {
    return events.flatMap((event) => this.drills.mark(event) ?? this.decoys.mark(event) ?? []);
  }

  private report(finding: Finding): void {
    this.options.onFinding(finding);
    say(findingLine(finding));
    this.drills.record('detected', finding);
  }

  /** Follows what should be watched, and makes any change in coverage known. */
  private doRound(): void {
    const { policy, options } = this;
    this.responder.review();
    const folders = options.chosenFolders ?? policy?.watch_folders;
    if (!folders) return;
    const exclusions = policy?.exclusions ?? [];
    const key = JSON.stringify([folders, exclusions]);
    if (key !== this.target?.key) void this.establish(key, folders, exclusions);
    else if (this.target.established) this.followCoverage();
    this.sensors.followDisks();
  }

  private async establish(key: string, folders: string[], exclusions: string[]): Promise<void> {
    const target = { key, established: false };
    this.target = target;
    const skipsAbsent = this.options.chosenFolders === undefined;
    await scanModestly(() => this.sensors.folders.watch(folders, exclusions, skipsAbsent));
    warmUpRules();
    await this.options.onStatusChange();
    if (this.target !== target) return;

    target.established = true;
    this.noteCoverage();
    this.beginWatching();
  }

  private followCoverage(): void {
    if (this.noteCoverage()) void this.options.onStatusChange();
    const { coverage, watchingSince } = this.sensors.folders;
    const isNew = coverage.folders.some((folder) => !this.namedFolders.includes(folder));
    if (isNew && watchingSince !== Infinity) this.beginWatching();
  }

  private beginWatching(): void {
    this.keepHouse();
    const watched = this.coverage().folders;
    this.namedFolders = watched;
    if (watched.length === 0) return;
    say(
      `Watching ${watched.join(', ')} (${counted(this.sensors.folders.fileCount, 'file')}) for ${this.options.organizationName}. Press Ctrl+C to stop.`,
    );
  }

  private keepHouse(): void {
    if (!this.target?.established) return;
    const { folders } = this.sensors;
    try {
      const wanted = this.policy?.decoys ? folders.coverage.folders : [];
      this.decoys.keepIn(wanted, (path) => folders.isExcluded(path));
    } catch (error) {
      warn(error instanceof Failure ? error.message : `Cannot keep decoys: ${systemCause(error)}.`);
    }
    this.announce();
  }

  /** Whether coverage has changed since it was last noted. */
  private noteCoverage(): boolean {
    const [last, coverage] = [this.lastCoverage, this.coverage()];
    if (JSON.stringify(coverage) === JSON.stringify(last)) return false;
    this.lastCoverage = coverage;
    this.announce();
    tellCoverage(last, coverage);
    return true;
  }

  private announce(): void {
    const { policy, options } = this;
    const { sensor, folders, problems } = this.coverage();
    options.state.announcement.update(folders, {
      organization: options.organizationName,
      sensor,
      problems,
      file_count: this.sensors.folders.fileCount,
      decoy_count: this.decoys.count,
      sensitivity: policy?.sensitivity ?? 'normal',
      alert_only_mode: policy?.alert_only_mode ?? true,
      wiper_alert_only_mode: policy?.wiper_alert_only_mode ?? true,
    });
  }
}
