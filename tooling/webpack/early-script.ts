import { join } from 'node:path';
import HtmlPlugin from 'html-webpack-plugin';
import { Compilation, type Compiler } from 'webpack';
import { emitHashed } from '../../remote-kit/src/webpack/asset-plugins';
import { bundle, renderAhead } from '../../remote-kit/src/webpack/render-ahead';

const NAME = 'EarlyScript';

/**
 * Makes the page run the shell's small first script, and only preload the main one, which the first
 * then starts. It is bundled apart, since each of webpack's entries gets the federation runtime.
 */
export function earlyScript(
  folder: string,
  define: Record<string, string>,
): (compiler: Compiler) => void {
  return (compiler) => {
    compiler.hooks.thisCompilation.tap(NAME, (compilation) => {
      let file = '';
      compilation.hooks.processAssets.tapPromise(
        { name: NAME, stage: Compilation.PROCESS_ASSETS_STAGE_ADDITIONAL },
        async () => {
          const frame = await renderAhead(join(folder, 'src/ahead/frame.tsx'), define);
          const frameFile = emitHashed(compilation, 'assets/sign-in.json', JSON.stringify(frame));
          const script = await bundle({
            entryPoints: [join(folder, 'src/early.ts')],
            minify: true,
            target: 'es2023',
            define: { SIGN_IN_FRAME: JSON.stringify(`/${frameFile}`) },
          });
          file = emitHashed(compilation, 'assets/early.js', script);
        },
      );
      HtmlPlugin.getCompilationHooks(compilation).alterAssetTags.tap(NAME, (page) => {
        page.assetTags.scripts = [
          HtmlPlugin.createHtmlTagObject('script', { defer: true, src: `/${file}` }),
          ...page.assetTags.scripts.map(({ attributes }) =>
            HtmlPlugin.createHtmlTagObject('link', {
              rel: 'preload',
              as: 'script',
              href: String(attributes.src),
            }),
          ),
        ];
        return page;
      });
    });
  };
}
