import { membersOf } from '@redoubt/detection/policies';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { Withheld, withheldQuery } from '@redoubt/shared-contracts/settings';
import { sql } from 'kysely';
import type { z } from 'zod';
import type { Reach } from '../access/reach';
import type { Scope } from '../access/scope';
import type { Queries } from '../database/database';
import { among, totalOf } from '../database/queries';
import { findAmong } from '../policies/edits';
import { hostsIn } from '../policies/hosts';
import { inOrder } from '../policies/ordered';
import type { Services } from '../services';
import { after, DAY } from '../time';
import { clientsOf, refuseLayer } from './changes';

const DAYS = 7;
const LISTED = 20;

/** Script rules follow ransomware's mode, whichever queue their alerts are filed in. */
const MODE_OF = sql`(case when rule_id like 'script-policy.%' then 'ransomware' else variant end)`;

async function memberIds(tx: Queries, id: string, groupId: string): Promise<string[]> {
  const group = findAmong(await inOrder(tx, 'host_groups', id), groupId, 'host group');
  return membersOf(group, await hostsIn(tx, [id])).map((host) => host.id);
}

interface Hosts {
  organizationIds: string[];
  /** Without it, all of theirs. */
  agentIds?: string[];
}

/** Dismissed alerts count too: a harmless program that would have been stopped is the point. */
export async function withheldOn(
  tx: Queries,
  { organizationIds, agentIds }: Hosts,
  variant: Variant,
  now: Date,
): Promise<Withheld> {
  const since = after(now, -DAYS * DAY);
  let groups = tx
    .selectFrom('alert_groups as g')
    .where(among('g.organization_id', organizationIds))
    .where(MODE_OF, '=', variant)
    .where('last_seen', '>', since).where(sql<boolean>`exists (
      select from findings
      where organization_id = g.organization_id and group_id = g.id
        and received_at > ${since} and data -> 'response' -> 'withheld' = 'true'
    )`);
  if (agentIds) groups = groups.where(among('agent_id', agentIds));
  const latest = await groups
    .innerJoin('organizations as o', 'o.id', 'g.organization_id')
    .select(['g.id as entity_id', 'organization_id', 'o.name as organization_name'])
    .select(['hostname', 'agent_name', 'summary', 'last_seen'])
    .select(['process_name', 'script_name'])
    .orderBy('last_seen', 'desc')
    .limit(LISTED)
    .execute();
  return {
    ...(await totalOf(groups)),
    alerts: latest.map((alert) => ({ ...alert, last_seen: alert.last_seen.toISOString() })),
  };
}

export async function readWithheld(
  { database, now }: Services,
  scope: Scope,
  reach: Reach,
  query: z.output<typeof withheldQuery>,
): Promise<Withheld> {
  refuseLayer(scope, query);
  const { layer, hostgroup_id, agent_id, variant } = query;
  const id = scope.organization.entity_id;
  const organizationIds =
    layer === 'provider' ? await clientsOf(database.unscoped, scope, reach) : [id];
  return database.scoped(organizationIds, async (tx) => {
    const one = agent_id ? [agent_id] : undefined;
    const agentIds = hostgroup_id ? await memberIds(tx, id, hostgroup_id) : one;
    return withheldOn(tx, { organizationIds, agentIds }, variant, now());
  });
}
