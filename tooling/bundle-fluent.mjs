// @ts-check
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export const FLUENT_BUNDLE = fileURLToPath(
  new URL('../node_modules/.cache/fluent.cjs', import.meta.url),
);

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
