import type { DamageGap } from '@redoubt/shared-contracts/damage';
import { reasonsOf } from '@redoubt/shared-contracts/damage-gaps';
import { sql } from 'kysely';
import type { Services } from '../services';
import { rowsIn, sourcesOf, WITH_HOST, type DamageScope, type Filters } from './damage';

/** An attack's last report may be filed under an alert that the filters leave out. */
const HAS_ENDED = sql`coalesce((
  select d.ended from findings f
  join damage_reports d on d.organization_id = f.organization_id and d.finding_id = f.id
  where (f.organization_id, f.agent_id, f.attack_id) = (attack.organization_id, attack.agent_id, attack.attack_id)
  order by d.serial desc limit 1
), false)`;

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
    with sources as (
      select organization_id, agent_id, attack_id, gaps, finding #>> '{rule,technique}' as technique,
        case when attack_id is null
          then (finding ->> 'file_count')::bigint - jsonb_array_length(files) end as unnamed
      from ${sourcesOf(scope, filters)} as sources
      -- A script policy's alert is about a start, and tells of no attack on files.
      where not drill and (attack_id is not null or finding #>> '{rule,id}' not like 'script-policy.%')
    ), causes as (
      select organization_id, agent_id, jsonb_array_elements(gaps) as cause from sources
      union
      select organization_id, agent_id,
        jsonb_build_object('cause', case when attack_id is null then 'scored_only' else 'unfinished' end)
      from (select distinct organization_id, agent_id, attack_id from sources) as attack ${WITH_HOST}
      where not monitor_only and not ${HAS_ENDED}
    )
    select organization_id, organization_name, agent_id, hostname, unnamed_files, disk_overwritten,
      dropped_reports, monitor_only, coalesce(causes, '[]') as causes,
      jsonb_path_query_array(coalesce(coverage, '{}'), '$.problems[*].cause') as coverage_problems
    from (
      select organization_id, agent_id, sum(greatest(unnamed, 0))::bigint as unnamed_files,
        bool_or(coalesce(technique, '') like 'T1561%') as disk_overwritten
      from sources group by organization_id, agent_id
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
