/** Bundles the agent into one executable file: `tsx build.ts [OUTPUT]`. */
import { chmodSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';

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
  logLevel: 'warning',
});
chmodSync(outfile, 0o755);
