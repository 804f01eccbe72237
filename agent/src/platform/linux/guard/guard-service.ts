import { setImmediate as nextTurn } from 'node:timers/promises';
import { attempt } from '../../../failure';
import type { GuardedFolder, GuardSettings } from '../../guard';
import type { RawPath } from '../../raw-path';
import type { Syscalls } from '../kernel/syscalls';
import { readProc } from '../proc';
import { AgentChannel } from './agent-channel';
import type { GuardContext } from './context';
import { Copier } from './copier';
import { Failsafe } from './failsafe';
import { Folders, type Folder } from './folders';
import { HeldCalls } from './held-calls';
import { LeasedFiles } from './leased-files';
import { Listings } from './listings';
import type { ToGuard } from './messages';
import { OpenFiles } from './open-files';
import { ACCESSES, OPENS, PermissionGroup } from './permission-group';
import { Pins } from './pins';
import { RecentCopies } from './recent-copies';
import { Removals } from './removals';
import { Verdicts } from './verdicts';
import { Watchdog } from './watchdog';
import { Writes } from './writes';

const TICK_MS = 200;
const STALLED_DISK_MS = 3000;
const TIDY_MS = 1000;
const FOLDERS_PER_TURN = 20;
/** The agent has opened a leased file, and waits for as long as the lease's holder likes. */
const AGENT_STUCK = { ticks: 8, checkedEvery: 4 };

export type Excluder = (patterns: string[]) => (path: RawPath) => boolean;

/** Builds the guard's parts, and follows the agent's orders. */
export class GuardService {
  private readonly context: GuardContext;
  private readonly watchdog: Watchdog;
  private readonly opens: PermissionGroup;
  private readonly accesses: PermissionGroup;
  private readonly failsafe: Failsafe;
  private readonly leasedFiles: LeasedFiles;
  private readonly store: RecentCopies;
  private readonly openFiles: OpenFiles;
  private readonly removals: Removals;
  private readonly held: HeldCalls;
  /** Orders about folders take a while, and must keep their order. */
  private orders: Promise<unknown>;
  private agent = { calls: 0, quietTicks: 0 };
  private lastUsage = '';

  constructor(
    calls: Syscalls,
    settings: GuardSettings,
    private readonly excluder: Excluder,
    private readonly end: () => void,
  ) {
    const channel = new AgentChannel();
    this.watchdog = new Watchdog(calls);
    this.opens = new PermissionGroup(calls, OPENS, (call) => this.held.onOpen(this.opens, call));
    this.accesses = new PermissionGroup(calls, ACCESSES, (call) =>
      this.held.onAccess(this.accesses, call),
    );
    this.failsafe = new Failsafe(calls, this.opens, this.accesses);
    this.leasedFiles = new LeasedFiles(calls, this.opens, this.accesses);
    this.store = new RecentCopies(calls, settings);
    this.openFiles = new OpenFiles(calls, this.accesses, (path) =>
      this.leasedFiles.muteIfLeased(path),
    );
    const pins = new Pins(calls, (pin) => this.openFiles.forget(pin));
    const copier = new Copier(calls, this.store);
    this.context = {
      calls,
      agentPid: process.ppid,
      settings,
      isExcluded: () => false,
      folders: new Folders(calls, (folder) => this.mark(folder)),
      pins,
      listings: new Listings(calls, pins, this.opens),
      copier,
      verdicts: new Verdicts((pids) => channel.send({ kind: 'judge', pids })),
      send: (message) => channel.send(message),
    };
    this.removals = new Removals(this.context, (path) => {
      for (const group of [this.opens, this.accesses]) group.mute(path);
    });
    const writes = new Writes(copier, this.store, this.openFiles, () => this.context.settings);
    this.held = new HeldCalls(this.context, this.openFiles, writes, () => this.removals.drain());
    this.configure(settings);
    this.orders = this.leasedFiles.muteEarlier();
    void this.store.load().then(() => setInterval(() => void this.tidy(), TIDY_MS));
    setInterval(() => this.tick(), TICK_MS);
  }

  follow(message: ToGuard): void {
    switch (message.kind) {
      case 'configure':
        return this.configure(message.settings);
      case 'verdict':
        return this.context.verdicts.answer(message.isSuspicious);
      case 'release':
        return message.names.forEach((name) => void this.store.remove(name));
      case 'watch':
        return this.inOrder(message.folders, (folder: GuardedFolder) =>
          this.context.folders.add(...folder),
        );
      case 'unwatch':
        return this.inOrder(message.paths, (path) => this.context.folders.remove(path));
      case 'flush':
        return void this.orders
          .then(() => this.removals.flush())
          .then(() => this.context.send({ kind: 'flushed', number: message.number }));
    }
  }

  /** A thread that waits for a disk outlasts a kill, and would keep the groups open with nobody to answer. */
  letAllPass(): void {
    this.opens.close();
    this.accesses.close();
    this.failsafe.cancel();
  }

  private configure(settings: GuardSettings): void {
    const { context } = this;
    context.settings = this.store.limits = settings;
    context.isExcluded = this.excluder(settings.exclusions);
    context.verdicts.isOn = settings.waitsForVerdicts;
    context.verdicts.checksNewWriters = settings.checksNewWriters;
  }

  private inOrder<Item>(items: Item[], act: (item: Item) => void): void {
    this.orders = this.orders.then(async () => {
      for (const [index, item] of items.entries()) {
        if (index % FOLDERS_PER_TURN === 0) await nextTurn();
        act(item);
      }
    });
  }

  /** Opens first, so that no file is opened unmuted. The new mark comes before the old one goes. */
  private mark(folder: Folder): void {
    const { opens, accesses } = this;
    if (!opens.markFolder(folder.path)) return;
    folder.holdsAccesses = accesses.markFolder(folder.path);
    const earlier = folder.unmarkRemovals;
    folder.unmarkRemovals = attempt(() => this.removals.mark(folder));
    earlier?.();
    folder.unmark = () => {
      folder.unmarkRemovals?.();
      if (!this.context.folders.isAtItsPath(folder)) return;
      accesses.unmarkFolder(folder.path);
      opens.unmarkFolder(folder.path);
    };
  }

  private tick(): void {
    const areReading = [this.opens, this.accesses].map((group) => group.keepReading());
    const isStalled = this.context.calls.longestWaitMs > STALLED_DISK_MS;
    if (areReading.includes(false) || isStalled || this.isAgentStuck()) return this.end();
    this.watchdog.reset();
    this.failsafe.reset();
    this.openFiles.checkDue();
    this.leasedFiles.unmuteReleased();
    this.context.pins.expire();
  }

  private isAgentStuck(): boolean {
    const { agentCalls } = this.held;
    const ticks = agentCalls === this.agent.calls ? this.agent.quietTicks + 1 : 0;
    const isRunning =
      ticks > 0 &&
      ticks % AGENT_STUCK.checkedEvery === 0 &&
      !readProc(this.context.agentPid, 'wchan')?.includes('fanotify');
    this.agent = { calls: agentCalls, quietTicks: isRunning ? 0 : ticks };
    return this.agent.quietTicks >= AGENT_STUCK.ticks;
  }

  private async tidy(): Promise<void> {
    await this.store.tidy();
    const { usage } = this.store;
    if (JSON.stringify(usage) !== this.lastUsage) this.context.send({ kind: 'usage', usage });
    this.lastUsage = JSON.stringify(usage);
  }
}
