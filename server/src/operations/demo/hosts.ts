import { randomUUID } from 'node:crypto';
import {
  commandCapability,
  NAMES_WRITERS,
  SCRIPT_POLICIES,
  type DeliveredCommand,
  type HostFacts,
  type PollBody,
} from '@redoubt/shared-contracts/agent-protocol';
import type { AgentStatus } from '@redoubt/shared-contracts/agents';
import { WINDOWS } from '@redoubt/shared-contracts/windows';
import type { Services } from '../../core/services';
import { after, MINUTE } from '../../core/time';
import { findKey, type AgentCaller } from '../../identity/access/callers';
import { enroll } from '../../intake/agent-protocol/enroll';
import { pollAnswerer } from '../../intake/agent-protocol/poll';
import { metricsOf } from './metrics';
import { nth } from './nth';
import type { SampleClient } from './sample-names';

export interface SampleHost {
  agent: AgentCaller;
  facts: HostFacts;
  folders: string[];
  status: Exclude<AgentStatus, 'late'>;
  quirk?: 'fast clock' | 'out of watches' | 'old agent' | 'no ETW';
  policyVersion?: string;
  /** From its policy, while that has it keep copies. */
  copiesBudget?: number;
  isolatedUntilMs?: number;
}

const CAPABILITIES = [SCRIPT_POLICIES, NAMES_WRITERS];
export const SAMPLE_COMMANDS = ['suspend', 'isolate', 'release', 'restore_files'] as const;
const HOST_ROLES = ['files', 'app', 'db', 'web', 'desk', 'backup'];
const SYSTEMS = [
  'Debian GNU/Linux 12',
  'Ubuntu 24.04 LTS',
  'Rocky Linux 9.4',
  'Ubuntu 22.04 LTS',
  'Debian GNU/Linux 12',
];
const STATUSES: Record<number, SampleHost['status']> = { 7: 'silent', 10: 'stopped', 17: 'silent' };
const CONDITIONS: Record<number, SampleHost['quirk']> = {
  3: 'fast clock',
  9: 'old agent',
  12: 'out of watches',
};

function describeHost(
  { config }: Services,
  host: HostFacts,
): { host: HostFacts; version: string; capabilities: string[] } {
  return { host, version: config.agentVersion, capabilities: CAPABILITIES };
}

export async function enrollHosts(
  services: Services,
  client: SampleClient,
  secret: string,
): Promise<SampleHost[]> {
  const key = await findKey(services, secret, null);
  const hosts: SampleHost[] = [];
  for (let index = 0; index < client.hosts; index++) {
    const number = String(Math.floor(index / HOST_ROLES.length) + 1).padStart(2, '0');
    const facts = {
      hostname: `${client.prefix}-${nth(HOST_ROLES, index)}-${number}`,
      platform: 'linux',
      system: nth(SYSTEMS, index),
      architecture: index % 7 === 6 ? 'arm64' : 'x64',
    };
    const { agent_id } = await enroll(services, key, {
      ...describeHost(services, facts),
      install_id: randomUUID(),
    });
    hosts.push({
      agent: { kind: 'agent', agentId: agent_id, organizationId: key.organizationId },
      facts,
      folders: client.folders,
      status: STATUSES[index] ?? 'online',
      quirk: CONDITIONS[index],
    });
  }
  return hosts;
}

/** Its logs are shipped too, so the two make one host. */
export async function enrollWindowsHost(
  services: Services,
  client: SampleClient,
  secret: string,
): Promise<SampleHost> {
  const key = await findKey(services, secret, null);
  const facts = {
    hostname: `${client.prefix}-win-02`.toUpperCase(),
    platform: WINDOWS,
    system: 'Windows 11 Pro',
    architecture: 'x64',
  };
  const { agent_id } = await enroll(services, key, {
    ...describeHost(services, facts),
    install_id: randomUUID(),
  });
  const agent: AgentCaller = {
    kind: 'agent',
    agentId: agent_id,
    organizationId: key.organizationId,
  };
  return { agent, facts, folders: ['C:\\Users'], status: 'online', quirk: 'no ETW' };
}

function withoutEtw({
  folders,
}: SampleHost): Pick<PollBody, 'capabilities' | 'coverage' | 'copies'> {
  const problem = {
    cause: 'ETW did not name the writer in the self-test, so this host only alerts.',
    cure: 'Run redoubt-agent self-test on the host.',
  };
  return {
    capabilities: [SCRIPT_POLICIES, commandCapability('suspend')],
    coverage: { sensor: 'folder-watch', folders, problems: [problem] },
    copies: { state: 'unavailable', used_bytes: 0, held_bytes: 0, budget_bytes: 0 },
  };
}

function copiesOf({
  facts,
  quirk,
  copiesBudget = 0,
}: SampleHost): Pick<Partial<PollBody>, 'capabilities' | 'copies'> {
  if (quirk === 'old agent') return {};
  const used_bytes = Math.round((copiesBudget * ((facts.hostname.length * 17) % 60)) / 100);
  return {
    capabilities: [...CAPABILITIES, ...SAMPLE_COMMANDS.map(commandCapability)],
    copies: {
      state: copiesBudget > 0 ? 'on' : 'off',
      used_bytes,
      held_bytes: Math.round(used_bytes / 8),
      budget_bytes: copiesBudget,
    },
  };
}

/** Answers with the commands that the host was sent. */
export async function pollFor(
  services: Services,
  host: SampleHost,
  more: Pick<Partial<PollBody>, 'capabilities' | 'results'> = {},
): Promise<DeliveredCommand[]> {
  const at = services.now();
  const outOfWatches = {
    folder: host.folders[0],
    cause: 'The system has run out of inotify watches',
    cure: 'Raise fs.inotify.max_user_watches with sysctl',
  };
  const { offer, commands = [] } = await pollAnswerer(services)(host.agent, {
    ...describeHost(services, host.facts),
    ...copiesOf(host),
    stream: host.agent.agentId,
    sent_at: after(at, host.quirk === 'fast clock' ? 7 * MINUTE : 0).toISOString(),
    coverage: {
      sensor: 'fanotify',
      folders: host.folders,
      problems: host.quirk === 'out of watches' ? [outOfWatches] : [],
    },
    ...(host.quirk === 'no ETW' && withoutEtw(host)),
    isolated_for_ms: Math.max(0, (host.isolatedUntilMs ?? 0) - at.getTime()),
    dropped_reports: 0,
    max_wait_ms: 0,
    stopping: host.status === 'stopped',
    policy_version: host.policyVersion,
    samples: [{ ...metricsOf(host.facts.hostname, at), number: at.getTime(), age_ms: 0 }],
    ...more,
  });
  if (!offer) return commands;
  host.policyVersion = offer.version;
  host.copiesBudget = (offer.core.policy.copies?.budget_mb ?? 0) * 2 ** 20;
  return pollFor(services, host, more);
}
