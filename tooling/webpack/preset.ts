/** The shell's build. It has the same base as the remotes', whose preset is in the kit. */
import { join } from 'node:path';
import { ModuleFederationPlugin } from '@module-federation/enhanced/webpack';
import HtmlPlugin from 'html-webpack-plugin';
import { DefinePlugin, type Configuration } from 'webpack';
import { targetShell } from '../../remote-kit/src/target-shell';
import { compileEagerly, describeShell } from '../../remote-kit/src/webpack/asset-plugins';
import {
  baseConfig,
  FEDERATION,
  SMALL_RUNTIME,
  type ConfigFactory,
} from '../../remote-kit/src/webpack/base';
import { providedByShell } from '../../remote-kit/src/shared-modules';
import { readManifest, ROOT } from '../workspaces';
import { earlyScript } from './early-script';

// For a remote that was written in a checkout before there was a kit.
export { remote } from '@redoubt/remote-kit/webpack';

/**
 * The layout and the workbench are needed together, and their libraries compress better as one
 * file. pusher-js stays apart, since no screen waits for it.
 */
const LIBRARIES = {
  name: 'libraries',
  chunks: 'async',
  test: /[\\/]node_modules[\\/](?!pusher-js)/,
} as const;

export function shell(folder: string): ConfigFactory {
  return ({ hot = false, refresh } = {}) => {
    const config = baseConfig({ name: 'shell', folder, assets: 'assets/', hot, refresh });
    const description = targetShell();
    const constants = {
      CONSOLE_VERSION: JSON.stringify(readManifest(ROOT).version),
      SHELL: JSON.stringify(description),
    };
    const page: Configuration = {
      ...config,
      entry: { main: [...(hot ? [join(__dirname, 'refresh-hook.js')] : []), './src/main'] },
      output: { ...config.output, publicPath: '/' },
      optimization: {
        ...config.optimization,
        splitChunks: { cacheGroups: { libraries: LIBRARIES } },
      },
      plugins: [
        ...(config.plugins ?? []),
        new ModuleFederationPlugin({
          ...FEDERATION,
          name: 'shell',
          shared: providedByShell,
          experiments: { provideExternalRuntime: true, optimization: SMALL_RUNTIME },
        }),
        new HtmlPlugin({ template: 'src/index.html' }),
        new DefinePlugin(constants),
        !hot && compileEagerly,
        !hot && earlyScript(folder, constants),
        describeShell(description),
      ],
    };
    const serviceWorker: Configuration = {
      ...config,
      name: 'service-worker',
      target: 'webworker',
      entry: './service-worker/main',
      output: { path: config.output?.path, filename: 'service-worker.js' },
      plugins: [],
    };
    return hot ? [page] : [page, serviceWorker];
  };
}
