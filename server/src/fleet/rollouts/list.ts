/** Rollouts as one caller sees them: only by the hosts in their scope. */
import type { Total } from '@redoubt/shared-contracts/envelope';
import type {
  AgentRollout,
  RolloutCounts,
  RolloutHost,
  rolloutHostFilters,
  rolloutHostsQuery,
  rolloutsPageQuery,
  rolloutsQuery,
} from '@redoubt/shared-contracts/rollouts';
import { sql, type SelectQueryBuilder } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../../core/database/database';
import { among, pageOf, totalOf } from '../../core/database/queries';
import type { Tables } from '../../core/database/tables';
import { contains } from '../../core/database/text';
import { shownName } from '../../core/hosts/names';
import { notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { isoOrNull } from '../../core/time';
import type { Scope } from '../../identity/access/scope';
import { NOT_READY, whyNotReady } from './readiness';

type Rollouts = SelectQueryBuilder<Tables, 'rollouts', object>;

/** An admin keeps sight of their organization's own, also when none of its hosts is in the scope. */
export function rolloutsIn(tx: Queries, { organization, organizationIds }: Scope): Rollouts {
  const own = organization.role === 'admin' ? organizationIds : [];
  return tx.selectFrom('rollouts').where(sql<boolean>`(${among('organization_id', own)} or exists (
    select from rollout_hosts
    where rollout_id = rollouts.id and ${among('rollout_hosts.organization_id', organizationIds)}))`);
}

function matching(tx: Queries, scope: Scope, { state }: z.output<typeof rolloutsQuery>): Rollouts {
  const all = rolloutsIn(tx, scope);
  return state?.length ? all.where('state', 'in', state) : all;
}

async function fetchRollouts(
  tx: Queries,
  scope: Scope,
  rollouts: Rollouts,
): Promise<AgentRollout[]> {
  const rows = await rollouts.selectAll().execute();
  const counted = await tx
    .selectFrom('rollout_hosts')
    .select(['rollout_id', 'stage', 'state', sql<number>`count(*)`.as('total')])
    .where(
      among(
        'rollout_id',
        rows.map(({ id }) => id),
      ),
    )
    .where(among('organization_id', scope.organizationIds))
    .groupBy(['rollout_id', 'stage', 'state'])
    .execute();
  function sum(groups: typeof counted): RolloutCounts {
    const counts = { waiting: 0, upgrading: 0, upgraded: 0, failed: 0, skipped: 0 };
    for (const { state, total } of groups) counts[state] += total;
    return counts;
  }

  return rows.map((row) => {
    const own = counted.filter(({ rollout_id }) => rollout_id === row.id);
    return {
      ...row,
      entity_id: row.id,
      hosts: sum(own),
      stages: Array.from({ length: row.stage_count }, (_, index) =>
        sum(own.filter(({ stage }) => stage === index + 1)),
      ),
      can_control:
        scope.organization.role === 'admin' &&
        scope.actor.kind === 'user' &&
        scope.organizationIds.includes(row.organization_id),
      next_stage_at: isoOrNull(row.next_stage_at),
      skip_rest_at: isoOrNull(row.skip_rest_at),
      started_at: row.started_at.toISOString(),
      ended_at: isoOrNull(row.ended_at),
    };
  });
}

export function listRollouts(
  { database }: Services,
  scope: Scope,
  query: z.output<typeof rolloutsPageQuery>,
): Promise<AgentRollout[]> {
  return database.scoped(scope.organizationIds, (tx) =>
    fetchRollouts(tx, scope, pageOf(matching(tx, scope, query).orderBy('serial', 'desc'), query)),
  );
}

export function countRollouts(
  { database }: Services,
  scope: Scope,
  query: z.output<typeof rolloutsQuery>,
): Promise<Total> {
  return database.scoped(scope.organizationIds, (tx) => totalOf(matching(tx, scope, query)));
}

export async function getRollout(
  { database }: Services,
  scope: Scope,
  id: string,
): Promise<AgentRollout> {
  const [rollout] = await database.scoped(scope.organizationIds, (tx) =>
    fetchRollouts(tx, scope, rolloutsIn(tx, scope).where('id', '=', id)),
  );
  if (!rollout) throw notFound('The rollout');
  return rollout;
}

function hostsMatching(
  tx: Queries,
  scope: Scope,
  { rollout_id, search, state, stage }: z.output<typeof rolloutHostFilters>,
): SelectQueryBuilder<Tables, 'rollout_hosts' | 'agents' | 'organizations', object> {
  let hosts = tx
    .selectFrom('rollout_hosts')
    .innerJoin('agents', (join) =>
      join
        .onRef('agents.organization_id', '=', 'rollout_hosts.organization_id')
        .onRef('agents.id', '=', 'agent_id'),
    )
    .innerJoin('organizations', 'organizations.id', 'rollout_hosts.organization_id')
    .where(among('rollout_hosts.organization_id', scope.organizationIds));
  if (rollout_id) hosts = hosts.where('rollout_id', '=', rollout_id);
  if (search)
    hosts = hosts.where(contains(['hostname', 'agents.name', 'organizations.name'], search));
  if (state?.length) hosts = hosts.where('state', 'in', state);
  if (stage?.length) hosts = hosts.where('stage', 'in', stage);
  return hosts;
}

/** Failures come first. */
const BY_STATE = sql`array_position(array['failed', 'upgrading', 'waiting', 'skipped', 'upgraded'], state)`;

export function listRolloutHosts(
  { database, now }: Services,
  scope: Scope,
  query: z.output<typeof rolloutHostsQuery>,
): Promise<RolloutHost[]> {
  return database.scoped(scope.organizationIds, async (tx) => {
    const hosts = hostsMatching(tx, scope, query)
      .selectAll('rollout_hosts')
      .select([shownName.as('hostname'), 'organizations.name as organization_name'])
      .select(whyNotReady(now()).as('not_ready'))
      .orderBy(BY_STATE)
      .orderBy('stage')
      .orderBy('position')
      .orderBy('rollout_id');
    return (await pageOf(hosts, query).execute()).map(({ not_ready, ...row }) => ({
      ...row,
      entity_id: row.agent_id,
      version: row.from_version,
      reason: row.state === 'waiting' && not_ready ? NOT_READY[not_ready] : row.reason,
      ended_at: isoOrNull(row.ended_at),
    }));
  });
}

export function countRolloutHosts(
  { database }: Services,
  scope: Scope,
  filters: z.output<typeof rolloutHostFilters>,
): Promise<Total> {
  return database.scoped(scope.organizationIds, (tx) => totalOf(hostsMatching(tx, scope, filters)));
}
