import type { SelectQueryBuilder } from 'kysely';
import type { Database, Queries } from '../../core/database/database';
import { among, chunksOf } from '../../core/database/queries';
import type { Row, Tables } from '../../core/database/tables';
import { notFound } from '../../core/http/api-error';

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

const ORGANIZATIONS_AT_ONCE = 25;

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

/** A few organizations at a time, so that a provider's whole fleet holds up no other request. */
export async function hostsOfMany(
  database: Database,
  organizationIds: string[],
): Promise<PolicyHost[]> {
  const parts: PolicyHost[][] = [];
  for (const ids of chunksOf(organizationIds, ORGANIZATIONS_AT_ONCE))
    parts.push(await database.scoped(ids, (tx) => hostsIn(tx, ids)));
  return parts.flat();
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
