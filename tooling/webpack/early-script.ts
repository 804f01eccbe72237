import { join } from 'node:path';
import HtmlPlugin from 'html-webpack-plugin';
import { Compilation, sources, type Compiler } from 'webpack';
import { bundle, contentHash, renderAhead } from '../../remote-kit/src/webpack/render-ahead';

const NAME = 'EarlyScript';

/**
 * Makes the page run the shell's small first script, and only preload the main one, which the first
 * then starts. It is bundled apart, since each of webpack's entries gets the federation runtime.
 */
export function earlyScript(folder: string, define: Record<string, string>): (compiler: Compiler) => void {
  async function build(): Promise<string> {
    const frame = await renderAhead(join(folder, 'src/ahead/frame.tsx'), define);
    return bundle({
      entryPoints: [join(folder, 'src/early.ts')],
      minify: true,
      target: 'es2023',
      define: { SIGN_IN_FRAME: JSON.stringify(frame) },
    });
  }

  return (compiler) => {
    compiler.hooks.thisCompilation.tap(NAME, (compilation) => {
      let file = '';
      compilation.hooks.processAssets.tapPromise(
        { name: NAME, stage: Compilation.PROCESS_ASSETS_STAGE_ADDITIONAL },
        async () => {
          const script = await build();
          file = `assets/early.${contentHash(script)}.js`;
          compilation.emitAsset(file, new sources.RawSource(script), { minimized: true });
        },
      );
      HtmlPlugin.getCompilationHooks(compilation).alterAssetTags.tap(NAME, (page) => {
        const tag = HtmlPlugin.createHtmlTagObject;
        page.assetTags.scripts = [
          tag('script', { defer: true, src: `/${file}` }),
          ...page.assetTags.scripts.map(({ attributes }) =>
            tag('link', { rel: 'preload', as: 'script', href: String(attributes.src) }),
          ),
        ];
        return page;
      });
    });
  };
}
