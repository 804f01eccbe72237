// @ts-check
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const { resolve } = createRequire(import.meta.url);

/** In the `node_modules` from which it can reach React. */
export const FLUENT_BUNDLE = join(resolve('react/package.json'), '../../.cache/fluent.cjs');

/** Fluent is thousands of files, and Jest would load each of them again for every test file. */
export default async function bundleFluent() {
  await build({
    entryPoints: ['@fluentui/react-components'],
    absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
    outfile: FLUENT_BUNDLE,
    bundle: true,
    format: 'cjs',
    define: { 'process.env.NODE_ENV': '"test"' },
    external: ['react', 'react-dom', 'scheduler'],
    logLevel: 'error',
  });
}
