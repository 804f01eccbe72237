import { join } from 'node:path';
import { sql } from 'kysely';
import { readConfig } from '../core/config/config';
import { MIGRATIONS } from '../core/database/migrations';
import { openAsItIs } from '../core/database/open';
import { PACKAGE_ROOT } from '../installation';
import { restore } from '../operations/backup/restore';
import type { TestServer } from './harness';
import { quiet, rethrow, scratchFolder } from './run';
import { createPostgresDatabase, postgresUrl } from './storage';

const REDOUBT_ENCRYPTION_KEY = 'the key of the sample backup, which protects nothing';
const job = { log: quiet, onFatal: rethrow, say() {} };

export const samplesOf = (format: string) => join(PACKAGE_ROOT, 'compatibility', format);

/** Restores a format's backup, checks that every row is back, and starts the server at the time of the backup. */
export async function startOnSample(server: TestServer, format: string) {
  const place =
    globalThis.DATABASE_ENGINE === 'postgres'
      ? { DATABASE_URL: postgresUrl(await createPostgresDatabase('owner redoubt')) }
      : { REDOUBT_DATA_DIR: scratchFolder() };
  server.storage = { ...place, REDOUBT_ENCRYPTION_KEY };
  const config = readConfig(server.storage);
  const { head } = await restore(config, join(samplesOf(format), 'server.backup'), job);
  const database = await openAsItIs(config.storage, job);
  const counts = [];
  for (const { name } of head.tables) {
    const { rows } =
      await sql`select ${name}::text as name, count(*) as rows from ${sql.id(name)}`.execute(
        database.unscoped,
      );
    counts.push(...rows);
  }
  await database.close();
  const grown = { redoubt_migrations: Object.keys(MIGRATIONS).length };
  expect(counts).toEqual(
    head.tables.map(({ name, rows }) => ({ name, rows: grown[name] ?? rows })),
  );

  server.now = new Date(head.made_at);
  await server.start();
}
