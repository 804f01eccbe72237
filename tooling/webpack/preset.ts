/** The one webpack preset. A package's own `webpack.config.ts` only says which kind it is. */
import { basename, join } from 'node:path';
import { ModuleFederationPlugin } from '@module-federation/enhanced/webpack';
import ReactRefreshPlugin from '@pmmmwh/react-refresh-webpack-plugin';
import { CHUNK_TIMEOUT_MS, containerName } from '@redoubt/shared-contracts/host';
import {
  remoteDescription,
  type RemoteOutline,
  type ShellDescription,
} from '@redoubt/shared-contracts/remote';
import { findIncompatibility } from '@redoubt/shared-contracts/remote-fit';
import { SLOT_NAMES } from '@redoubt/shared-contracts/slots';
import HtmlPlugin from 'html-webpack-plugin';
import refreshTransformer from 'react-refresh-typescript';
import TerserPlugin from 'terser-webpack-plugin';
import { DefinePlugin, type Configuration } from 'webpack';
import { readManifest, ROOT } from '../workspaces';
import { describeRemote, describeShell, precompress } from './asset-plugins';
import { retryChunks } from './retry-chunks';
import {
  consumedFromShell,
  providedByShell,
  providedVersions,
  rangesNeededBy,
} from './shared-modules';

/** What `webpack --env` passes. */
export interface BuildFlags {
  hot?: boolean;
}
export type ConfigFactory = (flags?: BuildFlags) => Configuration[];

const FEDERATION = {
  shareStrategy: 'loaded-first',
  manifest: false,
  dts: false,
  dev: false,
} as const;
const SMALL_RUNTIME = { disableSnapshot: true, target: 'web' } as const;

/**
 * The layout and the workbench are needed together, and their libraries compress better as one
 * file. pusher-js stays apart, since no screen waits for it.
 */
const LIBRARIES = {
  name: 'libraries',
  chunks: 'async',
  test: /[\\/]node_modules[\\/](?!pusher-js)/,
} as const;

function localShellDescription(): ShellDescription {
  return {
    contract: readManifest(join(ROOT, 'shared-contracts')).version,
    shared: providedVersions(),
    slots: [...SLOT_NAMES],
  };
}

function base(folder: string, hot: boolean, assets: string): Configuration {
  const name = basename(folder);
  const filename = `${assets}[name]${hot ? '' : '.[contenthash]'}.js`;
  return {
    name,
    context: folder,
    mode: hot ? 'development' : 'production',
    // The default for development uses eval, which the Content-Security-Policy forbids.
    devtool: hot ? 'cheap-module-source-map' : false,
    // A run of CI builds once, and would only pay for writing the cache.
    cache:
      hot ||
      (!process.env.CI && {
        type: 'filesystem',
        cacheDirectory: join(ROOT, '.cache/webpack', name),
        buildDependencies: { preset: [`${__dirname}/`, join(folder, 'package.json')] },
      }),
    stats: 'errors-warnings',
    performance: false,
    output: {
      path: join(folder, 'dist'),
      filename,
      chunkFilename: filename,
      uniqueName: containerName(name),
      chunkLoadTimeout: CHUNK_TIMEOUT_MS,
      clean: { keep: /service-worker/ },
    },
    resolve: { extensions: ['.tsx', '.ts', '.js'] },
    module: {
      rules: [
        {
          test: /\.tsx?$/,
          loader: 'ts-loader',
          options: {
            transpileOnly: true,
            onlyCompileBundledFiles: true,
            configFile: join(ROOT, 'tsconfig.base.json'),
            compilerOptions: { sourceMap: hot, rootDir: ROOT },
            getCustomTransformers: () => ({ before: hot ? [refreshTransformer()] : [] }),
          },
        },
      ],
    },
    optimization: {
      minimizer: [new TerserPlugin({ minify: TerserPlugin.swcMinify, parallel: false })],
    },
    plugins: [hot ? new ReactRefreshPlugin({ overlay: false }) : precompress],
  };
}

export function remote(folder: string, outline: RemoteOutline): ConfigFactory {
  return ({ hot = false } = {}) => {
    const config = base(folder, hot, '');
    const manifest = readManifest(folder);
    const description = remoteDescription.omit({ entry: true }).parse({
      ...outline,
      name: basename(folder),
      version: manifest.version,
      contract: manifest.dependencies?.['@redoubt/shared-contracts'],
      shared: rangesNeededBy(manifest),
    });
    const incompatibility = findIncompatibility(
      { ...description, entry: '' },
      localShellDescription(),
      [],
    );
    if (incompatibility)
      throw new Error(`${description.name} does not fit the shell. ${incompatibility}`);
    const federation = new ModuleFederationPlugin({
      ...FEDERATION,
      name: containerName(description.name),
      filename: hot ? 'entry.js' : 'entry.[contenthash].js',
      exposes: { './remote': './src/remote' },
      shared: consumedFromShell,
      experiments: { externalRuntime: true, optimization: SMALL_RUNTIME },
    });
    return [
      {
        ...config,
        entry: {},
        output: { ...config.output, publicPath: hot ? `/remotes/${description.name}/` : 'auto' },
        plugins: [...(config.plugins ?? []), federation, retryChunks, describeRemote(description)],
      },
    ];
  };
}

export function shell(folder: string): ConfigFactory {
  return ({ hot = false } = {}) => {
    const config = base(folder, hot, 'assets/');
    const description = localShellDescription();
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
        new DefinePlugin({
          CONSOLE_VERSION: JSON.stringify(readManifest(ROOT).version),
          SHELL: JSON.stringify(description),
        }),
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
