import { membersOf } from '@redoubt/detection/policies';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { Withheld, withheldQuery } from '@redoubt/shared-contracts/settings';
import { sql, type SelectQueryBuilder } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../../core/database/database';
import { among, chunksOf } from '../../core/database/queries';
import type { Transact } from '../../core/database/short-transactions';
import type { Tables } from '../../core/database/tables';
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
/** In one transaction. */
const MAX_ALERTS_READ = 1000;

/** Script rules follow ransomware's mode, whichever queue their alerts are filed in. */
const MODE_OF = sql`(case when rule_id like 'script-policy.%' then 'ransomware' else variant end)`;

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
  const since = after(now, -DAYS * DAY);
  const alertsIn = (
    tx: Queries,
  ): SelectQueryBuilder<Tables & { g: Tables['alert_groups'] }, 'g', object> =>
    tx.selectFrom('alert_groups as g').where(among('g.organization_id', organizationIds));
  const { ids } = await transact((tx) =>
    alertsIn(tx)
      .where(MODE_OF, '=', variant)
      .where('last_seen', '>', since)
      .$if(!!agentIds, (query) => query.where(among('agent_id', agentIds ?? [])))
      .select(sql<string | null>`string_agg(id::text, ',' order by last_seen desc)`.as('ids'))
      .executeTakeFirstOrThrow(),
  );

  const withheld: string[] = [];
  for (const chunk of chunksOf(ids?.split(',') ?? [], MAX_ALERTS_READ)) {
    const rows = await transact((tx) =>
      alertsIn(tx)
        .where(among('id', chunk))
        .where(
          sql<boolean>`(
          select true from findings
          where organization_id = g.organization_id and group_id = g.id
            and received_at > ${since} and data -> 'response' -> 'withheld' = 'true' limit 1
        )`,
        )
        .select('id')
        .orderBy('last_seen', 'desc')
        .execute(),
    );
    withheld.push(...rows.map(({ id }) => id));
  }

  const latest = await transact((tx) =>
    alertsIn(tx)
      .where(among('g.id', withheld.slice(0, LISTED)))
      .innerJoin('organizations as o', 'o.id', 'g.organization_id')
      .select(['g.id as entity_id', 'organization_id', 'o.name as organization_name'])
      .select(['hostname', 'agent_name', 'summary', 'last_seen'])
      .select(['process_name', 'script_name'])
      .orderBy('last_seen', 'desc')
      .execute(),
  );
  return {
    total: withheld.length,
    alerts: latest.map((alert) => ({ ...alert, last_seen: alert.last_seen.toISOString() })),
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
