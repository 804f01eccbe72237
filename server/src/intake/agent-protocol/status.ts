/** Stores what polls say of their hosts. */
import { isDeepStrictEqual } from 'node:util';
import type { pollBody } from '@redoubt/shared-contracts/agent-protocol';
import {
  FINDING_LIMITS,
  type RemoteClient,
  type Variant,
} from '@redoubt/shared-contracts/findings';
import { COMMAND_LIMITS } from '@redoubt/shared-contracts/limits';
import { sql } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../../core/database/database';
import { rowsByColumn, wordList } from '../../core/database/rows-by-column';
import type { Row } from '../../core/database/tables';
import { cut, json } from '../../core/database/text';
import type { Services } from '../../core/services';
import { after, MINUTE } from '../../core/time';
import { enforcedVariants } from '../../fleet/agent-queries/protection';
import { noteNameChanges } from '../../fleet/agents/name-changes';
import type { Offer } from '../../policy/effective/offer';
import { recordRuns } from '../../policy/script-policies/activity';
import { hostColumns, hostnameOf } from './host-description';

export type Poll = z.output<typeof pollBody>;

/** What a poll is compared with. */
export const LAST_STATUS = [
  'organization_id',
  'id',
  'hostname',
  'stream',
  'sample_number',
  'activity_number',
  'silence_noted',
  'policy_version',
  'refused_policy_version',
  'enforced_variants',
  'stopped',
  'isolated_until',
  'suspended',
  'stopped_clients',
  'blocked_addresses',
  'copies',
] as const;

/** What a poll replaces in its agent's row. */
const STATUS_TYPES = {
  hostname: 'text',
  platform: 'text',
  system: 'text',
  architecture: 'text',
  version: 'text',
  capabilities: 'jsonb',
  coverage: 'jsonb',
  suspended: 'jsonb',
  isolated_until: 'timestamptz',
  stopped_clients: 'jsonb',
  blocked_addresses: 'jsonb',
  policy_version: 'text',
  refused_policy_version: 'text',
  enforced_variants: 'text[]',
  poll_seconds: 'integer',
  activity_number: 'bigint',
  sample_number: 'bigint',
  stream: 'uuid',
  stopped: 'boolean',
  clock_skew_ms: 'bigint',
  dropped_reports: 'bigint',
};
const ROW_TYPES = { ...STATUS_TYPES, organization_id: 'uuid', id: 'uuid', copies: 'text' };
const ASSIGNMENTS = sql.raw(
  Object.keys(STATUS_TYPES)
    .map((name) => `${name} = s.${name}`)
    .join(', '),
);

export interface Status {
  /** Locked. */
  agent: Pick<Row<'agents'>, (typeof LAST_STATUS)[number]>;
  poll: Poll;
  /** The one that it should have. */
  offer: Offer;
  pollSeconds: number;
}

const versionOf = (given?: string): string | null => (given ? cut(given, 100) : null);
const pids = (processes: { pid: number }[] = []): string => processes.map(({ pid }) => pid).join();
const clients = (list: RemoteClient[] = []): string =>
  list.map(({ address, user }) => `${address} ${user}`).join();

/** With ends by the server's clock. */
function withEnds(list: { for_ms: number }[] = [], at: Date): string {
  if (!list.length) return '[]';
  const endOf = (ms: number): string =>
    after(at, Math.min(ms, COMMAND_LIMITS.minutes * MINUTE)).toISOString();
  const rows = list.map(({ for_ms, ...client }) => ({ ...client, until: endOf(for_ms) }));
  return json(rows, FINDING_LIMITS.text);
}

function isNotable({ agent, poll }: Status): boolean {
  return (
    agent.silence_noted ||
    agent.policy_version !== versionOf(poll.policy_version) ||
    agent.refused_policy_version !== versionOf(poll.refused_policy_version) ||
    agent.stopped !== poll.stopping ||
    !agent.isolated_until !== !poll.isolated_for_ms ||
    agent.copies?.state !== poll.copies?.state ||
    !agent.copies?.problem !== !poll.copies?.problem ||
    clients(agent.stopped_clients) !== clients(poll.stopped_clients) ||
    clients(agent.blocked_addresses) !== clients(poll.blocked_addresses) ||
    pids(agent.suspended) !== pids(poll.suspended)
  );
}

