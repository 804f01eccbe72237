/** Removes what has outlived its use, by the server's clock and in small steps. */
import type { Settings } from '@redoubt/shared-contracts/settings';
import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';
import { deleteAll, deleteSome, untilNoneLeft } from '../../core/database/deletion';
import { among } from '../../core/database/queries';
import type { Tables } from '../../core/database/tables';
import { ofAgent } from '../../core/hosts/keys';
import type { Services } from '../../core/services';
import { after, DAY } from '../../core/time';
import { mergeSamples } from '../../fleet/metrics/series';
import { settingsOf } from '../../policy/layers/layers';
import { organizationLayers } from '../../policy/layers/stored';
import { updateGroup, type GroupRow } from '../../triage/alerts/groups';
import { removeDamage } from '../../triage/damage/tasks';
import { trimFeed } from '../../triage/feed/retention';
import { trimIncidents } from '../../triage/incidents/retention';
import { deleteOldRestores } from '../../triage/restores/retention';
import { deleteOldFailures } from '../../web/releases/failures';

const BATCH_SIZE = { alerts: 50, findings: 2000 };
const FULL_DETAIL_DAYS = 2;
/** A stream's high-water mark is of use only while its agent may send the same reports again. */
const STREAM_DAYS = 180;

/** Any process may run this at any time. */
export async function applyRetention(services: Services): Promise<void> {
  const organizations = await services.database.unscoped
    .selectFrom('organizations as o')
    .select(['id', organizationLayers().as('layers')])
    .execute();
  for (const { id, layers } of organizations) await trim(services, id, settingsOf(layers));
  await deleteOldFailures(services);
  await trimAuditTrail(services);
}

async function trim(services: Services, organizationId: string, settings: Settings): Promise<void> {
  const db = services.database.unscoped;
  const ago = (count: number): Date => after(services.now(), -count * DAY);
  const own = sql`organization_id = ${organizationId}`;
  const outlived: [keyof Tables, RawBuilder<unknown>][] = [
    [
      'findings',
      sql`group_id is null and received_at < ${ago(settings.keep_suspicious_processes_days)}`,
    ],
    ['lead_up_events', sql`received_at < ${ago(settings.keep_suspicious_processes_days)}`],
    ['crash_logs', sql`received_at < ${ago(settings.keep_crash_logs_days)}`],
    ['commands', sql`coalesce(ended_at, expires_at) < ${ago(settings.keep_commands_days)}`],
    ['rollouts', sql`ended_at < ${ago(settings.keep_commands_days)}`],
    ['deliveries', sql`coalesce(sent_at, due_at) < ${ago(settings.keep_deliveries_days)}`],
    ['script_runs', sql`last_seen < ${ago(settings.keep_script_runs_days)}`],
    // The monthly report counts them beside the alerts.
    ['drills', sql`at < ${ago(settings.keep_dismissed_alerts_days)}`],
    ['task_snoozes', sql`until < ${ago(0)}`],
    ['agent_streams', sql`last_report < ${ago(STREAM_DAYS)}`],
  ];
  for (const [table, isOld] of outlived) {
    await deleteAll(db, table, sql`${own} and ${isOld}`);
  }
  await untilNoneLeft(() =>
    deleteSomeAlerts(services, organizationId, ago(settings.keep_dismissed_alerts_days)),
  );
  await trimIncidents(services, organizationId);
  await trimFeed(services, organizationId, ago(settings.keep_events_days));
  await deleteOldRestores(db, organizationId, ago(settings.keep_commands_days));

  // Agent by agent, so that the key of the samples serves, and they need no index by time.
  const agents = db.selectFrom('agents').select(['organization_id', 'id']);
  for (const agent of await agents.where('organization_id', '=', organizationId).execute()) {
    const isOld = sql`${ofAgent(agent)} and at < ${ago(settings.keep_metrics_days)}`;
    await deleteAll(db, 'metric_samples', isOld);
    await mergeSamples(db, agent, ago(FULL_DETAIL_DAYS));
  }
}

/** The count follows, so that an alert which is reopened half way is still in order. */
async function deleteLatestFindings(
  tx: Queries,
  group: Pick<GroupRow, 'organization_id' | 'id' | 'count'>,
): Promise<void> {
  const count = group.count - BATCH_SIZE.findings;
  await tx
    .deleteFrom('findings')
    .where((eb) => eb.and({ organization_id: group.organization_id, group_id: group.id }))
    .where((eb) => eb.between('position', count + 1, group.count))
    .execute();
  await updateGroup(tx, group, { count });
}

/** The lock keeps an alert from being reopened between its findings' going and its own. */
function deleteSomeAlerts(
  { database }: Services,
  organizationId: string,
  dismissedBefore: Date,
): Promise<boolean> {
  return database.transaction(async (tx) => {
    const due = await tx
      .selectFrom('alert_groups')
      .select(['organization_id', 'agent_id', 'id', 'count'])
      .where('organization_id', '=', organizationId)
      .where('dismissed', '=', true)
      .where('dismissed_at', '<', dismissedBefore)
      .limit(BATCH_SIZE.alerts)
      .forUpdate()
      .skipLocked()
      .execute();
    const [first] = due;
    if (!first) return false;
    if (first.count > BATCH_SIZE.findings) {
      await deleteLatestFindings(tx, first);
      return true;
    }
    let findings = 0;
    const groups = due.filter(({ count }) => (findings += count) <= BATCH_SIZE.findings);
    const ids = groups.map(({ id }) => id);
    const own = sql<boolean>`organization_id = ${organizationId}`;
    await tx.deleteFrom('findings').where(own).where(among('group_id', ids)).execute();
    await tx.deleteFrom('alert_groups').where(own).where(among('id', ids)).execute();
    await removeDamage(tx, groups);
    return true;
  });
}

/** The database refuses every delete from the trail that does not name its cut-off in this way. */
function trimAuditTrail({ config, database, now }: Services): Promise<void> {
  const cutoff = after(now(), -config.auditDays * DAY);
  return untilNoneLeft(() =>
    database.transaction(async (tx) => {
      await sql`select set_config('redoubt.audit_cutoff', ${cutoff.toISOString()}, true)`.execute(
        tx,
      );
      return deleteSome(tx, 'audit_log', sql`at < ${cutoff}`);
    }),
  );
}
