import { sql } from 'kysely';
import { VERSION } from '../installation';
import { reasonOf, StartupError } from '../startup-error';
import type { Database, Queries } from './database';
import { MIGRATIONS } from './migrations';

/** "redo" in ASCII. */
const MIGRATION_LOCK = 0x7265646f;

/** All or nothing, and once, however many processes start together. */
export async function migrate(database: Database): Promise<void> {
  try {
    await database.transaction(applyMissing);
  } catch (error) {
    if (error instanceof StartupError) throw error;
    throw new StartupError(
      `The tables in ${database.location} could not be brought up to date (${reasonOf(error)})`,
      'Nothing was changed; give Redoubt a database of its own, with room to grow',
    );
  }
}

async function applyMissing(tx: Queries): Promise<void> {
  await sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(tx);
  await sql`create table if not exists redoubt_migrations (
    name text primary key,
    applied_by text not null,
    applied_at timestamptz not null default now()
  )`.execute(tx);

  const applied = await tx.selectFrom('redoubt_migrations').selectAll().orderBy('name').execute();
  const unknown = applied.findLast(({ name }) => !(name in MIGRATIONS));
  if (unknown) {
    throw new StartupError(
      `The database is newer than this program: Redoubt ${unknown.applied_by} upgraded it, and this is ${VERSION}`,
      'Run that version or a later one, or restore a backup from before the upgrade',
    );
  }

  for (const [name, statements] of Object.entries(MIGRATIONS)) {
    if (applied.some((migration) => migration.name === name)) continue;
    await sql.raw(statements).execute(tx);
    await tx.insertInto('redoubt_migrations').values({ name, applied_by: VERSION }).execute();
  }
}
