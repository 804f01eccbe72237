/** The product cannot turn its feed off, so the benchmark builds a server of its own to compare with. */
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import manifest from '../../package.json';
import { ROOT } from '../../tooling/workspaces';
import type { Rig } from '../rig/rig';

const EMPTY_WRITERS = {
  alerts: `import { sql } from 'kysely';
    export const insertAlertEvents = () => sql\`select\`;
    export function addAlertsToFeed() {}
    export function addSplitToFeed() {}`,
  incidents: `export function addIncidentToFeed() {}
    export function addRefreshToFeed() {}`,
};

/** Gives the path of a `redoubt` that writes no event of an alert or an incident. */
export async function buildWithoutFeed(rig: Rig): Promise<string> {
  // As deep in the checkout as the real one, which finds its files from its own place.
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  const folder = mkdtempSync(join(ROOT, '.cache/without-feed-'));
  rig.atClose(() => rmSync(folder, { recursive: true }));
  cpSync(join(ROOT, 'server/dist'), folder, { recursive: true });
  const outfile = join(folder, 'redoubt.mjs');
  await build({
    entryPoints: [join(ROOT, 'server/src/main.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    external: Object.keys(manifest.dependencies),
    plugins: Object.entries(EMPTY_WRITERS).map(([name, contents]) => ({
      name,
      setup: (bundler) =>
        bundler.onLoad({ filter: new RegExp(`triage/${name}/feed\\.ts$`) }, () => ({ contents })),
    })),
  });
  return outfile;
}
