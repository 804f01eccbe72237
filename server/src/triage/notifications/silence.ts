/** Tells of agents and of sources of shipped logs that have fallen silent, once for each silence. */
import type { NotificationItem } from '../../core/database/tables/notifications';
import type { Services } from '../../core/services';
import { noteSilentAgents } from '../../fleet/agent-queries/silence';
import { silentSources } from '../../fleet/agent-queries/silent-sources';
import { notify } from './notify';

export function notifyOfSilence(services: Services): Promise<void> {
  return noteSilentAgents(services, async (tx, agents) => {
    for (const id of new Set(agents.map((agent) => agent.organization_id).sort())) {
      const news = agents
        .filter((agent) => agent.organization_id === id)
        .map((agent): NotificationItem => ({
          kind: 'silent_agent',
          entity_id: agent.id,
          hostname: agent.name ?? agent.hostname,
        }));
      await notify(services, tx, id, news);
    }
  });
}

/** Any process may run this at any time. */
export async function notifyOfSilentSources(services: Services): Promise<void> {
  const { database, now } = services;
  const noted = await database.unscoped.selectFrom('source_silences').selectAll().execute();
  const notedAt = new Map(
    noted.map((row) => [`${row.organization_id} ${row.source}`, row.last_event_at]),
  );

  for (const { hosts, ...silence } of await silentSources(database.unscoped, now())) {
    const { organization_id, source, last_event_at } = silence;
    const known = notedAt.get(`${organization_id} ${source}`);
    if (known && known >= last_event_at) continue;

    await database.scoped([organization_id], async (tx) => {
      const isNew = await tx
        .insertInto('source_silences')
        .values(silence)
        .onConflict((conflict) =>
          conflict
            .columns(['organization_id', 'source'])
            .doUpdateSet({ last_event_at })
            .where('source_silences.last_event_at', '<', last_event_at),
        )
        .returning('source')
        .executeTakeFirst();
      if (!isNew) return;
      await notify(services, tx, organization_id, [
        { kind: 'silent_source', source, hosts, last_event_at: last_event_at.toISOString() },
      ]);
    });
  }
}
