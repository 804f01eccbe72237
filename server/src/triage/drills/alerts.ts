/** The alert of a scheduled drill notifies nobody, and leaves the queue when the drill ends. */
import type { Finding } from '@redoubt/shared-contracts/findings';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { ofAgent, type AgentKey } from '../../core/hosts/keys';
import type { Services } from '../../core/services';
import { MINUTE, storableTime } from '../../core/time';
import type { Addition } from '../alerts/grouping';
import { dismissUnaudited } from '../alerts/triage';
import { SCHEDULE } from './schedule';

/** For what is not known of a host's clock. */
const TOLERANCE = MINUTE;

type DrillTimes = Pick<Row<'commands'>, 'created_at' | 'ended_at'>;

/**
 * The scheduled drill that made this finding, if one did. A finding does not name its command, and
 * may have waited in the agent's spool, so this goes by its own time.
 */
async function scheduledDrillOf(
  tx: Queries,
  host: AgentKey,
  { variant, started_at }: Finding,
): Promise<DrillTimes | undefined> {
  const at = sql`(${storableTime(started_at)}::timestamptz - interval '1 ms' * (
    select clock_skew_ms from agents where (organization_id, id) = (${host.organization_id}, ${host.id})))`;
  const tolerance = sql`interval '1 ms' * ${sql.lit(TOLERANCE)}`;
  const latest = await tx
    .selectFrom('commands')
    .select(['created_at', 'ended_at'])
    .select(
      sql<boolean>`coalesce(ended_at, expires_at) >= ${at} - ${tolerance} and exists (select from drills
        where (drills.organization_id, command_id) = (commands.organization_id, id) and scheduled)`.as(
        'is_it',
      ),
    )
    .where(ofAgent(host))
    .where('subject', '=', 'run_drill')
    .where(sql<boolean>`data ->> 'kind' = ${variant} and delivered_at <= ${at} + ${tolerance}`)
    .orderBy('serial', 'desc')
    .limit(1)
    .executeTakeFirst();
  return latest?.is_it ? latest : undefined;
}

/** An alert that was open before the drill was sent is someone's own, and stays. The host must be locked. */
export async function dismissDrillAlerts(
  services: Services,
  tx: Queries,
  host: AgentKey,
  { variant, created_at }: Pick<Finding, 'variant'> & Pick<DrillTimes, 'created_at'>,
): Promise<void> {
  const groups = await tx
    .selectFrom('alert_groups')
    .selectAll()
    .where(ofAgent(host))
    .where((eb) => eb.and({ variant, drill: true, dismissed: false }))
    .where('first_seen', '>=', created_at)
    .forUpdate()
    .execute();
  await dismissUnaudited(services, tx, SCHEDULE, groups);
}

/** Answers with the groups that scheduled drills have added to. Those of drills that have ended are dismissed. */
export async function settleScheduledDrills(
  services: Services,
  tx: Queries,
  host: AgentKey,
  additions: Addition[],
): Promise<string[]> {
  const ids: string[] = [];
  for (const { id, findings } of additions) {
    const [finding] = findings;
    const drill = finding.drill && (await scheduledDrillOf(tx, host, finding));
    if (!drill) continue;
    ids.push(id);
    if (drill.ended_at)
      await dismissDrillAlerts(services, tx, host, { ...drill, variant: finding.variant });
  }
  return ids;
}
