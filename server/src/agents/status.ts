import type { AgentStatus } from '@redoubt/shared-contracts/agents';
import { sql, type RawBuilder } from 'kysely';
import { after, MINUTE, SECOND } from '../time';

export const POLL_INTERVAL = 30 * SECOND;
const LATE_AFTER = 3 * POLL_INTERVAL;
const SILENT_AFTER = 10 * MINUTE;

/** An agent's status, by the server's clock, for a query on `agents`. */
export function statusAt(now: Date): RawBuilder<AgentStatus> {
  const lastHeard = sql`coalesce(agents.last_poll, agents.enrolled_at)`;
  return sql`(case
    when agents.revoked_at is not null then 'revoked'
    when agents.stopped then 'stopped'
    when ${lastHeard} > ${after(now, -LATE_AFTER)} then 'online'
    when ${lastHeard} > ${after(now, -SILENT_AFTER)} then 'late'
    else 'silent'
  end)`;
}