/** Until the agent has the present policy, the one that it last confirmed holds. */
function enforcedBy({ agent, poll, offer }: Status): Variant[] {
  if (poll.policy_version === offer.version) return enforcedVariants(offer.core.policy);
  return versionOf(poll.policy_version) === agent.policy_version ? agent.enforced_variants : [];
}

/** Numbers rise within a stream, and start again with the next. */
function lastTaken({ agent, poll }: Status): Record<'sample_number' | 'activity_number', number> {
  return agent.stream === poll.stream.toLowerCase()
    ? agent
    : { sample_number: 0, activity_number: 0 };
}

function rowOf(status: Status, at: Date): Record<keyof typeof ROW_TYPES, unknown> {
  const { agent, poll } = status;
  const last = lastTaken(status);
  const copies = poll.copies ?? null;
  const isolatedFor = Math.min(poll.isolated_for_ms ?? 0, COMMAND_LIMITS.minutes * MINUTE);
  const { hostname, platform, system, architecture, version, capabilities } = hostColumns(poll);
  return {
    hostname,
    platform,
    system,
    architecture,
    version,
    capabilities,
    organization_id: agent.organization_id,
    id: agent.id,
    coverage: json(poll.coverage, FINDING_LIMITS.text),
    suspended: json(poll.suspended ?? [], FINDING_LIMITS.text),
    // Left out while it is unchanged, as it is in nearly every poll.
    copies: isDeepStrictEqual(agent.copies, copies) ? undefined : json(copies, FINDING_LIMITS.text),
    isolated_until: isolatedFor ? after(at, isolatedFor) : null,
    stopped_clients: withEnds(poll.stopped_clients, at),
    blocked_addresses: withEnds(poll.blocked_addresses, at),
    policy_version: versionOf(poll.policy_version),
    refused_policy_version: versionOf(poll.refused_policy_version),
    enforced_variants: wordList(enforcedBy(status)),
    poll_seconds: status.pollSeconds,
    activity_number: Math.max(last.activity_number, poll.script_activity?.number ?? 0),
    sample_number: Math.max(
      last.sample_number,
      ...(poll.samples ?? []).map(({ number }) => number),
    ),
    stream: poll.stream,
    stopped: poll.stopping,
    clock_skew_ms: Date.parse(poll.sent_at) - at.getTime(),
    dropped_reports: poll.dropped_reports,
  };
}

/** One for each agent at most. */
export async function recordStatuses(
  services: Services,
  tx: Queries,
  statuses: Status[],
): Promise<void> {
  const { live, now, samples } = services;
  const at = now();
  const active = statuses.filter(
    (status) => (status.poll.script_activity?.number ?? 0) > lastTaken(status).activity_number,
  );
  await recordRuns(
    tx,
    active.map(({ agent, poll }) => ({ host: agent, runs: poll.script_activity?.runs ?? [] })),
    at,
  );
  const rows = statuses.map((status) => rowOf(status, at));
  await sql`update agents set ${ASSIGNMENTS}, last_poll = ${at}, silence_noted = false,
      copies = nullif(coalesce(s.copies::jsonb, agents.copies), 'null')
    from ${rowsByColumn(ROW_TYPES, rows)} as s
    where agents.organization_id = s.organization_id and agents.id = s.id`.execute(tx);

  const renamed = statuses.filter(({ agent, poll }) => agent.hostname !== hostnameOf(poll.host));
  await noteNameChanges(
    services,
    tx,
    renamed.map(({ agent, poll }) => ({ ...agent, platform: poll.host.platform })),
  );

  for (const status of statuses) {
    const { agent, poll } = status;
    const last = lastTaken(status).sample_number;
    samples.add(
      agent,
      at,
      (poll.samples ?? []).filter(({ number }) => number > last),
    );
    live.hint('update', 'poll', agent.organization_id, [agent.id]);
    if (isNotable(status)) live.hint('update', 'agent', agent.organization_id, [agent.id]);
  }
}
