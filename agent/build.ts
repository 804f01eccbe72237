/** Bundles the agent into one executable file, with its add-ons and supervisor beside it: `tsx build.ts [OUTPUT]`. */
import { chmodSync, copyFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { copyAddOns } from './add-ons';

const outfile = resolve(process.argv[2] ?? join(__dirname, 'dist/redoubt-agent.cjs'));

buildSync({
  absWorkingDir: __dirname,
  entryPoints: ['src/main.ts'],
  outfile,
  bundle: true,
  platform: 'node',
  target: 'node20',
  // Node runs a file without an extension as CommonJS, and that is how people save it.
  format: 'cjs',
  banner: { js: '#!/usr/bin/env node' },
  // The agent and its guard each hold the whole text in memory. Names stay, for crash reports.
  minifyWhitespace: true,
  lineLimit: 200,
  define: { IS_BUNDLED: 'true' },
  logLevel: 'warning',
});
chmodSync(outfile, 0o755);
copyAddOns(dirname(outfile));
copyFileSync(join(__dirname, 'src/upgrade/supervise.sh'), join(dirname(outfile), 'supervise.sh'));
