import type { DamageGap } from '@redoubt/shared-contracts/damage';
import { reasonsOf } from '@redoubt/shared-contracts/damage-gaps';
import { sql } from 'kysely';
import { among } from '../../core/database/queries';
import type { Services } from '../../core/services';
import { rowsIn } from './read';
import { alertsOf, isWithinDates, WITH_HOST, type DamageScope, type Filters } from './scope';

/** An attack's last report may be filed under an alert that the filters leave out. */
const HAS_ENDED = sql`(
  select ended from damage_attacks any_alert
  where (any_alert.organization_id, any_alert.agent_id, any_alert.attack_id)
    = (attack.organization_id, attack.agent_id, attack.attack_id)
  order by last_report desc limit 1
)`;

/** Filters on files play no part, since nobody knows whether a missing file would have matched. */
export async function listGaps(
  services: Services,
  scope: DamageScope,
  filters: Filters,
): Promise<DamageGap[]> {
  const hosts = await rowsIn(
    services,
    scope,
    sql<Omit<DamageGap, 'reasons'>>`
    with attacks as (
      select organization_id, agent_id, attack_id, causes, unnamed_files, disk_overwritten
      from damage_attacks join ${alertsOf(scope, filters)} using (organization_id, agent_id, group_id)
      where not drill and ${isWithinDates(filters)}
    ), causes as (
      select organization_id, agent_id, jsonb_array_elements(causes) as cause from attacks
      union
      select organization_id, agent_id,
        jsonb_build_object('cause', case attack_id when '' then 'scored_only' else 'unfinished' end)
      from (
        select distinct organization_id, agent_id, attack_id from attacks
        where attack_id = '' or (agent_id, attack_id) in (select agent_id, attack_id from damage_attacks
          where ${among('organization_id', scope.organizationIds)} and not ended)
      ) as attack ${WITH_HOST}
      where not monitor_only and (attack_id = '' or not ${HAS_ENDED})
    )
    select organization_id, organization_name, agent_id, hostname, unnamed_files, disk_overwritten,
      dropped_reports, monitor_only, coalesce(causes, '[]') as causes,
      jsonb_path_query_array(coalesce(coverage, '{}'), '$.problems[*].cause') as coverage_problems
    from (
      select organization_id, agent_id, sum(unnamed_files)::bigint as unnamed_files,
        bool_or(disk_overwritten) as disk_overwritten
      from attacks group by organization_id, agent_id
    ) as attacked ${WITH_HOST}
    left join (
      select organization_id, agent_id, jsonb_agg(cause order by cause) as causes
      from causes group by organization_id, agent_id
    ) as gathered using (organization_id, agent_id)
    order by hostname, agent_id`,
  );
  return hosts
    .map((host) => ({ ...host, reasons: reasonsOf(host) }))
    .filter(({ reasons }) => reasons.length > 0);
}
