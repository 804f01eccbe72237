/** A provider's store of alerts, written straight into the database. */
import { programs } from '../../tooling/find-postgres.mjs';
import type { Api } from '../rig/api';
import { aFinding } from '../rig/hosts';
import type { PostgresStorage, Rig } from '../rig/rig';
import { populate, type Population } from './population';

export const FINDINGS_IN_A_GROUP = 20;
/** What the manual advises for a server of this size. */
const SETTINGS = ['shared_buffers=1GB', 'max_wal_size=16GB'];

/**
 * Each host has $1 groups, from the last 30 days. Half are open, a fifth are wipers', and its first
 * is of one common program; the others are of 5,000 more. One in ten goes on for up to a day.
 */
const GROUPS = `
  insert into alert_groups (organization_id, id, agent_id, variant, group_key, hostname, drill, severity,
    rule_id, rule_title, rule_technique, summary, process_name, process_path, attribution, process, folder,
    file_action, response, count, file_count, started_ms, ended_ms, first_seen, last_seen, dismissed, dismissed_at,
    verdict, min_severity, min_file_count, max_file_count, was_stopped, last_withheld_at)
  select organization_id, gen_random_uuid(), id, variant, encode(sha256((variant || program)::bytea), 'hex'),
    hostname, false, severity, variant || '.content-turned-random', 'Files replaced with random-looking bytes',
    'T1486', program || ' rewrote ' || files || ' files in ' || folder || ' in 2 s', program, '/usr/bin/' || program,
    'certain', jsonb_build_object('name', program, 'path', '/usr/bin/' || program, 'pid', 4321, 'user', 'backup',
      'command_line', program || ' --all ' || folder, 'sha256', encode(sha256(program::bytea), 'hex')),
    folder, 'rewritten',
    (array['{"action": "none"}', '{"action": "suspended"}', '{"action": "none", "withheld": true}']::jsonb[])[1 + outcome],
    ${FINDINGS_IN_A_GROUP}, files, 0, 2000, at, until, dismissed, case when dismissed then until end,
    case when dismissed then (array['true_positive', 'false_positive', null])[1 + floor(random() * 3)] end,
    least(severity, (enum_range(null::severity))[1 + floor(random() * 4)]), 1, files - ${FINDINGS_IN_A_GROUP - 1},
    outcome = 1, case when outcome = 2 then until end
  from (
    select organization_id, id, hostname, random() < 0.5 as dismissed,
      case when random() < 0.2 then 'wiper' else 'ransomware' end as variant,
      case when n = 1 then 'openssl' else 'tool-' || left(md5(floor(random() * 5000)::text), 6) end as program,
      (enum_range(null::severity))[1 + floor(random() * 4)] as severity,
      '/srv/shares/team-' || floor(random() * 200) as folder, floor(random() * 3) as outcome,
      ${FINDINGS_IN_A_GROUP} + floor(random() * 500) as files, now() - random() * interval '30 days' as at,
      random() * case when random() < 0.1 then interval '1 day' else interval '1 minute' end as length
    from agents, generate_series(1, $1::int) n
  ) as drawn, least(at + length, now()) as until
  order by at`;

/** When a group's finding `n` came. */
export const RECEIVED_AT = `first_seen + (last_seen - first_seen) * (n - 1) / ${FINDINGS_IN_A_GROUP - 1}`;

/** They add up to their group. */
const FINDINGS = `
  insert into findings (organization_id, id, agent_id, variant, group_id, position, received_at, data)
  select organization_id, gen_random_uuid(), agent_id, variant, id, n, ${RECEIVED_AT},
    $1::jsonb || jsonb_build_object('severity', case when n > 10 then severity else min_severity end,
      'file_count', case n when 10 then max_file_count else min_file_count end,
      'response', case n when ${FINDINGS_IN_A_GROUP} then response else '{"action": "none"}' end)
  from alert_groups, generate_series(1, ${FINDINGS_IN_A_GROUP}) n`;

/** Without their findings. */
export async function writeAlerts({ query }: PostgresStorage, onEachHost: number): Promise<void> {
  await query(GROUPS, [onEachHost]);
}

/** Building the indexes afterwards takes a fraction of the time. */
export async function fillLargeTable(
  { query }: PostgresStorage,
  table: string,
  statement: string,
  values?: unknown[],
): Promise<void> {
  const indexes = await query<{ name: string; definition: string }>(
    'select indexname as name, indexdef as definition from pg_indexes where tablename = $1',
    [table],
  );
  const foreignKeys = await query<{ restore: string }>(
    `select format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as restore
    from pg_constraint where confrelid = $1::regclass`,
    [table],
  );
  await query(`alter table ${table} drop constraint ${table}_pkey cascade, disable trigger all`);
  for (const { name } of indexes) await query(`drop index if exists ${name}`);
  await query(statement, values);
  await Promise.all(
    indexes.map(({ definition }) => query(`set maintenance_work_mem = '1GB'; ${definition}`)),
  );
  await query(`alter table ${table} add primary key using index ${table}_pkey, enable trigger all`);
  for (const { restore } of foreignKeys) await query(restore);
}

export interface History extends Population {
  storage: PostgresStorage;
  owner: Api;
}

/** Starts a server with so many groups, ten on each host. */
export async function startWithHistory(rig: Rig, groups: number): Promise<History> {
  const storage = await rig.postgres(programs, SETTINGS);
  const owner = await (await rig.server(storage)).signIn();
  const population = await populate(storage, owner, groups / 10);
  await writeAlerts(storage, 10);
  const finding = aFinding('openssl');
  await fillLargeTable(storage, 'findings', FINDINGS, [
    { ...finding, files: finding.files.slice(0, 1) },
  ]);
  // As autovacuum would have.
  await storage.query('vacuum analyze alert_groups');
  await storage.query('analyze findings');
  await storage.query('checkpoint');
  return { ...population, storage, owner };
}
