import { WINDOWS } from '@redoubt/shared-contracts/agent-protocol';
import type { Services } from '../../core/services';
import { AGENT_VERSION } from '../../installation';
import { offeredVersion } from '../agent-queries/version';
import { listArchives } from '../downloads/archives';

/** Why this server has nothing to upgrade any agent with, if it has not. */
export async function whyNoRollout(services: Services): Promise<string | undefined> {
  const offered = offeredVersion(services.config);
  if (offered !== AGENT_VERSION) {
    return `Version ${offered} is offered from a mirror. An upgrade takes only this server's own archive, which is of ${AGENT_VERSION}.`;
  }
  const archives = await listArchives(services);
  return archives.length ? undefined : 'This server has no built agent to offer.';
}

export async function hasWindowsArchive(services: Services): Promise<boolean> {
  return (await listArchives(services)).some(({ platform }) => platform === WINDOWS);
}
