import { join } from 'node:path';
import { openDatabase } from '../database/open';
import { prepareRun, quiet, rethrow } from './run';

/** A first start takes seconds, so it happens once and each test file gets a copy. */
export default async function prepareEmbedded() {
  const folder = join(prepareRun(), 'template');
  const database = await openDatabase(
    { engine: 'embedded', folder },
    { log: quiet, onFatal: rethrow },
  );
  await database.close();
}
