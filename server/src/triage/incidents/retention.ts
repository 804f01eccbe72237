import { sql } from 'kysely';
import { deleteAll } from '../../core/database/deletion';
import type { Services } from '../../core/services';
import { refreshIncidents } from './refresh';
import { lockIncidents } from './store';

const ALERTS = sql`incident_alerts m
  where (m.organization_id, m.incident_id) = (incidents.organization_id, coalesce(merged_into, incidents.id))`;

/** After retention has removed alerts. An incident goes with the last of its own. */
export async function trimIncidents(services: Services, organizationId: string): Promise<void> {
  const { database } = services;
  const own = sql<boolean>`organization_id = ${organizationId}`;
  await deleteAll(
    database.unscoped,
    'incidents',
    sql`${own} and not exists (select from ${ALERTS})`,
  );
  const shrunk = await database.unscoped
    .selectFrom('incidents')
    .select('id')
    .where(own)
    .where('state', '<>', 'merged')
    .where(sql<boolean>`alert_count > (select count(*) from ${ALERTS})`)
    .execute();
  for (const { id } of shrunk) {
    await database.scoped([organizationId], async (tx) => {
      await lockIncidents(tx, organizationId);
      await refreshIncidents(services, tx, organizationId, [id]);
    });
  }
}
