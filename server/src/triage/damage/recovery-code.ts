/** A file's stored `recovery` says what was reported. The clock and the state of its host are applied as it is read. */
import { commandCapability } from '@redoubt/shared-contracts/agent-protocol';
import type { RecoveryState } from '@redoubt/shared-contracts/damage';
import { WINDOWS } from '@redoubt/shared-contracts/windows';
import { sql, type RawBuilder } from 'kysely';
import { among } from '../../core/database/queries';
import { allOf, rowsOf, type DamageScope, type HostKey } from './scope';

/** The joins that `recoveryCode` needs, for a table with `organization_id`, `agent_id` and `attack_id`. */
export function withRecoveryFacts(
  scope: DamageScope,
  { agent_id, hosts = scope.hosts }: { agent_id?: string; hosts?: HostKey[] } = {},
): RawBuilder<unknown> {
  const isWanted = (column: string): RawBuilder<unknown> =>
    allOf([among('organization_id', scope.organizationIds), agent_id && among(column, [agent_id])]);
  return sql`join (
      select organization_id, id as agent_id,
        source = 'agent' and platform = ${sql.lit(WINDOWS)} as is_windows_agent,
        case when source <> 'agent' then 'no_agent' when copies is null then 'agent_too_old'
          else 'not_reported' end as if_not_reported,
        case when revoked_at is not null then 'agent_revoked'
          when not capabilities @> to_jsonb(${commandCapability('restore_files')}::text) then 'cannot_restore'
        end as obstacle
      from ${rowsOf('agents', hosts)} as agents where ${isWanted('id')} offset 0
    ) as host_facts using (organization_id, agent_id)
    left join (select * from ${rowsOf('kept_attacks', hosts)} as attacks where ${isWanted('agent_id')}) as kept
      using (organization_id, agent_id, attack_id)`;
}

export function recoveryCode({ now }: DamageScope): RawBuilder<string> {
  return sql`(case when is_windows_agent then 'windows_agent'
    when recovery = 'not_reported' then if_not_reported
    when recovery not in ('kept', 'failed') then recovery
    when kept_until <= ${now} then 'expired'
    else coalesce(obstacle, recovery) end) collate "C"`;
}

export function stateOf(code: RawBuilder<unknown>): RawBuilder<RecoveryState> {
  return sql`(case ${code} when 'kept' then 'restorable' when 'restored' then 'restored'
    when 'restored_beside' then 'restored' else 'backup' end)`;
}
