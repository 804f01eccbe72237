/**
 * Runs the agent as a child of the service, starts it again when it fails, and tries a new version
 * as supervise.sh does. It outlives upgrades, so every later agent must keep to these names.
 */
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, systemCause } from '../../../failure';
import { CURRENT, NEXT } from '../../version-folders';
import { listApp } from '../installed-apps';
import { STATE_FOLDER, VERSIONS_FOLDER } from '../locations';
import { SYSTEM_ROOT } from '../native';
import { folderAt, programIn, versionIn } from '../version-folders';
import type { BoundedLog } from './log';
import { service, STOPPED_EXIT_CODE } from './service';
import type { Settings } from './settings';

const RESTART_MS = 2000;
const KILL_AFTER_MS = 30_000;
const ASK_AGAIN_MS = 200;
const CANNOT_START = 127;

interface Child {
  pid: number | undefined;
  /** Resolves to the exit code. */
  ended: Promise<number>;
  kill: () => void;
}

export class Supervisor {
  private trialStatus: number | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly log: BoundedLog,
    private readonly stop: AbortSignal,
  ) {}

  /** Resolves to the service's exit code. */
  async run(): Promise<number> {
    const { restart, revoked, upgrade } = service.exitCodes;
    let upgraded: Child | undefined;
    while (upgraded || !this.stop.aborted) {
      const code = await (upgraded ?? this.launchAgent(CURRENT)).ended;
      upgraded = undefined;
      if (code === revoked) return code;
      if (code === STOPPED_EXIT_CODE || this.stop.aborted) break;
      if (code === upgrade) upgraded = await this.tryNext();
      else if (code !== restart) {
        this.log.write(`The agent exited with code ${code}, and is started again.`);
        await sleep(RESTART_MS, undefined, { signal: this.stop }).catch(() => undefined);
      }
    }
    return 0;
  }

  /** Resolves to the new agent if it has passed its checks, and so is now the current one. */
  private async tryNext(): Promise<Child | undefined> {
    const [former, next] = [folderAt(CURRENT), folderAt(NEXT)];
    const agent = this.launchAgent(NEXT);
    await this.launch(CURRENT, ['check-upgrade', `--pid=${agent.pid}`]).ended;
    if (former && next && folderAt(CURRENT) === next) {
      attempt(() => listApp(versionIn(next)));
      // The new agent cannot remove it while the check still runs from there.
      await fs.promises
        .rm(former, { recursive: true, force: true, maxRetries: 5 })
        .catch(() => undefined);
      return agent;
    }
    agent.kill();
    this.trialStatus = await agent.ended;
  }

  private launchAgent(pointer: string): Child {
    return this.launch(pointer, ['run', '--service', ...this.settings.options]);
  }

  private launch(pointer: string, words: string[]): Child {
    const [node, program] = programIn(folderAt(pointer) ?? VERSIONS_FOLDER);
    const child = spawn(node, [program, ...words, `--state-dir=${STATE_FOLDER}`], {
      cwd: SYSTEM_ROOT,
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
      env: {
        ...process.env,
        ...this.settings.environment,
        REDOUBT_AGENT_LIB: VERSIONS_FOLDER,
        REDOUBT_AGENT_SUPERVISOR: String(process.pid),
        REDOUBT_AGENT_TRIAL_STATUS: this.trialStatus?.toString(),
      },
    });
    for (const input of [child.stdout, child.stderr])
      createInterface({ input }).on('line', (line) => this.log.write(line));

    const { pid } = child;
    const kill = (): void => void child.kill();
    // One that is still starting cannot be asked yet, so it is asked until it ends.
    let stoppingMs = 0;
    const timer = setInterval(() => {
      if (!this.stop.aborted || pid === undefined) return;
      stoppingMs += ASK_AGAIN_MS;
      attempt(() => (stoppingMs < KILL_AFTER_MS ? service.requestStop(pid) : kill()));
    }, ASK_AGAIN_MS);
    const ended = new Promise<number>((resolve) => {
      child.once('exit', (code) => resolve(code ?? 1));
      child.on('error', (error) => {
        this.log.write(`Cannot run ${node}: ${systemCause(error)}.`);
        resolve(CANNOT_START);
      });
    }).finally(() => clearInterval(timer));
    return { pid, ended, kill };
  }
}
