import { membersOf } from '@redoubt/detection/policies';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { Withheld, withheldQuery } from '@redoubt/shared-contracts/settings';
import { sql } from 'kysely';
import type { z } from 'zod';
import { among } from '../../core/database/queries';
import type { Transact } from '../../core/database/short-transactions';
import type { Services } from '../../core/services';
import { after, DAY } from '../../core/time';
import type { OrganizationAccess } from '../../identity/access/organization-access';
import type { Scope } from '../../identity/access/scope';
import { findAmong } from '../editing/edits';
import { hostsOfMany } from '../editing/hosts';
import { withInherited } from '../editing/ordered';
import { clientsOf } from '../editing/sharing';
import { refuseLayer } from './changes';

const DAYS = 7;
const LISTED = 20;

/** Script rules follow ransomware's mode, whichever queue their alerts are filed in. */
const MODE_OF = sql`(case when rule_id like 'script-policy.%' then 'ransomware' else variant end)`;

const CUSTOMER = sql<string>`(select name from organizations where id = g.organization_id)`;

interface Hosts {
  organizationIds: string[];
  /** Without it, all of theirs. */
  agentIds?: string[];
}

/** Dismissed alerts count too: a harmless program that would have been stopped is the point. */
export async function withheldOn(
  transact: Transact,
  { organizationIds, agentIds }: Hosts,
  variant: Variant,
  now: Date,
): Promise<Withheld> {
  const latest = await transact((tx) =>
    tx
      .selectFrom('alert_groups as g')
      .where(among('g.organization_id', organizationIds))
      .where(MODE_OF, '=', variant)
      .where('last_withheld_at', '>', after(now, -DAYS * DAY))
      .$if(!!agentIds, (query) => query.where(among('agent_id', agentIds ?? [])))
      .select(['g.id as entity_id', 'organization_id', CUSTOMER.as('organization_name')])
      .select(['hostname', 'agent_name', 'summary', 'last_seen'])
      .select(['process_name', 'script_name', sql<number>`count(*) over ()`.as('total')])
      .orderBy('last_seen', 'desc')
      .limit(LISTED)
      .execute(),
  );
  return {
    total: latest[0]?.total ?? 0,
    alerts: latest.map(({ total, ...alert }) => ({
      ...alert,
      last_seen: alert.last_seen.toISOString(),
    })),
  };
}

export async function readWithheld(
  { database, now }: Services,
  scope: Scope,
  access: OrganizationAccess,
  query: z.output<typeof withheldQuery>,
): Promise<Withheld> {
  refuseLayer(scope, query);
  const { layer, hostgroup_id, agent_id, variant } = query;
  const id = scope.organization.entity_id;
  const groups =
    hostgroup_id && (await database.scoped([id], (tx) => withInherited(tx, 'host_groups', id)));
  const group = groups ? findAmong(groups, hostgroup_id, 'host group') : undefined;
  const clients =
    layer === 'provider' || group?.shared ? await clientsOf(database.unscoped, scope, access) : [];
  const organizationIds = layer === 'provider' ? clients : [id, ...clients];
  const transact: Transact = (work) => database.scoped(organizationIds, work);
  const one = agent_id ? [agent_id] : undefined;
  const members = group && membersOf(group, await hostsOfMany(database, organizationIds));
  const agentIds = members?.map((host) => host.id) ?? one;
  return withheldOn(transact, { organizationIds, agentIds }, variant, now());
}
