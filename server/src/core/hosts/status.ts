import type { AgentStatus } from '@redoubt/shared-contracts/agents';
import { POLL_SECONDS } from '@redoubt/shared-contracts/limits';
import { sql, type RawBuilder } from 'kysely';
import { after, HOUR, MINUTE, SECOND } from '../time';

export const POLL_INTERVAL = POLL_SECONDS.usual * SECOND;
const MISSED_POLLS = 3;
const SILENT_AFTER = 10 * MINUTE;
/** Shipped logs have no heartbeat, so a pause in them is never an alarm. */
const QUIET_AFTER = HOUR;

/** An agent's status, by the server's clock, for a query on `agents`. */
export function statusAt(now: Date): RawBuilder<AgentStatus> {
  const lastHeard = sql`coalesce(agents.last_poll, agents.enrolled_at)`;
  const grace = sql`greatest(agents.poll_seconds, ${sql.lit(POLL_SECONDS.usual)}) * ${sql.lit(MISSED_POLLS)} * interval '1 second'`;
  // Nearly every agent is within the shortest grace, which spares working out its own.
  return sql`(case
    when agents.revoked_at is not null then 'revoked'
    when agents.source <> 'agent' then
      case when ${lastHeard} > ${after(now, -QUIET_AFTER)} then 'online' else 'quiet' end
    when agents.stopped then 'stopped'
    when ${lastHeard} > ${after(now, -MISSED_POLLS * POLL_INTERVAL)} or ${lastHeard} + ${grace} > ${now} then 'online'
    when ${lastHeard} > ${after(now, -SILENT_AFTER)} then 'late'
    else 'silent'
  end)`;
}
