import { sql, type Expression, type SqlBool } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { selectHosts } from '../../policy/editing/hosts';
import { layersFor } from '../../policy/effective/host-policy';
import {
  organizationPoliciesOf,
  type OrganizationPolicy,
} from '../../policy/effective/organization-policy';
import { MODE_SETTINGS, originOf } from '../../policy/layers/layers';
import type { Fleet } from './filters';

/** A test for a query on `agents`. Only the hosts that may differ from their organization are read. */
export async function inAlertOnlyMode(
  tx: Queries,
  { organizationIds, variant }: Fleet,
  now: Date,
): Promise<Expression<SqlBool>> {
  const key = MODE_SETTINGS[variant];
  const organizationPolicies = await organizationPoliciesOf(tx, organizationIds, now);
  const whose = (test: (organizationPolicy: OrganizationPolicy) => boolean): string[] =>
    [...organizationPolicies].flatMap(([id, organizationPolicy]) =>
      test(organizationPolicy) ? id : [],
    );
  const usually = whose(({ layers }) => originOf(layers, key).value);
  const byGroup = whose(({ groups, inherited }) =>
    [...groups, ...inherited.groups].some(({ settings }) => key in settings),
  );
  const hosts = await selectHosts(tx, organizationIds)
    .where(sql<boolean>`(${among('organization_id', byGroup)} or own_settings ? ${key})`)
    .execute();
  const exceptions = hosts.flatMap((host) => {
    const organizationPolicy = organizationPolicies.get(host.organization_id) as OrganizationPolicy;
    const own = originOf(layersFor(organizationPolicy, host), key).value;
    return own === originOf(organizationPolicy.layers, key).value ? [] : host.id;
  });
  return sql`(${among('agents.organization_id', usually)}) <> (agents.id in (select unnest(${exceptions}::uuid[])))`;
}
