/** Bundles the agent into one executable file, with koffi's add-on beside it: `tsx build.ts [OUTPUT]`. */
import { chmodSync, copyFileSync, existsSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { buildSync } from 'esbuild';

const outfile = resolve(process.argv[2] ?? join(__dirname, 'dist/redoubt-agent.cjs'));
const ADD_ON_FILE = 'koffi.node';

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
  define: { ADD_ON_FILE: JSON.stringify(ADD_ON_FILE) },
  logLevel: 'warning',
});
chmodSync(outfile, 0o755);

// Without the add-on, as on any system but Linux, the agent falls back on folder watching.
const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
const flavour = `${header.glibcVersionRuntime ? 'linux' : 'musl'}_${process.arch}`;
const koffi = dirname(require.resolve('koffi'));
const addOn = join(koffi, `../@koromix/koffi-linux-${process.arch}`, flavour, 'koffi.node');
const copy = join(dirname(outfile), ADD_ON_FILE);
// A running agent has the old file mapped, and writing into it would crash that agent.
rmSync(copy, { force: true });
if (existsSync(addOn)) {
  copyFileSync(addOn, copy);
  copyFileSync(join(koffi, 'LICENSE.txt'), join(dirname(outfile), 'koffi.LICENSE.txt'));
}
