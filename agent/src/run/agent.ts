import { once } from 'node:events';
import {
  ALLOWS_BY_PARENT,
  commandCapability,
  OWN_FOLDERS,
  POLL_LIMITS,
  TAKES_POLICY_PARTS,
  type NewIdentity,
} from '@redoubt/shared-contracts/agent-protocol';
import { OWN_NODE } from '@redoubt/shared-contracts/agent-upgrade';
import { finding as findingSchema } from '@redoubt/shared-contracts/findings';
import { systemFacts } from '../commands/diagnostics';
import { commandHandlers } from '../commands/handlers';
import { Journal } from '../commands/journal';
import { CommandRunner, type Handlers } from '../commands/runner';
import { DRILL_KINDS } from '../drill/drill';
import { Failure } from '../failure';
import { crashOf, RunMarker, uncaughtFault } from '../health/crashes';
import { Sampler } from '../health/sampler';
import { AddressBlocks } from '../isolation/address-blocks';
import type { Isolation } from '../isolation/isolation';
import type { Platform } from '../platform/platform';
import { PolicySync } from '../policy/policy-sync';
import {
  assembleProtection,
  type LocalParts,
  type ProtectionPlatform,
} from '../protection/assemble';
import { ServerClient, type Polled } from '../server/client';
import { describeAgent } from '../server/describe-agent';
import { Poller, type Status } from '../server/poller';
import type { Reenroller } from '../server/reenroll';
import { endpointOf } from '../server/route';
import { ReportUploader } from '../spool/report-uploader';
import { Spool } from '../spool/spool';
import type { SavedEnrollment, StateFolder } from '../state/state-folder';
import { counted, say } from '../terminal';
import { Upgrader, type UpgradePermission } from '../upgrade/upgrader';

const SHUTDOWN_TIMEOUT_MS = 3000;

export interface AgentOptions {
  state: StateFolder;
  enrollment: SavedEnrollment;
  isolation: Isolation;
  /** From `--watch`. Without it, the policy chooses. */
  chosenFolders: string[] | undefined;
  /** Present if the agent was started with a key. */
  reenroller?: Reenroller;
  upgrades?: UpgradePermission;
}

/** The agent wants to be started again: by command, or as another agent than it was. */
export interface Restart {
  identity?: NewIdentity;
  /** The identity is from enrolling again, and not from being found to be a copy. */
  hasReenrolled?: boolean;
  /** A new version is ready to be started in this one's place. */
  isUpgrade?: boolean;
}

/** A running, enrolled agent: protection, spool, polls and commands, from start to stop. */
export class Agent {
  private readonly spool: Spool;
  private readonly uploader: ReportUploader;
  private readonly poller: Poller;
  private readonly local: LocalParts;
  private readonly blocks: AddressBlocks;
  private readonly journal: Journal;
  private readonly upgrader: Upgrader | undefined;
  private readonly handlers: Handlers;
  private readonly commands: CommandRunner;
  private readonly sampler = new Sampler(() => this.local.sensors.eventCount);
  private readonly work = new AbortController();
  private readonly policy: PolicySync;
  private restart: Restart | undefined;

