import { sql } from 'kysely';
import { declaredColumns, type Column } from '../../../testing/declared-tables';
import { useServer } from '../../../testing/harness';

const server = useServer();

/** What the database's types are read as. */
const READ_AS: Record<string, string> = {
  text: 'string',
  uuid: 'string',
  severity: 'string',
  _text: 'string[]',
  _uuid: 'string[]',
  _int4: 'number[]',
  int2: 'number',
  int4: 'number',
  int8: 'number',
  float4: 'number',
  float8: 'number',
  bool: 'boolean',
  timestamptz: 'Date',
  json: 'json',
  jsonb: 'json',
  bytea: 'Uint8Array',
};

/** Their defaults only filled the rows that were there when they were added. */
const BACKFILLED = [
  'alert_groups.process',
  'exec_scripts.revision',
  'host_groups.revision',
  'script_policies.revision',
  'sessions.method',
  'sessions.user_agent',
];

test('the table types equal the migrated database, in every column, type, null and default', async () => {
  const { rows } = await sql<Column & { name: string }>`
    select table_name || '.' || column_name as name, udt_name::text as type,
      is_nullable = 'YES' as nullable,
      is_nullable = 'NO' and column_default is null and is_identity = 'NO'
        and is_generated = 'NEVER' as required
    from information_schema.columns
    where table_schema = current_schema()`.execute(server.database.unscoped);
  const migrated = Object.fromEntries(
    rows.map(({ name, type, ...rest }) => [name, { type: READ_AS[type] ?? type, ...rest }]),
  );

  for (const name of BACKFILLED) migrated[name].required = true;

  expect(declaredColumns()).toEqual(migrated);
});
