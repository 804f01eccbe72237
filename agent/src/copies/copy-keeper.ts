import fs from 'node:fs';
import { dirname } from 'node:path';
import type { Policy } from '@redoubt/shared-contracts/agent-protocol';
import type { CopiesStatus } from '@redoubt/shared-contracts/copies';
import type { CopyCode } from '@redoubt/shared-contracts/copy-codes';
import type { ReportedFile } from '@redoubt/shared-contracts/damage-report';
import { attempt } from '../failure';
import type { Problem } from '../platform/file-sensor';
import type { Guard, GuardSettings, StoreUsage } from '../platform/guard';
import type { KnownProcess } from '../platform/processes';
import { fromText } from '../platform/raw-path';
import type { PrivateFolder } from '../state/private-folder';
import { STORE_FOLDER, type AttackSummary } from './attack-folder';
import { GuardSupervisor } from './guard-supervisor';
import { GuardedFolders } from './guarded-folders';
import { HeldAttacks } from './held-attacks';
import { RecordIndex } from './record-index';

const MEGABYTE = 2 ** 20;
const FAILURE_SHOWN_MS = 15 * 60_000;
const NEARLY_FULL = 0.9;

const DISK_LOW: Problem = {
  cause: "The disk of the agent's state folder has too little free space for copies.",
  cure: 'Free some space there.',
};
const STORE_FULL: Problem = {
  cause: 'Copies that alerts name fill the store, and leave little room for new ones.',
  cure: "Raise the store's budget.",
};

export interface KeeperOptions {
  stateDir: PrivateFolder;
  isScanning: () => boolean;
  processOf(pid: number): KnownProcess | undefined;
  /** As in `GuardListener`. */
  judge(pids: number[]): boolean;
  checksNewWriters(): boolean;
  onStatusChange(): void;
}

/** Applies the policy's settings for copies: runs the guard, and knows what it has kept. */
export class CopyKeeper {
  readonly index = new RecordIndex();
  readonly folders: GuardedFolders;
  private readonly supervisor: GuardSupervisor;
  private readonly held: HeldAttacks;
  private readonly recent: PrivateFolder;
  private policy: Policy | undefined;
  private usage: StoreUsage = { bytes: 0, isDiskLow: false };
  private sent = { settings: '', status: '' };

  constructor(
    guard: Guard,
    private readonly options: KeeperOptions,
  ) {
    this.held = new HeldAttacks(options.stateDir);
    this.recent = options.stateDir.child(STORE_FOLDER, 'recent');
    this.folders = new GuardedFolders(guard, options.isScanning);
    this.supervisor = new GuardSupervisor(guard, {
      settings: () => this.settings,
      listener: {
        onRecord: (record) =>
          this.index.add(Object.assign(record, { process: options.processOf(record.pid) })),
        onFolderRemoved: (folder) => this.index.addFolder(folder),
        onUsage: (usage) => (this.usage = usage),
        judge: (pids) => {
          const isSuspicious = options.judge(pids);
          this.configure();
          return isSuspicious;
        },
      },
      onGuard: (running) => this.folders.attach(running),
      onStateChange: () => this.reportStatus(),
    });
    this.removeRecentCopies();
  }

  get isWanted(): boolean {
    return this.policy?.copies !== undefined && !this.supervisor.problem;
  }

  get guardPid(): number | undefined {
    return this.supervisor.running?.pid;
  }

  get isKeeping(): boolean {
    return this.supervisor.readySince !== Infinity;
  }

  get guardedSince(): number {
    return this.supervisor.readySince;
  }

  /** What a damaged file says while `isWanted` is false. */
  get whyNotWanted(): CopyCode {
    return this.policy?.copies ? 'unavailable' : 'off';
  }

  get status(): CopiesStatus {
    const held_bytes = this.held.bytes;
    const sizes = {
      used_bytes: held_bytes + this.usage.bytes,
      held_bytes,
      budget_bytes: this.budget,
    };
    const { problem } = this.supervisor;
    if (!this.policy?.copies) return { state: 'off', ...sizes };
    if (problem) return { state: 'unavailable', ...sizes, problem };
    return { state: this.isKeeping ? 'on' : 'starting', ...sizes, problem: this.gap };
  }

