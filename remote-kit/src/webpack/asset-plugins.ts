import { createHash } from 'node:crypto';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import type { RemoteDescription, ShellDescription } from '@redoubt/shared-contracts/remote';
import { BannerPlugin, Compilation, sources, WebpackError, type Compiler } from 'webpack';
import { renderAhead } from './render-ahead';

type Plugin = (compiler: Compiler) => void;

const SIGN_IN_PAGE = /(^|\/)sign-in\.\w+\.json$/;

/** Runs once content hashes are final. */
function afterHashing(name: string, addAssets: (compilation: Compilation) => void): Plugin {
  return (compiler) => {
    compiler.hooks.thisCompilation.tap(name, (compilation) => {
      compilation.hooks.processAssets.tap(
        { name, stage: Compilation.PROCESS_ASSETS_STAGE_OPTIMIZE_TRANSFER },
        () => addAssets(compilation),
      );
    });
  };
}

/** Adds a finished file, with a hash of its content before the extension. Gives its name. */
export function emitHashed(compilation: Compilation, name: string, content: string): string {
  const hash = createHash('sha256').update(content).digest('hex').slice(0, 20);
  const hashed = name.replace(/\.\w+$/, `.${hash}$&`);
  compilation.emitAsset(hashed, new sources.RawSource(content), { minimized: true });
  return hashed;
}

/**
 * Chromium then compiles a script whole, off the main thread, and caches all of it. Otherwise each
 * function is compiled when it is first called, on every visit.
 */
export const compileEagerly = new BannerPlugin({
  banner: '//# allFunctionsCalledOnLoad',
  raw: true,
  test: /\.js$/,
  // After the minimizer, which drops comments, and before the content hashes.
  stage: Compilation.PROCESS_ASSETS_STAGE_OPTIMIZE_INLINE,
});

/** Writes brotli and gzip copies of every script, so that the server never compresses one. */
export const precompress = afterHashing('Precompress', (compilation) => {
  for (const { name, source } of compilation.getAssets()) {
    if (!name.endsWith('.js') && !SIGN_IN_PAGE.test(name)) continue;
    compilation.emitAsset(`${name}.br`, new sources.RawSource(brotliCompressSync(source.buffer())));
    compilation.emitAsset(`${name}.gz`, new sources.RawSource(gzipSync(source.buffer())));
  }
});

/** Writes the sign-in view as markup, which the shell shows before any of the remote's code has arrived. */
export function renderSignIn(cases: string): Plugin {
  const name = 'RenderSignIn';
  return (compiler) => {
    compiler.hooks.thisCompilation.tap(name, (compilation) => {
      compilation.hooks.processAssets.tapPromise(
        { name, stage: Compilation.PROCESS_ASSETS_STAGE_ADDITIONAL },
        async () => {
          emitHashed(compilation, 'sign-in.json', JSON.stringify(await renderAhead(cases)));
        },
      );
    });
  };
}

/** Writes `remote.json`, from which the shell builds routes and menus without running the remote. */
export function describeRemote(description: Omit<RemoteDescription, 'entry'>): Plugin {
  return afterHashing('DescribeRemote', (compilation) => {
    const find = (pattern: RegExp): string | undefined =>
      compilation.getAssets().find(({ name }) => pattern.test(name))?.name;
    const files = { entry: find(/^entry\.(\w+\.)?js$/), sign_in_page: find(SIGN_IN_PAGE) };
    const json = JSON.stringify({ ...description, ...files }, null, 2);
    compilation.emitAsset('remote.json', new sources.RawSource(json));
  });
}

/** Writes `shell.json`, against which the server checks a release. */
export function describeShell(description: ShellDescription): Plugin {
  return afterHashing('DescribeShell', (compilation) => {
    compilation.emitAsset(
      'shell.json',
      new sources.RawSource(JSON.stringify(description, null, 2)),
    );
  });
}

/** Shows each sentence as a warning of the build, which still succeeds. */
export function warnOf(warnings: string[]): Plugin {
  return afterHashing('WarnOf', (compilation) => {
    compilation.warnings.push(...warnings.map((warning) => new WebpackError(warning)));
  });
}
