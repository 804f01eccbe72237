import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { compileFunction } from 'node:vm';
import type { RenderedAhead } from '@redoubt/shared-contracts/rendered-ahead';
import { build, type BuildOptions } from 'esbuild';

/** One script, in memory. */
export async function bundle(options: BuildOptions): Promise<string> {
  const { outputFiles } = await build({
    ...options,
    bundle: true,
    write: false,
    jsx: 'automatic',
    logLevel: 'silent',
    define: { 'process.env.NODE_ENV': '"production"', ...options.define },
  });
  return outputFiles.map(({ text }) => text).join('');
}

/** Renders what the `cases` function of the module at `path` gives. */
export async function renderAhead(
  path: string,
  define?: Record<string, string>,
): Promise<RenderedAhead> {
  const contents = `
    import { cases } from ${JSON.stringify(path)};
    import { renderCases } from ${JSON.stringify(join(__dirname, 'render-cases'))};
    export const render = async () => renderCases(await cases());`;
  const script = await bundle({
    stdin: { contents, resolveDir: dirname(path) },
    format: 'cjs',
    // For Node, Fluent offers only CommonJS, all of which would be bundled and run.
    platform: 'neutral',
    mainFields: ['module', 'main'],
    external: ['async_hooks', 'crypto', 'stream', 'util'],
    define,
  });
  const module = { exports: {} as { render: () => Promise<RenderedAhead> } };
  compileFunction(script, ['module', 'require']).call(undefined, module, createRequire(__filename));
  return module.exports.render();
}
