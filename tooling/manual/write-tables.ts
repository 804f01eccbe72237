import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../workspaces';
import { pagesWithTables } from './tables';

for (const [path, page] of pagesWithTables()) writeFileSync(join(ROOT, path), page);