  constructor(
    private readonly platform: ProtectionPlatform & Pick<Platform, 'firewall'>,
    private readonly options: AgentOptions,
  ) {
    const { state, enrollment, isolation, chosenFolders } = options;
    const client = new ServerClient(enrollment.server, enrollment.credential, isolation.route);
    this.policy = new PolicySync(state, client, {
      onPolicy: (policy) => this.local.protection.apply(policy),
      onFault: (fault) => (this.local.coverage.policyFault = fault),
      onStatusChange: () => this.statusChanged(),
    });
    this.spool = new Spool(state.spoolFolder(enrollment.agent_id));
    this.uploader = new ReportUploader(this.spool, client, ({ data }) => {
      const finding = findingSchema.safeParse(data).data;
      if (finding) this.local.drillTracker.record('delivered', finding);
      if (finding?.level === 'alert') this.poller.requestLongPoll();
    });
    this.poller = new Poller(client, () => this.status(), {
      onAnswer: (answer, stored) => this.follow(answer, stored),
      onOutcome: (server_problem) =>
        state.statusFile.noteDelivery({
          server_problem,
          unsaved_reports: this.spool.saveFromMemory(),
        }),
      onAgentUnknown: async (signal) => {
        const identity = await options.reenroller?.attempt(signal);
        if (identity) this.startAgain({ identity, hasReenrolled: true });
      },
    });
    this.local = assembleProtection(platform, {
      state,
      chosenFolders,
      organizationName: enrollment.organization_name,
      onFinding: (finding) => this.uploader.submit('finding', finding),
      onDamage: (report) => this.uploader.submit('damage', report),
      onRestore: (report) => this.uploader.submit('restore', report),
      onStatusChange: () => this.poller.pollSoon(),
    });
    this.blocks = new AddressBlocks({
      firewall: platform.firewall,
      stateDir: state.folder,
      serverPort: endpointOf(isolation.route.proxy ?? new URL(enrollment.server)).port,
      isOffered: isolation.isOffered,
      onChange: () => this.statusChanged(),
    });
    this.journal = new Journal(state.folder);
    this.upgrader = options.upgrades && this.makeUpgrader(options.upgrades, client);
    this.handlers = commandHandlers({
      upgrader: this.upgrader,
      clientCommands: this.local.clientCommands,
      drillRunner: this.local.drillRunner,
      restoreRunner: platform.processes.isWindows ? undefined : this.local.restoreRunner,
      isolation,
      blocks: this.blocks,
      diagnostics: () => this.diagnostics(),
      restart: () => this.startAgain({}),
    });
    this.commands = new CommandRunner(this.journal, this.handlers, () => this.statusChanged());
  }

  /** Reports how the last run died, if it did, and how this one does, if it does. */
  async run(stop: AbortSignal): Promise<Restart | undefined> {
    const marker = new RunMarker(this.options.state.folder);
    const earlier = marker.previousCrash();
    if (earlier) this.uploader.submit('crash', earlier);
    marker.create();
    const ended = new AbortController();
    try {
      return await Promise.race([this.watch(stop), uncaughtFault(ended.signal)]);
    } catch (error) {
      if (error instanceof Failure) throw error;
      this.work.abort();
      this.spool.add('crash', crashOf(error));
      marker.remove();
      // Nothing may be there to start the agent again.
      await this.uploader
        .deliverAll(AbortSignal.timeout(SHUTDOWN_TIMEOUT_MS))
        .catch(() => undefined);
      throw error;
    } finally {
      ended.abort();
      marker.remove();
    }
  }

  statusChanged(): void {
    void this.poller.pollSoon();
  }

  private makeUpgrader(permission: UpgradePermission, client: ServerClient): Upgrader {
    const { drillRunner, pipeline } = this.local;
    const isTurnedOn = (kind: string): boolean =>
      this.policy.current?.variants?.includes(kind) ?? true;
    return new Upgrader(this.platform, {
      ...permission,
      stateDir: this.options.state.folder,
      client,
      drillKind: () => (drillRunner.folder ? DRILL_KINDS.find(isTurnedOn) : undefined),
      attackedAt: () => pipeline.attackedAt,
      isIdle: () =>
        !pipeline.isSuspicious && this.journal.unfinished().every(({ type }) => type === 'upgrade'),
      handOver: () => this.startAgain({ isUpgrade: true }),
    });
  }

