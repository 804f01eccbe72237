import { SCRIPT_POLICIES } from '@redoubt/shared-contracts/agent-protocol';
import type { StoppedClients } from '../clients/stopped-clients';
import type { CopyKeeper } from '../copies/copy-keeper';
import { FOLDER_WATCH } from '../platform/file-sensor';
import { allowListOf, hasSameAllowList, type ActivePolicy } from '../policy/active-policy';
import type { Enforcer } from '../response/enforcer';
import type { Responder } from '../response/responder';
import type { ScriptGuard } from '../scripts/script-guard';
import type { Sensors } from '../sensor/sensors';
import { counted, say } from '../terminal';
import type { CoverageReporter } from './coverage-reporter';
import { scanWithLowMemory } from './low-memory-scan';
import type { Pipeline } from './pipeline';
import { warmUpRules } from './warm-up';

const CHECK_MS = 2000;
/** How often the file count is renewed for `status`, and lost decoys are replaced. */
const MAINTENANCE_MS = 10 * 60_000;

export interface ProtectionParts {
  sensors: Sensors;
  keeper: CopyKeeper;
  pipeline: Pipeline;
  enforcer: Enforcer;
  responder: Responder;
  stoppedClients: StoppedClients;
  scripts: ScriptGuard;
  coverage: CoverageReporter;
}

export interface ProtectionOptions {
  /** From `--watch`. Without it, the policy chooses. */
  chosenFolders: string[] | undefined;
  organizationName: string;
  /** Called every few seconds. */
  onCheck(): void;
  /** Called while watching: when the policy or the folders change, and every ten minutes. */
  onMaintenance(policy: ActivePolicy | undefined): void;
  /** Asks for an early poll, and resolves once one has been tried. */
  onStatusChange(): Promise<void>;
}

/** Applies the policy to the parts that protect the host, and keeps the right folders watched. */
export class Protection {
  private timers: NodeJS.Timeout[] | undefined;
  private policy: ActivePolicy | undefined;
  /** What the sensor was last told to watch, and whether its scan of that has ended. */
  private target: { key: string; isScanned: boolean } | undefined;
  /** Those of the last line that began with "Watching". */
  private loggedFolders: string[] = [];
  private closed = false;

  constructor(
    private readonly parts: ProtectionParts,
    private readonly options: ProtectionOptions,
  ) {}

  /** On Windows, naming writers comes and goes with ETW. */
  get capabilities(): string[] {
    return [
      FOLDER_WATCH,
      'ransomware',
      'wiper',
      'decoys',
      SCRIPT_POLICIES,
      ...this.parts.sensors.capabilities,
    ];
  }

  /** The first call starts the watch. There is no policy until the server has once answered. */
  apply(policy: ActivePolicy | undefined): void {
    if (this.closed) return;
    const { pipeline, enforcer, scripts, coverage, keeper } = this.parts;
    // Compiled now, so that no suspension waits for it.
    if (policy) allowListOf(policy);
    if (!hasSameAllowList(policy, this.policy)) pipeline.allowListChanged();
    this.policy = policy;
    enforcer.policy = policy;
    coverage.policy = policy;
    scripts.apply(policy);
    keeper.apply(policy);
    pipeline.sensitivity = policy?.sensitivity ?? 'normal';
    this.timers ??= [
      setInterval(() => this.check(), CHECK_MS),
      setInterval(() => this.maintain(), MAINTENANCE_MS),
    ];
    this.check();
    this.maintain();
  }

  /** Suspended processes and decoys stay, for the next start. The keeper is closed after its last claims. */
  close(): void {
    const { sensors, pipeline, scripts, coverage } = this.parts;
    this.closed = true;
    coverage.freeze();
    for (const timer of this.timers ?? []) clearInterval(timer);
    this.target = undefined;
    scripts.close();
    sensors.close();
    pipeline.close();
    this.parts.stoppedClients.close();
  }

  /** Follows what should be watched, and reports any change in coverage. */
  private check(): void {
    const { policy, options, parts } = this;
    parts.responder.review();
    options.onCheck();
    const folders = options.chosenFolders ?? policy?.watch_folders;
    if (!folders) return;
    const exclusions = policy?.exclusions ?? [];
    const key = JSON.stringify([folders, exclusions]);
    if (key !== this.target?.key) void this.watch(key, folders, exclusions);
    else if (this.target.isScanned) this.followCoverage();
    parts.sensors.followDisks();
  }

  private async watch(key: string, folders: string[], exclusions: string[]): Promise<void> {
    const target = { key, isScanned: false };
    this.target = target;
    const skipsAbsent = this.options.chosenFolders === undefined;
    await scanWithLowMemory(() =>
      this.parts.sensors.folders.watch(folders, exclusions, skipsAbsent),
    );
    warmUpRules();
    const { keeper } = this.parts;
    if (this.target === target) await keeper.start();
    await this.options.onStatusChange();
    // The first policy may have come with that poll.
    if (this.target === target && keeper.isWanted && !keeper.isKeeping) {
      await keeper.start();
      await this.options.onStatusChange();
    }
    if (this.target !== target) return;
    target.isScanned = true;
    this.parts.coverage.reportChange();
    this.beginWatching();
  }

  private followCoverage(): void {
    this.parts.keeper.check();
    if (this.parts.coverage.reportChange()) void this.options.onStatusChange();
    const { coverage, watchingSince } = this.parts.sensors.folders;
    const isNew = coverage.folders.some((folder) => !this.loggedFolders.includes(folder));
    if (isNew && watchingSince !== Infinity) this.beginWatching();
  }

  private beginWatching(): void {
    this.maintain();
    const { sensors, coverage } = this.parts;
    const watched = coverage.current().folders;
    this.loggedFolders = watched;
    if (watched.length === 0) return;
    say(
      `Watching ${watched.join(', ')} (${counted(sensors.folders.fileCount, 'file')}) for ${this.options.organizationName}. Press Ctrl+C to stop.`,
    );
  }

  private maintain(): void {
    if (!this.target?.isScanned) return;
    this.options.onMaintenance(this.policy);
    this.parts.coverage.updateStatusFile();
  }
}
