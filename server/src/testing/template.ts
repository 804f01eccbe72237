import type { Storage } from '../config/config';
import { openDatabase } from '../database/open';
import { startJobs } from '../jobs/jobs';
import { createVault } from '../secrets/vault';
import { quiet, rethrow } from './run';

/** A first start takes seconds, so it happens once and each test file gets a copy. */
export async function makeTemplate(storage: Storage) {
  const database = await openDatabase(storage, { log: quiet, onFatal: rethrow });
  const jobs = await startJobs({ database, vault: createVault('It seals nothing'), log: quiet });
  await jobs.stop();
  await database.close();
}
