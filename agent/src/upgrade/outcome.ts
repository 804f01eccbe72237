/** What became of an upgrade, as the agent that runs after it finds it. */
import { constants } from 'node:os';
import { AGENT_VERSION } from '../manifest';
import type { UpgradeRecord } from './record';

/** A shell adds this to the number of the signal that ended a process. */
const SIGNALLED = 128;

export function successOf({ from_version, to_version }: UpgradeRecord): string {
  return `Upgraded from ${from_version} to ${to_version}. The new agent reached the server and passed a drill.`;
}

/** `exitStatus` is the new agent's, as its supervisor saw it. */
export function failureOf(record: UpgradeRecord | undefined, exitStatus: number): string {
  if (!record) {
    return `The agent stopped before the new version was ready. Version ${AGENT_VERSION} is running.`;
  }
  const { to_version, ended, failure } = record;
  const cause = ended
    ? `${endingOf(exitStatus)} before it had passed its checks. The agent's output on the host may say why.`
    : (failure ??
      'was interrupted before it had passed its checks: the agent or its host stopped.');
  return `Version ${to_version} ${cause} Version ${AGENT_VERSION} is running.`;
}

function endingOf(status: number): string {
  if (Number.isNaN(status)) return 'ended';
  const signal = Object.entries(constants.signals).find(([, each]) => each === status - SIGNALLED);
  return signal ? `was ended by ${signal[0]}` : `exited with code ${status}`;
}
