import type { Storage } from '../config/config';
import { createDatabase, type Database } from './database';
import { openEmbedded } from './embedded/engine';
import type { EngineOptions } from './engine';
import { migrate } from './migrate';
import { openPostgres } from './postgres';

export async function openDatabase(storage: Storage, options: EngineOptions): Promise<Database> {
  const database = createDatabase(
    storage.engine === 'postgres'
      ? await openPostgres(storage.url, options)
      : await openEmbedded(storage.folder, options),
  );
  try {
    await migrate(database);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}
