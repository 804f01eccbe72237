import { setTimeout as sleep } from 'node:timers/promises';
import { compareAgentVersions, type UpgradeOrder } from '@redoubt/shared-contracts/agent-upgrade';
import type { DrillKind } from '../drill/drill';
import { Failure, systemCause } from '../failure';
import { AGENT_VERSION } from '../manifest';
import type { Platform } from '../platform/platform';
import { isRestoring } from '../restore/restore-lock';
import type { ServerClient } from '../server/client';
import type { PrivateFolder } from '../state/private-folder';
import { say } from '../terminal';
import type { Installation } from './installation';
import { failureOf, successOf } from './outcome';
import { loadUpgrade, removeUpgrade, saveUpgrade } from './record';
import { stage } from './stage';

/** An attack that has changed nothing for this long does not hold up an upgrade. */
const QUIET_MS = 10_000;
/** A busy host may never be idle. */
const IDLE_WAIT_MS = 30_000;
const CHECK_MS = 100;

/** What `--allow-upgrade` gives. */
export interface UpgradePermission {
  installation: Installation;
  /** For the new agent to start, reach the server and pass a drill. */
  timeoutSeconds: number;
}

interface UpgraderOptions extends UpgradePermission {
  stateDir: PrivateFolder;
  client: ServerClient;
  /** The drill that this host can hold, if any. */
  drillKind: () => DrillKind | undefined;
  /** When an attack last showed, by `performance.now()`. */
  attackedAt: () => number;
  /** No other command is running, and nothing looks like the start of an attack. */
  isIdle: () => boolean;
  /** Stops the agent, so that its supervisor starts the new one. */
  handOver: () => void;
}

/** The running agent's side of the command `upgrade`. */
export class Upgrader {
  private readonly closing = new AbortController();
  private isUnderWay = false;

  constructor(
    private readonly platform: Pick<Platform, 'processes' | 'tools'>,
    private readonly options: UpgraderOptions,
  ) {
    if (!options.installation.isOnTrial) options.installation.removeOthers();
  }

  /** Resolves to nothing once it has handed over: the agent that runs next ends the command. */
  async run(id: string, order: UpgradeOrder): Promise<string | undefined> {
    const { installation, stateDir, handOver } = this.options;
    if (this.isUnderWay || installation.isOnTrial)
      throw new Failure('Another upgrade is under way.');
    const age = compareAgentVersions(AGENT_VERSION, order.version);
    if (age === 0) return `The agent already runs version ${AGENT_VERSION}.`;
    if (age > 0) throw new Failure(`Version ${order.version} is older than ${AGENT_VERSION}.`);

    this.isUnderWay = true;
    try {
      await this.prepare(id, order);
    } catch (error) {
      this.isUnderWay = false;
      installation.removeOthers();
      removeUpgrade(stateDir);
      throw new Failure(`${this.describe(error)} Nothing was changed.`);
    }
    say(`Stopping, to try version ${order.version}.`);
    handOver();
  }

  /** Ends a command that was begun before this start. Resolves to nothing if the agent stops first. */
  async resume(id: string): Promise<string | undefined> {
    const { installation, stateDir } = this.options;
    const saved = loadUpgrade(stateDir);
    const record = saved?.command_id === id ? saved : undefined;
    if (record?.folder !== installation.ownFolder) {
      throw new Failure(failureOf(record, Number(process.env.REDOUBT_AGENT_TRIAL_STATUS)));
    }
    while (installation.isOnTrial) {
      if (this.closing.signal.aborted) return undefined;
      await sleep(CHECK_MS);
    }
    installation.removeOthers();
    return successOf(record);
  }

  /** Interrupts a download that is under way, and any later one. */
  close(): void {
    this.closing.abort();
  }

  private async prepare(command_id: string, order: UpgradeOrder): Promise<void> {
    const { installation, stateDir, client, timeoutSeconds } = this.options;
    const drill = this.options.drillKind();
    if (!drill) {
      throw new Failure(
        'The agent watches no folder that it can write to, so a new one could not pass a drill.',
      );
    }
    const folder = await stage(
      this.platform.tools,
      installation,
      client,
      order,
      this.closing.signal,
    );
    installation.setNext(folder);
    await this.waitForCalm();

    const parent = this.platform.processes.statusOf(process.ppid);
    if (!parent || parent.pid !== installation.supervisorPid) {
      throw new Failure(
        'The process that would start the new agent has ended. Restart the agent on the host.',
      );
    }
    const record = {
      command_id,
      from_version: AGENT_VERSION,
      to_version: order.version,
      folder,
      drill,
      timeout_seconds: timeoutSeconds,
      supervisor: { pid: parent.pid, start_time: parent.start_time },
    };
    try {
      saveUpgrade(stateDir, record);
    } catch (error) {
      throw new Failure(`Cannot write to ${stateDir.path}: ${systemCause(error)}.`);
    }
  }

  /** Nothing is watched between the two agents, and a restore would be cut short. */
  private async waitForCalm(): Promise<void> {
    const { stateDir, attackedAt, isIdle } = this.options;
    const began = performance.now();
    for (;;) {
      this.closing.signal.throwIfAborted();
      if (attackedAt() > began) throw new Failure('An attack is under way on this host.');
      if (isRestoring(this.platform.processes, stateDir))
        throw new Failure('A restore is running.');
      const now = performance.now();
      if (now - attackedAt() > QUIET_MS && (isIdle() || now - began > IDLE_WAIT_MS)) return;
      await sleep(CHECK_MS);
    }
  }

  private describe(error: unknown): string {
    if (this.closing.signal.aborted) return 'The agent stopped before the new version was ready.';
    if (error instanceof Failure) return error.message;
    return `Cannot write to ${this.options.installation.path}: ${systemCause(error)}.`;
  }
}
