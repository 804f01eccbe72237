/** A provider's store of alerts, written straight into the database. */
import { aFinding } from '../rig/hosts';
import type { PostgresStorage } from '../rig/rig';

export const FINDINGS_IN_A_GROUP = 20;

/**
 * Each host has $1 groups, from the last 30 days. Half are open, a fifth are wipers', and its first
 * is of one common program; the others are of 5,000 more.
 */
const GROUPS = `
  insert into alert_groups (organization_id, id, agent_id, variant, group_key, hostname, drill, severity,
    rule_id, rule_title, rule_technique, summary, process_name, process_path, attribution, process, folder,
    file_action, response, count, file_count, started_ms, ended_ms, first_seen, last_seen, dismissed, dismissed_at)
  select organization_id, gen_random_uuid(), id, variant, encode(sha256((variant || program)::bytea), 'hex'),
    hostname, false, severity, variant || '.content-turned-random', 'Files replaced with random-looking bytes',
    'T1486', program || ' rewrote ' || files || ' files in ' || folder || ' in 2 s', program, '/usr/bin/' || program,
    'certain', jsonb_build_object('name', program, 'path', '/usr/bin/' || program, 'pid', 4321, 'user', 'backup',
      'command_line', program || ' --all ' || folder, 'sha256', encode(sha256(program::bytea), 'hex')),
    folder, 'rewritten', '{"action": "none"}', ${FINDINGS_IN_A_GROUP}, files, 0, 2000, at, at, dismissed,
    case when dismissed then at end
  from (
    select organization_id, id, hostname, random() < 0.5 as dismissed,
      case when random() < 0.2 then 'wiper' else 'ransomware' end as variant,
      case when n = 1 then 'openssl' else 'tool-' || left(md5(floor(random() * 5000)::text), 6) end as program,
      (enum_range(null::severity))[1 + floor(random() * 4)] as severity,
      '/srv/shares/team-' || floor(random() * 200) as folder,
      ${FINDINGS_IN_A_GROUP} + floor(random() * 500) as files, now() - random() * interval '30 days' as at
    from agents, generate_series(1, $1::int) n
  ) as drawn
  order by at`;

const FINDINGS = `
  insert into findings (organization_id, id, agent_id, variant, group_id, position, received_at, data)
  select organization_id, gen_random_uuid(), agent_id, variant, id, n, last_seen, $1
  from alert_groups, generate_series(1, ${FINDINGS_IN_A_GROUP}) n`;

/** Without their findings. */
export async function writeAlerts({ query }: PostgresStorage, onEachHost: number): Promise<void> {
  await query(GROUPS, [onEachHost]);
}

export async function writeHistory(storage: PostgresStorage): Promise<void> {
  const { query } = storage;
  await writeAlerts(storage, 10);
  // Building the indexes afterwards takes a fraction of the time.
  const indexes = await query<{ name: string; definition: string }>(
    `select indexname as name, indexdef as definition from pg_indexes where tablename = 'findings'`,
  );
  const foreignKeys = await query<{ restore: string }>(
    `select format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as restore
    from pg_constraint where confrelid = 'findings'::regclass`,
  );
  await query('alter table findings drop constraint findings_pkey cascade, disable trigger all');
  for (const { name } of indexes) await query(`drop index if exists ${name}`);
  const finding = aFinding('openssl');
  await query(FINDINGS, [{ ...finding, files: finding.files.slice(0, 1) }]);
  await Promise.all(
    indexes.map(({ definition }) => query(`set maintenance_work_mem = '1GB'; ${definition}`)),
  );
  await query('alter table findings add primary key using index findings_pkey, enable trigger all');
  for (const { restore } of foreignKeys) await query(restore);
  // As autovacuum would have.
  await query('vacuum analyze alert_groups');
  await query('analyze findings');
  await query('checkpoint');
}
