import { randomUUID } from 'node:crypto';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { scratchFolder } from './run';

declare const DATABASE_ENGINE: 'embedded' | 'postgres';

export function postgresUrl(database: string, user = 'redoubt'): string {
  const url = new URL(process.env.TEST_POSTGRES!);
  return Object.assign(url, { username: user, pathname: database }).href;
}

export async function asSuperuser(statement: string) {
  const client = new pg.Client(process.env.TEST_POSTGRES);
  await client.connect();
  return client.query(statement).finally(() => client.end());
}

export async function createPostgresDatabase(options: string): Promise<string> {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await asSuperuser(`create database ${name} ${options}`);
  return name;
}

/** The settings that point a server at a new, migrated and empty database on this run's engine. */
export async function freshStorage(): Promise<Record<string, string>> {
  if (DATABASE_ENGINE === 'postgres') {
    const name = await createPostgresDatabase('template prepared owner redoubt');
    return { DATABASE_URL: postgresUrl(name), REDOUBT_ENCRYPTION_KEY: randomUUID() };
  }
  const folder = scratchFolder();
  cpSync(join(process.env.TEST_SCRATCH!, 'template'), folder, { recursive: true });
  return { REDOUBT_DATA_DIR: folder };
}