  private async watch(stop: AbortSignal): Promise<Restart | undefined> {
    const { signal } = this.work;
    this.local.protection.apply(this.policy.current);
    this.blocks.start();
    this.sampler.start(() => this.statusChanged());
    void this.poller.pollSoon().then(() => this.options.state.statusFile.markStarted());
    const loops = [this.poller.run(signal), this.uploader.run(signal)];
    try {
      if (!stop.aborted)
        await Promise.race([once(stop, 'abort', { signal }).catch(() => 0), ...loops]);
    } finally {
      this.work.abort();
      this.sampler.stop();
      await Promise.allSettled(loops);
      this.policy.stopFetching();
      this.upgrader?.close();
      this.local.drillRunner.close();
      this.local.restoreRunner.close();
      this.local.protection.close();
      await this.local.claims.settled();
      this.local.keeper.close();
      await this.commands.idle();
      await this.blocks.close();
    }
    // A restart is not reported as a stop, so an agent that does not come back shows as silent.
    if (!stop.aborted) return this.restart;
    await this.reportStop();
  }

  private startAgain(restart: Restart): void {
    this.restart = { ...this.restart, ...restart };
    this.work.abort();
  }

  private async reportStop(): Promise<void> {
    await this.uploader.deliverAll(AbortSignal.timeout(SHUTDOWN_TIMEOUT_MS)).catch(() => undefined);
    await this.pollLast(AbortSignal.timeout(SHUTDOWN_TIMEOUT_MS)).catch(() => undefined);
    const lost = this.spool.saveFromMemory();
    if (lost > 0) this.spool.countDropped(lost, 'there is no room on the disk');
    const waiting = this.spool.waiting - lost;
    say(
      waiting > 0
        ? `Stopped. The next start will send ${counted(waiting, 'waiting report')}.`
        : 'Stopped.',
    );
  }

  /** A batch of script runs may be under way already, with the latest runs waiting behind it. */
  private async pollLast(signal: AbortSignal): Promise<void> {
    const { activity } = this.local.scripts;
    do {
      const batch = activity.unsent();
      await this.poller.reportStop(signal);
      activity.markSent(batch);
    } while (activity.unsent());
  }

  private status(): Status {
    const { chosenFolders, isolation, upgrades } = this.options;
    return {
      ...describeAgent(this.platform.host, [
        ...this.local.protection.capabilities,
        ALLOWS_BY_PARENT,
        TAKES_POLICY_PARTS,
        ...(chosenFolders ? [OWN_FOLDERS] : []),
        ...(upgrades?.installation.hasOwnNode ? [OWN_NODE] : []),
        ...[...this.handlers.keys()].map(commandCapability),
      ]),
      stream: this.spool.stream,
      ...this.policy.versions,
      coverage: this.local.coverage.current(),
      copies: this.local.keeper.status,
      dropped_reports: this.spool.dropped,
      suspended: this.local.responder.suspended().slice(0, POLL_LIMITS.suspended),
      isolated_for_ms: isolation.remainingMs(),
      stopped_clients: this.local.stoppedClients.inForce(),
      blocked_addresses: this.blocks.inForce(),
      results: this.journal.unreported(),
      samples: this.sampler.unsent(),
      script_activity: this.local.scripts.activity.unsent(),
    };
  }

  private diagnostics(): Record<string, unknown> {
    const { state, enrollment, isolation } = this.options;
    const { capabilities, coverage, copies, suspended, isolated_for_ms } = this.status();
    return {
      ...systemFacts(this.platform.host, state.path),
      server: { address: enrollment.server, proxy: isolation.route.proxy?.host },
      capabilities,
      // The allow-list may hold entries that the reader is not shown.
      policy: this.policy.current && {
        ...this.policy.current,
        parts: undefined,
        allow_list: undefined,
        allow_list_by_parent: undefined,
      },
      coverage,
      copies,
      events_seen: this.local.sensors.eventCount,
      reports: { waiting: this.spool.waiting, dropped: this.spool.dropped },
      suspended,
      isolated_for_ms,
    };
  }

  private follow(answer: Polled, stored: Status): void {
    const { commands, stream, identity } = answer;
    this.journal.markReported(stored.results ?? []);
    this.sampler.markSent(stored.samples ?? []);
    this.local.scripts.activity.markSent(stored.script_activity);
    if (stream) this.spool.continueAs(stream);
    this.policy.follow(answer);
    if (commands) this.commands.accept(commands);
    if (identity) this.startAgain({ identity });
  }
}