  apply(policy: Policy | undefined): void {
    this.policy = policy;
    if (policy?.copies || this.supervisor.problem) return this.configure();
    this.supervisor.stop();
    this.removeRecentCopies();
  }

  /** To be called once the folders have been scanned. Resolves when they are guarded, if they are to be. */
  async start(): Promise<void> {
    if (!this.isWanted) return;
    attempt(() => this.recent.make());
    await this.supervisor.start();
    this.folders.send();
    await this.flush();
  }

  /** To be called every few seconds, once the folders have been scanned. */
  check(): void {
    if (this.isWanted) {
      attempt(() => this.recent.make());
      void this.supervisor.start();
    }
    this.folders.check();
    this.held.expire();
    this.index.forgetBefore(Date.now() - this.settings.lifeMs);
    this.configure();
    this.reportStatus();
  }

  async flush(): Promise<void> {
    await this.supervisor.running?.flush();
  }

  pathOfCopy(name: string): string {
    return this.recent.pathOf(name);
  }

  whyUnguarded({ path, at }: ReportedFile): CopyCode | undefined {
    const isUnguarded =
      Date.parse(at) < this.supervisor.readySince ||
      this.folders.isUnguardable(dirname(fromText(path)));
    if (isUnguarded) return 'unavailable';
    return Date.parse(at) <= this.index.forgottenUntil ? 'expired' : undefined;
  }

  /** The attack's folder now has these copies, so the guard need not. */
  noteHeld(summary: AttackSummary, names: string[]): void {
    this.held.note(summary);
    this.supervisor.running?.release(names);
    this.configure();
  }

  close(): void {
    this.supervisor.stop();
    this.removeRecentCopies();
  }

  private get budget(): number {
    return (this.policy?.copies?.budget_mb ?? 0) * MEGABYTE;
  }

  private get settings(): GuardSettings {
    const { copies, exclusions = [], alert_only_mode, wiper_alert_only_mode } = this.policy ?? {};
    return {
      storeFolder: this.recent.path,
      roomBytes: Math.max(0, this.budget - this.held.bytes),
      maxFileBytes: (copies?.max_file_mb ?? 0) * MEGABYTE,
      lifeMs: (copies?.minutes ?? 0) * 60_000,
      exclusions,
      waitsForVerdicts: !(alert_only_mode && wiper_alert_only_mode),
      checksNewWriters: this.options.checksNewWriters(),
    };
  }

  private get gap(): Problem | undefined {
    const { failedAt = -Infinity } = this.supervisor;
    if (this.usage.isDiskLow) return DISK_LOW;
    if (this.held.bytes > this.budget * NEARLY_FULL) return STORE_FULL;
    if (Date.now() - failedAt > FAILURE_SHOWN_MS) return this.folders.problem;
    return {
      cause: `The guard ended at ${new Date(failedAt).toISOString()}, and files that changed before it was back were not kept.`,
      cure: 'If that repeats, look for a stalled disk or a lack of memory.',
    };
  }

  private configure(): void {
    const { settings } = this;
    const text = JSON.stringify(settings);
    if (text !== this.sent.settings) this.supervisor.running?.configure(settings);
    this.sent.settings = text;
  }

  /** Sizes change all the time, and can wait for the next poll. */
  private reportStatus(): void {
    const { state, problem, held_bytes } = this.status;
    const text = JSON.stringify([state, problem, held_bytes]);
    if (text !== this.sent.status && (this.sent.status || state !== 'off'))
      this.options.onStatusChange();
    this.sent.status = text;
  }

  /** Only the running agent knows which files they are copies of. */
  private removeRecentCopies(): void {
    this.usage = { bytes: 0, isDiskLow: false };
    attempt(() => fs.rmSync(this.recent.path, { recursive: true, force: true }));
  }
}
