/** A provider's members who are limited to chosen customers, as queries about other people see them. */
import { sql, type Expression, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';

/** Whether the limit of the membership `alias` lets it hold in this organization, if it otherwise would. */
export function limitAllows(
  alias: string,
  organizationId: string | Expression<unknown>,
): RawBuilder<boolean> {
  const [own, customers] = [sql.ref(`${alias}.organization_id`), sql.ref(`${alias}.customers`)];
  return sql`(${customers} is null or ${organizationId}::text = any(${customers} || ${own}::text))`;
}

/**
 * Of these addresses, those of the provider's members who are limited to other customers, and have no
 * other way into this one. Nothing about the customer may be mailed to them. It needs an unscoped connection.
 */
export async function addressesLimitedToOthers(
  db: Queries,
  customerId: string,
  addresses: string[],
): Promise<string[]> {
  const { rows } = await sql<{ email: string }>`
    select u.email from users u
    join memberships m on m.user_id = u.id
    join organizations customer on customer.managed_by = m.organization_id
    where customer.id = ${customerId} and u.email = any(${addresses})
      and not ${limitAllows('m', customerId)} and not u.is_employee
      and not exists (
        select from memberships other
        join organizations held on held.id = other.organization_id and held.deleted_at is null
        where other.user_id = u.id and (held.id = customer.id or held.organization_type = 'superadmin')
      )`.execute(db);
  return rows.map(({ email }) => email);
}
