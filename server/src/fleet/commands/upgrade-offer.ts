/** Chooses, from this server's own downloads, the archive that an `upgrade` names. */
import { WINDOWS } from '@redoubt/shared-contracts/agent-protocol';
import {
  compareAgentVersions,
  OWN_NODE,
  type UpgradeOrder,
} from '@redoubt/shared-contracts/agent-upgrade';
import { agentArchiveName } from '@redoubt/shared-contracts/archive-name';
import type { Services } from '../../core/services';
import { AGENT_VERSION } from '../../installation';
import { offeredVersion } from '../agent-queries/version';
import { listArchives } from '../downloads/archives';
import { whyNotOffered } from './offered';
import type { Recipient } from './queue';

export const NO_WINDOWS_ARCHIVE =
  'This server has no zip for Windows, as it has no Node for Windows. Its operator adds one with "redoubt runtime add".';

export interface UpgradeOffer {
  /** The version that the console shows as current. */
  version: string;
  archives: UpgradeOrder[];
}

/** `data` has no file if there is a `refusal`. */
export interface UpgradeChoice {
  data: Partial<UpgradeOrder>;
  refusal?: string;
}

/** Packing takes seconds, so call this before a transaction begins. */
export async function upgradeOffer(services: Services): Promise<UpgradeOffer> {
  const packed = await Promise.all((await listArchives(services)).map(({ pack }) => pack()));
  return {
    version: offeredVersion(services.config),
    archives: packed.map(({ name, sha256, bytes }) => ({
      version: AGENT_VERSION,
      file: name,
      sha256,
      bytes,
    })),
  };
}

function whyNotNeeded({ version }: UpgradeOffer, agent: Recipient): string | undefined {
  const order = compareAgentVersions(agent.version, version);
  if (order === 0) return `The agent already runs version ${version}.`;
  if (order > 0) return `The agent is newer than version ${version}, which this server offers.`;
  if (version !== AGENT_VERSION) {
    return `Version ${version} is offered from a mirror, and an upgrade takes only this server's own archive, which is of ${AGENT_VERSION}. Run the installer on the host.`;
  }
}

/** An agent that uses the host's Node goes on doing so: ours may not run there. */
export function chooseUpgrade(offer: UpgradeOffer, agent: Recipient): UpgradeChoice {
  const { version, archives } = offer;
  const refusal = whyNotOffered(agent, 'upgrade') ?? whyNotNeeded(offer, agent);
  if (refusal) return { data: { version }, refusal };

  const archiveFor = (architecture: string | null): UpgradeOrder | undefined =>
    archives.find(({ file }) => file === agentArchiveName(version, agent.platform, architecture));
  const selfContained = agent.capabilities.includes(OWN_NODE)
    ? archiveFor(agent.architecture)
    : undefined;
  const data = selfContained ?? archiveFor(null);
  if (data) return { data };
  const lack =
    agent.platform === WINDOWS
      ? NO_WINDOWS_ARCHIVE
      : "This server has no archive for the host's system.";
  return { data: { version }, refusal: lack };
}
