/** Sends each host its drills, as `drill_interval_days` asks. */
import { commandCapability } from '@redoubt/shared-contracts/agent-protocol';
import type { Variant } from '@redoubt/shared-contracts/findings';
import { sql, type SelectQueryBuilder } from 'kysely';
import { randomUUID } from 'node:crypto';
import type { Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Tables } from '../../core/database/tables';
import { hasOpenAlertSince } from '../../core/hosts/recent-alert';
import { statusAt } from '../../core/hosts/status';
import type { Services } from '../../core/services';
import { after, HOUR } from '../../core/time';
import { queueCommands, RECIPIENT_COLUMNS } from '../../fleet/commands/queue';
import { lockOrganization } from '../../identity/access/organization-lock';
import { settingsOfAll } from '../../policy/layers/stored';
import { nextSlot } from './slots';

export const SCHEDULE: Actor = { kind: 'system', id: null, name: 'Drill schedule', address: null };

/** In one organization, each minute: 36,000 a day, and no rush when many hosts come back at once. */
const MAX_HOSTS_AT_ONCE = 25;

/** A drill that brings no result is sent again once its command has expired. */
const RETRY_AFTER = 2 * HOUR;

interface Scheduled {
  id: string;
  variants: Variant[];
  days: number;
}

/** Gives a slot to each host that has none, or has one for another interval. */
async function plan({ database, now }: Services, organizations: Scheduled[]): Promise<void> {
  const ids = organizations.map(({ id }) => id);
  await database.unscoped
    .deleteFrom('drill_schedules')
    .where((eb) => eb.not(among('organization_id', ids)))
    .execute();
  await sql`insert into drill_schedules (organization_id, agent_id, interval_days, due_at)
    select organization_id, id, days, ${nextSlot(sql`id`, sql`days`, now())}
    from unnest(${ids}::uuid[], ${organizations.map(({ days }) => days)}::int[]) as wanted (organization_id, days)
    join agents using (organization_id)
    where source = 'agent' and revoked_at is null and not exists (
      select from drill_schedules s
      where (s.organization_id, s.agent_id, s.interval_days) = (agents.organization_id, agents.id, days))
    order by organization_id, id
    on conflict (organization_id, agent_id) do update
      set interval_days = excluded.interval_days, due_at = excluded.due_at
      where drill_schedules.interval_days <> excluded.interval_days`.execute(database.unscoped);
}

/** A host that is away, or has an open alert from the last hour, has its turn when that ends. */
function dueHosts(db: Queries, now: Date): SelectQueryBuilder<Tables, 'agents', object> {
  return db
    .selectFrom('agents')
    .where(
      sql<boolean>`(organization_id, id) in (
        select organization_id, agent_id from drill_schedules where due_at <= ${now})`,
    )
    .where(statusAt(now), '=', 'online')
    .where(sql<boolean>`capabilities ? ${commandCapability('run_drill')}`)
    .where((eb) => eb.not(hasOpenAlertSince(after(now, -HOUR))));
}

async function sendDue(
  services: Services,
  tx: Queries,
  { id, variants }: Scheduled,
): Promise<void> {
  const at = services.now();
  await lockOrganization(tx, id);
  const agents = await dueHosts(tx, at)
    .select(RECIPIENT_COLUMNS)
    .where('organization_id', '=', id)
    .limit(MAX_HOSTS_AT_ONCE)
    .forShare()
    .skipLocked()
    .execute();
  if (!agents.length) return;

  await tx
    .updateTable('drill_schedules')
    .set({ due_at: after(at, RETRY_AFTER) })
    .where('organization_id', '=', id)
    .where(
      among(
        'agent_id',
        agents.map((agent) => agent.id),
      ),
    )
    .execute();

  for (const variant of variants) {
    const queued = await queueCommands(
      services,
      tx,
      id,
      { actor: SCHEDULE, batchId: randomUUID(), type: 'run_drill', organizationWide: false },
      agents.map((agent) => ({ agent, data: { kind: variant } })),
    );
    const drills = queued
      .filter(({ outcome }) => outcome === 'queued')
      .map(({ id: command_id, order: { agent } }) => {
        return {
          organization_id: id,
          command_id,
          agent_id: agent.id,
          variant,
          scheduled: true,
          at,
        };
      });
    if (drills.length) await tx.insertInto('drills').values(drills).execute();
  }
}

/** Any process may run this at any time. */
export async function startDueDrills(services: Services): Promise<void> {
  const { database, log, now } = services;
  const organizations = (await settingsOfAll(database.unscoped))
    .map(({ settings, ...organization }) => ({
      ...organization,
      days: settings.drill_interval_days,
    }))
    .filter(({ days }) => days > 0);
  await plan(services, organizations);

  const due = await dueHosts(database.unscoped, now())
    .select('organization_id')
    .distinct()
    .execute();
  const dueIds = new Set(due.map((row) => row.organization_id));
  for (const organization of organizations.filter(({ id }) => dueIds.has(id))) {
    await database
      .scoped([organization.id], (tx) => sendDue(services, tx, organization))
      .catch((err: unknown) => log.warn({ err }, 'Scheduled drills could not be sent'));
  }
}
