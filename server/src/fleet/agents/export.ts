import type { Agent } from '@redoubt/shared-contracts/agents';
import type { FastifyReply } from 'fastify';
import { among, chunksOf } from '../../core/database/queries';
import { streamCsv, type Cell } from '../../core/exports/csv';
import type { Services } from '../../core/services';
import { agentsIn, agentsMatching, type Fleet } from '../agent-queries/filters';
import { offeredVersion } from '../agent-queries/version';
import { fetchAgents, sorted, type SortedQuery } from './list';

const yesOrNo = (value: boolean): string => (value ? 'yes' : 'no');

function modeOf({ source, alert_only_mode, protection }: Agent): string {
  if (source !== 'agent') return 'monitor only';
  if (alert_only_mode) return 'alert only';
  return protection === 'protected' ? 'protect' : 'not enforced';
}

const COLUMNS: Record<string, (agent: Agent) => Cell> = {
  Organization: (agent) => agent.organization_name,
  Host: (agent) => agent.hostname,
  Name: (agent) => agent.name,
  Status: (agent) => agent.status,
  Tags: (agent) => agent.tags.join(', '),
  System: (agent) => agent.system,
  Architecture: (agent) => agent.architecture,
  Version: (agent) => agent.version,
  Source: (agent) => agent.source,
  Mode: modeOf,
  'Policy applied': (agent) => yesOrNo(agent.policy_applied),
  'Watched folders': (agent) => agent.coverage?.folders.join('\n') ?? null,
  'Coverage problems': (agent) =>
    agent.coverage?.problems.map(({ cause }) => cause).join('\n') ?? null,
  'Open alerts': (agent) => agent.open_alerts,
  'Suspended processes': (agent) => agent.suspended_processes.length,
  'Isolated until': (agent) => agent.isolated_until,
  Cloned: (agent) => yesOrNo(agent.cloned),
  'Unseen crash logs': (agent) => agent.unseen_crash_logs,
  'Unseen suspicious processes': (agent) => agent.unseen_suspicious_processes,
  'Dropped reports': (agent) => agent.dropped_reports,
  'Clock skew': ({ clock_skew_ms: skew }) =>
    `${Math.round(Math.abs(skew) / 1000)} s ${skew < 0 ? 'behind' : 'ahead'}`,
  Enrolled: (agent) => agent.enrolled_at,
  'Last poll': (agent) => agent.last_poll,
  Id: (agent) => agent.entity_id,
  Protection: (agent) => agent.protection,
  'Protection gaps': (agent) => agent.protection_gaps.join(', '),
  Copies: ({ copies }) => copies?.state ?? null,
  'Bytes of copies': ({ copies }) => copies?.used_bytes ?? null,
  'Problem with copies': ({ copies }) => copies?.problem?.cause ?? null,
  Outdated: (agent) => yesOrNo(agent.outdated),
};

/** The order is fixed first, as polls would move rows between one part and the next. */
async function* rowsOf(
  { config, database, now }: Services,
  fleet: Fleet,
  query: SortedQuery,
): AsyncGenerator<Cell[][]> {
  const { organizationIds, variant } = fleet;
  const offered = offeredVersion(config);
  const order = await database.scoped(organizationIds, async (tx) =>
    sorted(await agentsMatching(tx, fleet, query, now(), offered), query)
      .select('id')
      .execute(),
  );
  for (const ids of chunksOf(order.map(({ id }) => id))) {
    const agents = await database.scoped(organizationIds, (tx) =>
      fetchAgents(tx, agentsIn(tx, fleet).where(among('agents.id', ids)), variant, now(), offered),
    );
    const byId = new Map(agents.map((agent) => [agent.entity_id, agent]));
    yield ids
      .flatMap((id) => byId.get(id) ?? [])
      .map((agent) => Object.values(COLUMNS).map((cellOf) => cellOf(agent)));
  }
}

export function exportAgents(
  services: Services,
  fleet: Fleet,
  query: SortedQuery,
  reply: FastifyReply,
): FastifyReply {
  return streamCsv(reply, 'agents', Object.keys(COLUMNS), rowsOf(services, fleet, query));
}
