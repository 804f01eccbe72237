import { policySettings } from '@redoubt/shared-contracts/agent-settings';
import type {
  Agent,
  agentsExportQuery,
  agentsQuery,
  AgentVersions,
  TagCount,
} from '@redoubt/shared-contracts/agents';
import type { Total } from '@redoubt/shared-contracts/envelope';
import type { Variant } from '@redoubt/shared-contracts/findings';
import { sql, type RawBuilder } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../../core/database/database';
import { pageOf, totalOf } from '../../core/database/queries';
import { labelRevision } from '../../core/hosts/labels';
import { shownName } from '../../core/hosts/names';
import { statusAt } from '../../core/hosts/status';
import { notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { isoOrNull } from '../../core/time';
import type { Scope } from '../../identity/access/scope';
import { policyFor } from '../../policy/effective/host-policy';
import { hasApplied, offerFor } from '../../policy/effective/offer';
import {
  organizationPoliciesOf,
  type OrganizationPolicy,
} from '../../policy/effective/organization-policy';
import { MODE_SETTINGS, originOf } from '../../policy/layers/layers';
import {
  agentsIn,
  agentsMatching,
  UNSEEN_SUSPICIOUS,
  type Agents,
  type Filters,
  type Fleet,
} from '../agent-queries/filters';
import { protectionAt, protectionGapsAt } from '../agent-queries/protection';
import { isOutdated, offeredVersion, versionNumbers } from '../agent-queries/version';
import { commandsOffered } from '../commands/offered';
import { scriptName } from '../process-names';
import { copiesOf } from './copies';

export type SortedQuery = z.output<typeof agentsExportQuery>;

const MAX_VERSIONS = 50;

const SORT_KEYS = {
  hostname: sql`lower(${shownName})`,
  system: sql`lower(agents.system)`,
  version: versionNumbers,
  last_poll: sql`coalesce(agents.last_poll, '-infinity')`,
  enrolled_at: sql`agents.enrolled_at`,
};

function openAlerts(variant: Variant): RawBuilder<number> {
  return sql`(
    select count(*) from alert_groups
    where organization_id = agents.organization_id and agent_id = agents.id
      and variant = ${variant} and not dismissed
  )`;
}

export function sorted(agents: Agents, { sort_by, sort_desc }: SortedQuery): Agents {
  const direction = sort_desc ? 'desc' : 'asc';
  return agents.orderBy(SORT_KEYS[sort_by], direction).orderBy('agents.id', direction);
}

export async function fetchAgents(
  tx: Queries,
  agents: Agents,
  variant: Variant,
  now: Date,
  offered: string,
): Promise<Agent[]> {
  const rows = await agents
    .innerJoin('organizations', 'organizations.id', 'agents.organization_id')
    .selectAll('agents')
    .select('organizations.name as organization_name')
    .select([statusAt(now).as('status'), openAlerts(variant).as('open_alerts')])
    .select(protectionAt(variant, now).as('protection'))
    .select(protectionGapsAt(variant, now).as('protection_gaps'))
    .select(isOutdated(offered).as('outdated'))
    .execute();

  const organizationPolicies = await organizationPoliciesOf(
    tx,
    [...new Set(rows.map((row) => row.organization_id))],
    now,
  );
  const presented: Agent[] = [];
  for (const { credential_hash, ...row } of rows) {
    const { organization_id, isolated_until } = row;
    const hostPolicy = policyFor(
      organizationPolicies.get(organization_id) as OrganizationPolicy,
      row,
    );
    const { settings, layers } = hostPolicy;
    const offer = offerFor(hostPolicy, row.capabilities);
    const isMonitored = row.source !== 'agent';
    presented.push({
      ...row,
      entity_id: row.id,
      revision: labelRevision(row),
      commands: commandsOffered(row),
      alert_only_mode: isMonitored || settings[MODE_SETTINGS[variant]],
      settings,
      own_settings: policySettings
        .keyof()
        .options.filter((key) => originOf(layers, key).source === 'agent'),
      policy_applied: isMonitored || hasApplied(row, offer),
      policy_shortfall: isMonitored || row.revoked_at ? null : offer.shortfall,
      copies: copiesOf(row, settings.keep_copies),
      suspended_processes: row.suspended.map((each) => ({
        ...each,
        script_name: scriptName(each),
      })),
      isolated_until: isolated_until && isolated_until > now ? isolated_until.toISOString() : null,
      stopped_clients: row.stopped_clients.filter(({ until }) => new Date(until) > now),
      blocked_addresses: row.blocked_addresses.filter(({ until }) => new Date(until) > now),
      enrolled_at: row.enrolled_at.toISOString(),
      last_poll: isoOrNull(row.last_poll),
      unseen_suspicious_processes: row[UNSEEN_SUSPICIOUS[variant]],
    });
  }
  return presented;
}

export function listAgents(
  { config, database, now }: Services,
  fleet: Fleet,
  query: z.output<typeof agentsQuery>,
): Promise<Agent[]> {
  const at = now();
  const offered = offeredVersion(config);
  return database.scoped(fleet.organizationIds, async (tx) => {
    const page = pageOf(sorted(await agentsMatching(tx, fleet, query, at, offered), query), query);
    return fetchAgents(tx, page, fleet.variant, at, offered);
  });
}

export async function getAgent(
  { config, database, now }: Services,
  fleet: Fleet,
  id: string,
): Promise<Agent> {
  const [agent] = await database.scoped(fleet.organizationIds, (tx) =>
    fetchAgents(
      tx,
      agentsIn(tx, fleet).where('agents.id', '=', id),
      fleet.variant,
      now(),
      offeredVersion(config),
    ),
  );
  if (!agent) throw notFound('The agent');
  return agent;
}

export function countAgents(
  { config, database, now }: Services,
  fleet: Fleet,
  filters: Filters,
): Promise<Total> {
  return database.scoped(fleet.organizationIds, async (tx) =>
    totalOf(await agentsMatching(tx, fleet, filters, now(), offeredVersion(config))),
  );
}

/** The newest first. Each endpoint may invent a version, so only the most common are listed. */
export async function listVersions(
  { config, database }: Services,
  scope: Scope,
): Promise<AgentVersions> {
  const offered = offeredVersion(config);
  const versions = await database.scoped(scope.organizationIds, (tx) =>
    tx
      .selectFrom(
        agentsIn(tx, scope)
          .where('source', '=', 'agent')
          .where('revoked_at', 'is', null)
          .select(['version', sql<number>`count(*)`.as('agents')])
          .select(sql<boolean>`bool_or(${isOutdated(offered)})`.as('outdated'))
          .groupBy('version')
          .orderBy(sql`count(*)`, 'desc')
          .limit(MAX_VERSIONS)
          .as('agents'),
      )
      .selectAll()
      .orderBy(sql`${versionNumbers} desc nulls last`)
      .orderBy('version')
      .execute(),
  );
  return { offered, versions };
}

export function listTags({ database }: Services, scope: Scope): Promise<TagCount[]> {
  return database.scoped(scope.organizationIds, (tx) =>
    tx
      .selectFrom(
        agentsIn(tx, scope)
          .select(sql<string>`unnest(tags)`.as('tag'))
          .as('tagged'),
      )
      .select(['tag', sql<number>`count(*)`.as('total')])
      .groupBy('tag')
      .orderBy('tag')
      .execute(),
  );
}
