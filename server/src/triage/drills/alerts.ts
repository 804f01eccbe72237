/** A drill of the schedule or of an upgrade is unattended. Its alert notifies nobody, and leaves the queue when it ends. */
import type { Finding, Variant } from '@redoubt/shared-contracts/findings';
import { sql } from 'kysely';
import type { Actor } from '../../core/audit/audit';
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

const UPGRADE: Actor = { kind: 'system', id: null, name: 'Upgrade', address: null };

type DrillCommand = Pick<Row<'commands'>, 'command_type' | 'created_at' | 'ended_at'>;

/**
 * The command whose unattended drill made this finding, if one did. A finding does not name its command,
 * and may have waited in the agent's spool, so this goes by its own time.
 */
async function unattendedDrillOf(
  tx: Queries,
  host: AgentKey,
  { variant, started_at }: Finding,
): Promise<DrillCommand | undefined> {
  const at = sql`(${storableTime(started_at)}::timestamptz - interval '1 ms' * (
    select clock_skew_ms from agents where (organization_id, id) = (${host.organization_id}, ${host.id})))`;
  const tolerance = sql`interval '1 ms' * ${sql.lit(TOLERANCE)}`;
  const isUnattended = sql`(command_type = 'upgrade' or exists (select from drills
    where (drills.organization_id, command_id) = (commands.organization_id, id) and scheduled))`;
  const latest = await tx
    .selectFrom('commands')
    .select(['command_type', 'created_at', 'ended_at'])
    .select(
      sql<boolean>`coalesce(ended_at, expires_at) >= ${at} - ${tolerance} and ${isUnattended}`.as(
        'is_it',
      ),
    )
    .where(ofAgent(host))
    .where('subject', 'in', ['run_drill', 'upgrade'])
    .where(sql<boolean>`(subject = 'upgrade' or data ->> 'kind' = ${variant})`)
    .where(sql<boolean>`delivered_at <= ${at} + ${tolerance}`)
    .orderBy('serial', 'desc')
    .limit(1)
    .executeTakeFirst();
  return latest?.is_it ? latest : undefined;
}

/** An alert that was open before the command was sent is someone's own, and stays. The host must be locked. */
export async function dismissDrillAlerts(
  services: Services,
  tx: Queries,
  host: AgentKey,
  { command_type, created_at }: DrillCommand,
  variant?: Variant,
): Promise<void> {
  const groups = await tx
    .selectFrom('alert_groups')
    .selectAll()
    .where(ofAgent(host))
    .where((eb) => eb.and({ variant, drill: true, dismissed: false }))
    .where('first_seen', '>=', created_at)
    .forUpdate()
    .execute();
  await dismissUnaudited(services, tx, command_type === 'upgrade' ? UPGRADE : SCHEDULE, groups);
}

/** Answers with the groups that unattended drills have added to. Those of drills that have ended are dismissed. */
export async function settleUnattendedDrills(
  services: Services,
  tx: Queries,
  host: AgentKey,
  additions: Addition[],
): Promise<string[]> {
  const ids: string[] = [];
  for (const { id, findings } of additions) {
    const [finding] = findings;
    const command = finding.drill && (await unattendedDrillOf(tx, host, finding));
    if (!command) continue;
    ids.push(id);
    if (command.ended_at) await dismissDrillAlerts(services, tx, host, command, finding.variant);
  }
  return ids;
}
