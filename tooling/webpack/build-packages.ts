/**
 * Builds the named packages in one process. Loading webpack and TypeScript takes longer than
 * building a remote, so this is far quicker than each package's own `npm run build`.
 */
import { join } from 'node:path';
import { runWebpack } from '../../remote-kit/src/build';
import { ROOT } from '../workspaces';

async function main(): Promise<void> {
  for (const workspace of process.argv.slice(2)) await runWebpack(join(ROOT, workspace));
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
