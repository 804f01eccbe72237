import { join } from 'node:path';
import { prepareRun } from './run';
import { makeTemplate } from './template';

export default async function prepareEmbedded() {
  await makeTemplate({ engine: 'embedded', folder: join(prepareRun(), 'template') });
}
