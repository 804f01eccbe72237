/** Which hosts a rollout takes, and when. The preview, the worker and the list all go by this. */
import { commandCapability } from '@redoubt/shared-contracts/agent-protocol';
import { sql, type RawBuilder } from 'kysely';
import { hasOpenAlertSince } from '../../core/hosts/recent-alert';
import { statusAt } from '../../core/hosts/status';
import { after, DAY } from '../../core/time';
import { isOutdated } from '../agent-queries/version';
import { NO_WINDOWS_ARCHIVE } from '../commands/upgrade-offer';

export const LEFT_OUT = {
  removed: 'The host was removed.',
  revoked: 'The agent is revoked.',
  monitor_only: 'The host is monitor-only: it has no agent.',
  current: 'The agent is not older than the version on offer.',
  not_allowed:
    'The agent is too old to upgrade itself, or was not installed with --allow-upgrade. Run the installer on the host.',
  no_archive: NO_WINDOWS_ARCHIVE,
  taken: 'The host is in another rollout that has not ended.',
} as const;
export type LeftOut = keyof typeof LEFT_OUT;

/** For a query on `agents`. Null for a host that can be upgraded to the version. */
export function whyLeftOut(
  version: string,
): RawBuilder<Exclude<LeftOut, 'no_archive' | 'taken'> | null> {
  return sql`(case
    when agents.removed_at is not null then 'removed'
    when agents.revoked_at is not null then 'revoked'
    when agents.source <> 'agent' then 'monitor_only'
    when not ${isOutdated(version)} then 'current'
    when not agents.capabilities ? ${sql.lit(commandCapability('upgrade'))} then 'not_allowed'
  end)`;
}

/** For a query on `agents`. */
export const isInOpenRollout = sql<boolean>`exists (select from rollout_hosts as held
  where held.agent_id = agents.id and held.state in ('waiting', 'upgrading'))`;

export const NOT_READY = {
  offline: 'It is offline, and gets its turn when it is back.',
  attacked:
    'It has a suspended process, is isolated, or has an open alert from the last 24 hours. It gets its turn after that.',
} as const;

/** For a query on `agents`. An upgrade restarts the agent, which must not happen during an attack. */
export function whyNotReady(now: Date): RawBuilder<keyof typeof NOT_READY | null> {
  return sql`(case
    when ${statusAt(now)} <> 'online' then 'offline'
    when agents.suspended <> '[]' or agents.isolated_until > ${now}
      or ${hasOpenAlertSince(after(now, -DAY))} then 'attacked'
  end)`;
}
