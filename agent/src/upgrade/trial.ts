/** The old version's checks of the new agent, from a process of their own. */
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, Failure, systemCause } from '../failure';
import type { Platform } from '../platform/platform';
import type { ProcessIdentity } from '../platform/processes';
import type { PrivateFolder } from '../state/private-folder';
import { runningAgentsIn, type RunningAgent } from '../state/running';
import type { Installation } from './installation';
import { saveUpgrade, type UpgradeRecord } from './record';

/** The host is unprotected until the new agent has started, so that gets less time than the whole. */
const START_SECONDS = 90;
const STOP_MS = 8000;
const CHECK_MS = 100;

export type TrialPlatform = Pick<
  Platform,
  'processes' | 'secrets' | 'service' | 'tools' | 'versions'
>;

export interface Trial {
  installation: Installation;
  stateDir: PrivateFolder;
  record: UpgradeRecord;
  /** The new agent's process. */
  pid: number;
  stop: AbortSignal;
}

/** Makes the new version the current one if it passes, and otherwise notes why not. Says which. */
export async function holdTrial(platform: TrialPlatform, trial: Trial): Promise<boolean> {
  const { installation, stateDir, record, pid, stop } = trial;
  const agent = platform.processes.statusOf(pid);
  const failure = agent && (await whyFailed(platform, trial, agent));
  const isRunning = (): boolean => !!agent && platform.processes.isRunning(agent);
  const note = (outcome: Partial<UpgradeRecord>): void =>
    attempt(() => saveUpgrade(stateDir, { ...record, ...outcome }));

  if (stop.aborted) {
    // It is no fault of the new agent's.
  } else if (!isRunning()) note({ ended: true });
  else if (failure) note({ failure });
  else {
    try {
      installation.makeNextCurrent();
      return true;
    } catch (error) {
      note({ failure: `passed, but could not be put in place: ${systemCause(error)}.` });
    }
  }

  // The supervisor kills one that does not stop.
  if (isRunning()) attempt(() => platform.service.requestStop(pid));
  const deadline = performance.now() + STOP_MS;
  while (isRunning() && performance.now() < deadline) await sleep(CHECK_MS);
  return false;
}

async function whyFailed(
  platform: TrialPlatform,
  { installation, stateDir, record, stop }: Trial,
  agent: ProcessIdentity,
): Promise<string | undefined> {
  const { folder, drill, timeout_seconds } = record;
  const began = performance.now();
  const over = new AbortController();
  const { signal } = over;
  setInterval(() => {
    const isLate = performance.now() - began > timeout_seconds * 1000;
    if (isLate || stop.aborted || !platform.processes.isRunning(agent)) over.abort();
  }, CHECK_MS).unref();
  const startSeconds = Math.min(START_SECONDS, timeout_seconds);
  const inTime = `within ${timeout_seconds} s`;

  async function whyNotReady(): Promise<string | undefined> {
    for (;;) {
      const status = runningAgentsIn(platform, stateDir.path).find(({ pid }) => pid === agent.pid);
      if (!status || status.starting) {
        if (signal.aborted || performance.now() - began > startSeconds * 1000)
          return `did not start within ${startSeconds} s.`;
      } else {
        const lack = lackOf(status, inTime);
        if (!lack || signal.aborted) return lack;
      }
      await sleep(CHECK_MS);
    }
  }

  const notReady = await whyNotReady();
  if (notReady) return notReady;
  try {
    const command = installation.commandOf(folder, 'drill', drill, '--state-dir', stateDir.path);
    await platform.tools.run(command, 'failed its drill', { signal });
  } catch (error) {
    return error instanceof Failure ? error.message : `did not finish its drill ${inTime}.`;
  }
  // A drill passes without the server, which the agent may have lost meanwhile.
  return whyNotReady();
}

function lackOf({ server_problem, folders }: RunningAgent, inTime: string): string | undefined {
  if (server_problem) return `did not reach the server ${inTime}. ${server_problem}`;
  if (!folders?.length) return `did not begin to watch ${inTime}.`;
}
