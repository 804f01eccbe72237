/** What the other tables hold after such a history of alerts, written straight into the database. */
import { aFinding } from '../rig/hosts';
import { fillLargeTable, FINDINGS_IN_A_GROUP, RECEIVED_AT, type History } from './history';

const FOLDER_ID = `left(encode(sha256(folder::bytea), 'hex'), 32)::uuid`;
const RECOVERY = `case when serial % 3 = 0 then 'not_reported' else 'kept' end`;
const inWords = (time: string): string =>
  `to_char((${time}) at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

/** Each finding names one file. An alert is one attack, and has done one kind of damage. */
const DAMAGED_FILES = `
  insert into damaged_files (organization_id, agent_id, group_id, folder_id, kind_rank, last_rank, first_received_at,
    received_at, kind, overridden_by, is_certain, path_key, damaged_at, attacks, recovery, attack_id)
  select organization_id, agent_id, id, folder_id, serial * 1024 + n, serial * 1024 + n, at, at, serial % 4, 0, true,
    folder || '/report-' || serial || '-' || n || '.docx', ${inWords('at')}, attacks, ${RECOVERY}, serial
  from (
    select *, ${FOLDER_ID} as folder_id, jsonb_build_array(jsonb_build_object('id', serial::text)) as attacks
    from alert_groups offset 0
  ) as alerts, generate_series(1, ${FINDINGS_IN_A_GROUP}) n, lateral (select ${RECEIVED_AT} as at) as finding`;

const DAMAGE_SUMS = `
  insert into damaged_folders
  select organization_id, agent_id, ${FOLDER_ID}, id, first_seen, last_seen,
    ${[0, 1, 2, 3].map((kind) => `count * (serial % 4 = ${kind})::int`).join()}, 0,
    ${inWords('first_seen')}, ${inWords('last_seen')}, folder
  from alert_groups;
  insert into recovery_sums
  select organization_id, agent_id, ${FOLDER_ID}, id, count, 0, ${RECOVERY}, serial from alert_groups;
  insert into damage_attacks
  select organization_id, agent_id, serial, id, first_seen, last_seen, 0, false, '[]', serial, serial % 100 > 0
  from alert_groups;
  insert into kept_attacks
  select organization_id, agent_id, serial, last_seen + interval '14 days' from alert_groups where serial % 3 > 0;
  update agents set capabilities = '["command:restore_files"]',
    copies = '{"state": "on", "used_bytes": 0, "held_bytes": 0, "budget_bytes": 0}'`;

/** A host's open alerts are one incident, and its dismissed ones another. It takes the id of one of them. */
const INCIDENTS = `
  insert into incidents (organization_id, id, number, state, severity, variants, program, account, first_agent_id,
    host_count, alert_count, open_alert_count, first_event_at, last_event_at, opened_at, acknowledge_due_at,
    contain_due_at, closed_at, verdict)
  select organization_id, min(id::text)::uuid, row_number() over (partition by organization_id),
    case when dismissed then 'closed' else 'new' end, max(severity), array_agg(distinct variant), min(process_name),
    'backup', agent_id, 1, count(*), count(*) filter (where not dismissed), min(first_seen), max(last_seen),
    min(first_seen), min(first_seen) + interval '15 minutes', min(first_seen) + interval '1 hour', max(dismissed_at),
    case when dismissed then 'true_positive' end
  from alert_groups group by organization_id, agent_id, dismissed;
  analyze incidents;
  insert into incident_alerts (organization_id, group_id, incident_id, agent_id, findings_read, is_harmless, program,
    is_program_common, account, first_event_at, last_event_at, clock_skew_ms, is_clock_wrong, processes, has_more_processes)
  select organization_id, id, (min(id::text) over (partition by agent_id, dismissed))::uuid, agent_id, count, false,
    process_name, false, 'backup', first_seen, last_seen, 0, false, '[]', false
  from alert_groups;
  analyze incident_alerts;
  insert into alert_indicators
  select organization_id, id, md5(kind || value)::uuid, 0, kind, value, kind <> 'path', false, first_seen, last_seen
  from alert_groups, lateral (values ('host', hostname), ('account', 'backup'), ('program', process_name),
    ('path', process_path), ('hash', process ->> 'sha256')) as indicator (kind, value);
  insert into incident_events (organization_id, incident_id, at, kind, description, note)
  select organization_id, id, opened_at, 'noted', 'Added a note', 'Called the customer, ticket ' || number from incidents`;

/** As many as there are alerts. */
const SUSPICIOUS = `
  insert into findings (organization_id, id, agent_id, variant, received_at, data)
  select organization_id, gen_random_uuid(), agent_id, variant, first_seen,
    $1::jsonb || jsonb_build_object('severity', min_severity, 'folder', folder,
      'process', process || '{"attribution": "certain", "parents": []}')
  from alert_groups`;

/** Each dismissal is in the audit trail. One alert in three led to a command, and one in ten to a restore. */
const RESPONSES = `
  insert into audit_log (organization_id, at, log_type, action, actor_kind, actor_name, ip_address, target_id, after)
  select organization_id, dismissed_at, 'alert_update', 'alert.dismissed', 'user', 'owner@example.com', '127.0.0.1', id,
    jsonb_build_object('hostname', hostname, 'process_name', process_name, 'verdict', verdict)
  from alert_groups where dismissed order by dismissed_at;
  insert into commands (organization_id, id, batch_id, agent_id, alert_id, command_type, data, subject,
    organization_wide, state, created_by, created_at, expires_at, delivered_at, ended_at)
  select organization_id, id, id, agent_id, id, 'kill', jsonb_build_object('process', process), process_name,
    false, 'done', 'owner@example.com', last_seen, last_seen + interval '1 hour', last_seen, last_seen
  from alert_groups where was_stopped;
  insert into restores (organization_id, agent_id, restore_id, origin, attack_ids, started_at, last_report_at, done,
    total, outcomes, leftovers_moved, leftovers_left, ended)
  select organization_id, agent_id, id, 'host', array[serial::text], last_seen, last_seen, count, count,
    jsonb_build_object('restored', 0, 'beside', 0, 'unchanged', count, 'no_copy', 0, 'failed', 0), 0, 0, true
  from alert_groups where serial % 10 = 0`;

/** The provider has one channel, which was told of each alert. */
const DELIVERIES = `
  insert into deliveries (organization_id, id, owner_id, channel_id, channel_label, status, news, due_at, sent_at)
  select organization_id, id, $1, $1, 'On call', 'sent', $2, first_seen, first_seen from alert_groups`;

export async function writeRelatedRecords({ storage, provider }: History): Promise<void> {
  const { query } = storage;
  await Promise.all([
    fillLargeTable(storage, 'damaged_files', DAMAGED_FILES),
    (async () => {
      for (const statements of [DAMAGE_SUMS, INCIDENTS, RESPONSES]) await query(statements);
      await query(SUSPICIOUS, [{ ...aFinding('openssl'), level: 'suspicious' }]);
      await query(DELIVERIES, [provider, { items: [], alerts: 1, silent_agents: 0 }]);
    })(),
  ]);
  // As autovacuum would have.
  await query('vacuum analyze');
  await query('checkpoint');
}
