/** How long a newcomer waits: `npm start` in a new clone of the last commit, until it prints the set-up link. */
import { join } from 'node:path';
import { Command } from '../../tooling/shell-command';
import { freePort } from '../../tooling/ports';
import type { Rig } from '../rig/rig';
import { checkOut, resolveCommit } from './earlier-build';
import { ofEarlier, type Figure } from './figure';

const LONGEST_MS = 20 * 60_000;

export async function measureFirstStart(rig: Rig): Promise<Figure[]> {
  const cwd = join(rig.folder, 'clone');
  checkOut(resolveCommit('HEAD', rig.checkout), cwd);
  // With the caller's registry and cache, but with none of its settings for a server or for CI.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(REDOUBT_|DATABASE_URL$|CI$)/.test(name),
  );
  const env = { ...Object.fromEntries(inherited), PORT: String(await freePort()) };
  const began = performance.now();
  const start = new Command('npm start', { cwd, env });
  rig.atClose(() => start.stop());
  await start.prints(/\/setup\?token=/, LONGEST_MS);
  const lines = start.output.split('\n').filter((line) => line.trim()).length;
  return [
    ofEarlier('First npm start, to its link', (performance.now() - began) / 1000, 0.7, 's'),
    { what: 'Lines printed', measured: String(lines), amount: { value: lines, unit: '' } },
  ];
}
