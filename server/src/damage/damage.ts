/** Read from the findings and their damage reports, so that it follows every split, verdict and retention period. */
import type {
  damagedFilesQuery,
  damagedFoldersQuery,
  damageFilters,
  DamagedFile,
  DamagedFolder,
  DamageTotals,
} from '@redoubt/shared-contracts/damage';
import type { Variant } from '@redoubt/shared-contracts/findings';
import { sql, type Expression, type RawBuilder, type SqlBool } from 'kysely';
import type { z } from 'zod';
import type { Scope } from '../access/scope';
import { shownName } from '../agents/names';
import { among, type Paging } from '../database/queries';
import { contains, storable } from '../database/text';
import type { Services } from '../services';
import { storableTime } from '../time';

export type Filters = z.output<typeof damageFilters>;
export type DamageScope = Pick<Scope, 'organizationIds'> & { variant: Variant };
type Received<Row> = Omit<Row, 'received_at'> & { received_at: Date };

function allOf(tests: (Expression<SqlBool> | false | '' | 0 | undefined)[]): RawBuilder<SqlBool> {
  return sql`${sql.join([sql`true`, ...tests.filter(Boolean)], sql` and `)}`;
}

/**
 * The findings that count and their damage reports, each with a list of `files`. An alert that was
 * judged harmless destroyed nothing. By `source`, a report overrides a finding, since it knows more.
 */
export function sourcesOf(scope: DamageScope, filters: Filters): RawBuilder<unknown> {
  const { agent_id, alert_id, drill, received_at_start: start, received_at_end: end } = filters;
  const shared = sql`g.organization_id, g.agent_id, f.group_id, g.drill, f.attack_id`;
  const findings = sql`alert_groups g
    join organizations o on o.id = g.organization_id and g.variant = any(o.variants)
    join findings f on f.organization_id = g.organization_id and f.group_id = g.id`;
  const counts = allOf([
    among('g.organization_id', scope.organizationIds),
    !filters.all_variants && sql`g.variant = ${scope.variant}`,
    alert_id
      ? sql`g.id = ${alert_id}`
      : sql`not (g.dismissed and coalesce(g.verdict, '') in ('false_positive', 'benign'))`,
    agent_id && sql`g.agent_id = ${agent_id}`,
    drill !== undefined && sql`g.drill = ${drill}`,
  ]);
  return sql`(select * from (
      select ${shared}, f.received_at, f.serial as source, f.data -> 'files' as files,
        f.data as finding, null::jsonb as gaps, f.data #>> '{process,attribution}' as attribution
      from ${findings} where ${counts}
      union all
      select ${shared}, d.received_at, d.serial + (1::bigint << 44), d.files, null, d.gaps, null
      from ${findings}
      join damage_reports d on d.organization_id = f.organization_id and d.finding_id = f.id
      where ${counts}
    ) as sources
    where ${allOf([
      start && sql`received_at >= ${storableTime(start)}`,
      end && sql`received_at <= ${storableTime(end)}`,
    ])})`;
}

/** For a table with `organization_id` and `agent_id`. */
export const WITH_HOST = sql`join (
    select agents.organization_id, agents.id as agent_id, organizations.name as organization_name,
      ${shownName} as hostname, coverage, dropped_reports,
      source <> 'agent' as monitor_only
    from agents join organizations on organizations.id = agents.organization_id
  ) as host using (organization_id, agent_id)`;

/** A Linux name may hold a backslash, so the separator is that of the path's kind. */
const FOLDER = sql`coalesce(nullif(left(path, -strpos(reverse(path),
  case when left(path, 1) = '/' then '/' else chr(92) end)), ''), '/')`;

/** Packs an entry's source, its place in that list and its kind, so that the latest is the largest. */
const RANK = sql`(source << 12) + (ordinality << 2)
  + case action when 'truncated' then 1 when 'deleted' then 2 when 'renamed' then 3 else 0 end`;

/** 19 digits to put before a text, so that the largest such text is the latest entry's. */
const RANK_PREFIX = sql`lpad((${RANK})::text, 19, '0') collate "C"`;

