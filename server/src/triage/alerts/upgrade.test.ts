import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { readConfig } from '../../core/config/config';
import { applyMigrations } from '../../core/database/migrate';
import { MIGRATIONS } from '../../core/database/migrations';
import { openAsItIs } from '../../core/database/open';
import { quiet, rethrow, scratchFolder } from '../../testing/run';
import { createPostgresDatabase, postgresUrl } from '../../testing/storage';

test('alerts that were stored earlier get their given name, script name, notes and the range of their findings', async () => {
  const place =
    globalThis.DATABASE_ENGINE === 'postgres'
      ? { DATABASE_URL: postgresUrl(await createPostgresDatabase('owner redoubt')) }
      : { REDOUBT_DATA_DIR: scratchFolder() };
  const { storage } = readConfig({ ...place, REDOUBT_ENCRYPTION_KEY: randomUUID() });
  const database = await openAsItIs(storage, { log: quiet, onFatal: rethrow });
  const id = randomUUID();
  const stored = await database
    .transaction(async (tx) => {
      await applyMigrations(
        tx,
        Object.keys(MIGRATIONS).filter((name) => name < '0016'),
      );
      await sql`insert into organizations (id, name, organization_type, created_at)
      values (${id}, 'Clinic', 'client', now())`.execute(tx);
      await sql`insert into agents (organization_id, id, install_id, credential_hash, hostname, name,
        platform, system, architecture, version, capabilities, enrolled_at)
      values (${id}, ${id}, ${id}, '', 'files-01', 'Reception', 'linux', '', '', '', '[]', now())`.execute(
        tx,
      );
      for (const [attribution, rule, script, summary, note] of [
        ['certain', 'wiper.zeroed', '/opt/a\\b.sh', 'bash zeroed 3 files', 'Closed'],
        ['probable', 'wiper.zeroed', 'C:\\Jobs\\tidy.sh', 'Probably bash zeroed 3 files', null],
        ['certain', 'script-policy.1', '/opt/a.sh', 'bash started /opt/a.sh', null],
        ['certain', 'wiper.zeroed', undefined, 'bash zeroed 3 files', null],
      ]) {
        await sql`insert into alert_groups (organization_id, id, agent_id, variant, group_key, hostname,
          drill, severity, rule_id, rule_title, summary, process_name, attribution, process, file_action,
          response, count, file_count, started_ms, ended_ms, first_seen, last_seen, note)
        values (${id}, gen_random_uuid(), ${id}, 'wiper', '', 'files-01', false, 'high', ${rule}, '', ${summary},
          'bash', ${attribution}, ${JSON.stringify({ script })}, 'zeroed', '{}', 1, 3, 0, 0, now(), now(), ${note})`.execute(
          tx,
        );
      }
      await sql`insert into alert_events (organization_id, group_id, at, kind, actor_name, note)
      select organization_id, id, now(), 'noted', '', 'Ticket 4711' from alert_groups where serial = 1`.execute(
        tx,
      );
      for (const [position, data] of [
        { severity: 'high', file_count: 10, response: { action: 'none', withheld: true } },
        { severity: 'low', file_count: 200, response: { action: 'killed' } },
        { severity: 'medium', file_count: 9, response: { action: 'none', withheld: false } },
      ].entries()) {
        await sql`insert into findings (organization_id, id, agent_id, variant, group_id, position, received_at, data)
        select organization_id, gen_random_uuid(), agent_id, variant, id, ${position + 1},
          ${new Date(position * 1000)}, ${JSON.stringify(data)} from alert_groups where serial = 1`.execute(
          tx,
        );
      }
      await applyMigrations(tx);
      return tx.selectFrom('alert_groups').selectAll().orderBy('serial').execute();
    })
    .finally(() => database.close());

  expect(stored).toMatchObject([
    {
      script_name: 'a\\b.sh',
      summary: 'a\\b.sh zeroed 3 files',
      search_text: expect.stringMatching(/reception.*closed\nticket 4711/s),
      ...{ min_severity: 'low', min_file_count: 9, max_file_count: 200 },
      ...{ was_stopped: true, last_withheld_at: new Date(0) },
    },
    { script_name: 'tidy.sh', summary: 'Probably tidy.sh zeroed 3 files', was_stopped: false },
    { script_name: 'a.sh', summary: 'bash started /opt/a.sh' },
    { script_name: null, summary: 'bash zeroed 3 files', agent_name: 'Reception', notes: null },
  ]);
});
