import type { GroupedHost } from '@redoubt/detection/policies';
import { sql, type SelectQueryBuilder } from 'kysely';
import type { Database, Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Row, Tables } from '../../core/database/tables';
import { notFound } from '../../core/http/api-error';
import { inParts } from './in-parts';

const COLUMNS = [
  'organization_id',
  'id',
  'hostname',
  'name',
  'source',
  'platform',
  'system',
  'tags',
  'own_settings',
  'capabilities',
  'policy_version',
  'refused_policy_version',
  'revoked_at',
] as const;

export type PolicyHost = Pick<Row<'agents'>, (typeof COLUMNS)[number]>;

export function selectHosts(
  tx: Queries,
  organizationIds: string[],
  only?: string[],
): SelectQueryBuilder<Tables, 'agents', PolicyHost> {
  return tx
    .selectFrom('agents')
    .select(COLUMNS)
    .where(among('organization_id', organizationIds))
    .where('removed_at', 'is', null)
    .$if(!!only, (query) => query.where(among('id', only ?? [])));
}

/** What policies need to know of these organizations' hosts, or of `only` some of them. */
export function hostsIn(
  tx: Queries,
  organizationIds: string[],
  only?: string[],
): Promise<PolicyHost[]> {
  return selectHosts(tx, organizationIds, only).execute();
}

export function hostsOfMany(database: Database, organizationIds: string[]): Promise<PolicyHost[]> {
  return inParts(database, organizationIds, hostsIn);
}

/** Only what a group by rule goes by. Hosts that differ in name alone come in one row, which is far quicker. */
export async function hostTraitsIn(tx: Queries, organizationIds: string[]): Promise<GroupedHost[]> {
  const alike = await selectHosts(tx, organizationIds)
    .clearSelect()
    .select(['platform', 'system', 'tags', sql<string[]>`json_agg(hostname)`.as('hostnames')])
    .groupBy(['platform', 'system', 'tags'])
    .execute();
  return alike.flatMap(({ hostnames, ...traits }) =>
    hostnames.map((hostname) => ({ ...traits, id: '', hostname })),
  );
}

export async function findHost(
  tx: Queries,
  organizationId: string,
  id: string,
): Promise<PolicyHost> {
  const [host] = await hostsIn(tx, [organizationId], [id]);
  if (!host) throw notFound('The agent');
  return host;
}
