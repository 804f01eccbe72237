import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';
import { withManaged } from '../../identity/access/scope';
import { eventsAfter } from '../feed/stored';
import type { Destination } from './receiver';

/** The organizations whose events it gets at this moment. It needs an unscoped connection. */
export async function coveredBy(
  db: Queries,
  { organization_id, all_customers }: Destination,
): Promise<string[]> {
  if (!all_customers) return [organization_id];
  return withManaged(db, { entity_id: organization_id, organization_type: 'mssp' });
}

/** For a query that has a destination as `d`. */
export const HAS_UNDELIVERED: RawBuilder<boolean> = sql`exists (
  select from (
    select id, variants, deleted_at from organizations where id = d.organization_id
    union all
    select id, variants, deleted_at from organizations where managed_by = d.organization_id and d.all_customers
  ) as o, lateral (select from ${eventsAfter(sql.ref('d.position'))} order by e.position limit 1) as next
  where o.deleted_at is null)`;