/** One row for each path of a host. Finding its last entry by rank spares sorting every path. */
function damagedFiles(scope: DamageScope, filters: Filters): RawBuilder<unknown> {
  const { search, folder, kind } = filters;
  return sql`(select * from (
      select organization_id, agent_id, path, ${FOLDER} as folder, damaged_at, received_at, drill,
        case when is_certain then 'certain' else 'probable' end as attribution,
        substr(last_alert, 20)::uuid as alert_id,
        -- Renaming a file does not mend it.
        (array['overwritten', 'truncated', 'deleted', 'renamed'])[(coalesce(last_harm, last) & 3) + 1] as kind,
        case when left(last_move, 19)::bigint = last then substr(last_move, 20) end as new_path
      from (
        select organization_id, agent_id, path, min(file.at) as damaged_at,
          max(received_at) as received_at, bool_and(drill) as drill,
          bool_or(coalesce(file.attribution, sources.attribution) = 'certain') as is_certain,
          max(${RANK}) as last, max(${RANK}) filter (where action <> 'renamed') as last_harm,
          max(${RANK_PREFIX} || group_id) as last_alert,
          max(${RANK_PREFIX} || new_path) filter (where new_path is not null) as last_move
        from ${sourcesOf(scope, filters)} as sources,
          rows from (jsonb_to_recordset(files) as (
            path text collate "C", new_path text collate "C", action text, at text collate "C", attribution text
          )) with ordinality as file
        -- A disk is no file to restore. It shows among the gaps.
        where action <> 'created' and (path not like '/dev/%' or path like '/dev/shm/%')
          and ${allOf([folder !== undefined && sql`${FOLDER} = ${storable(folder)}`])}
        group by organization_id, agent_id, path
      ) as paths
    ) as latest
    where ${allOf([
      search &&
        sql`(${contains([sql`path collate "default"`], search)}
          or agent_id in (select id from agents where ${contains(['name', 'hostname'], search)}))`,
      kind?.length && sql`kind = any(${kind})`,
    ])}) as damaged`;
}

function page({ page, per_page }: Paging): RawBuilder<unknown> {
  return sql`limit ${per_page} offset ${(page - 1) * per_page}`;
}

export async function rowsIn<Row>(
  { database }: Services,
  scope: DamageScope,
  query: RawBuilder<Row>,
): Promise<Row[]> {
  return database.scoped(scope.organizationIds, async (tx) => {
    // With the usual 4 MB, a large attack would be grouped on disk.
    await sql`set local work_mem = '64MB'`.execute(tx);
    return (await query.execute(tx)).rows;
  });
}

function present<Row extends { received_at: Date }>(
  row: Row,
): Omit<Row, 'received_at'> & { received_at: string } {
  return { ...row, received_at: row.received_at.toISOString() };
}

export async function listFolders(
  services: Services,
  scope: DamageScope,
  query: z.output<typeof damagedFoldersQuery>,
): Promise<DamagedFolder[]> {
  const direction = query.sort_desc ? sql`desc` : sql`asc`;
  const rows = await rowsIn(
    services,
    scope,
    sql<Received<DamagedFolder>>`
    select agent_id || ':' || folder as entity_id, folders.*, organization_name, hostname
    from (
      select organization_id, agent_id, folder, count(*) as files,
        count(*) filter (where kind = 'overwritten') as overwritten,
        count(*) filter (where kind = 'truncated') as truncated,
        count(*) filter (where kind = 'deleted') as deleted,
        count(*) filter (where kind = 'renamed') as renamed,
        min(damaged_at) as first_damaged_at, max(damaged_at) as last_damaged_at,
        max(received_at) as received_at, bool_and(drill) as drill
      from ${damagedFiles(scope, query)}
      group by organization_id, agent_id, folder
    ) as folders ${WITH_HOST}
    order by ${sql.ref(query.sort_by)} ${direction}, hostname, agent_id, folder ${page(query)}`,
  );
  return rows.map(present);
}

export async function totalsOf(
  services: Services,
  scope: DamageScope,
  filters: Filters,
): Promise<DamageTotals> {
  const [totals] = await rowsIn(
    services,
    scope,
    sql<DamageTotals>`
    select count(*) as total, coalesce(sum(files), 0)::bigint as files, count(distinct agent_id) as hosts
    from (select agent_id, count(*) as files from ${damagedFiles(scope, filters)} group by agent_id, folder) as folders`,
  );
  return totals as DamageTotals;
}

/** By host and path. With `after`, the page starts behind that file, whatever has arrived since. */
export async function listFiles(
  services: Services,
  scope: DamageScope,
  query: z.output<typeof damagedFilesQuery>,
  after?: DamagedFile,
): Promise<DamagedFile[]> {
  const rows = await rowsIn(
    services,
    scope,
    sql<Received<DamagedFile>>`
    with files as materialized (
      select * from ${damagedFiles(scope, query)}
      where ${allOf([after && sql`(agent_id, path) > (${after.agent_id}, ${after.path})`])}
      order by agent_id, path ${page(query)}
    ), alerts as materialized (
      select id as alert_id, variant, process_name, script_name, organization_name, hostname
      from (
        select organization_id, agent_id, id, variant, process_name, script_name from alert_groups
        where ${among('organization_id', scope.organizationIds)}
          and id = any(array(select distinct alert_id from files))
      ) as named ${WITH_HOST}
    )
    select * from files join alerts using (alert_id)
    order by agent_id, path`,
  );
  return rows.map(present);
}
