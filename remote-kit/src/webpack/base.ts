/** What the builds of the shell and of every remote have in common. */
import { existsSync } from 'node:fs';
import { join, parse } from 'node:path';
import { CHUNK_TIMEOUT_MS, containerName } from '@redoubt/shared-contracts/host';
import TerserPlugin from 'terser-webpack-plugin';
import type { SourceFile, TransformerFactory } from 'typescript';
import type { Configuration, WebpackPluginInstance } from 'webpack';
import { CHECKOUT, KIT_FOLDER } from '../target-shell';
import { precompress } from './asset-plugins';

export interface BuildFlags {
  /** For a dev server. */
  hot?: boolean;
  /** React Refresh, which works only in a shell that has React's development build. */
  refresh?: {
    plugin: () => WebpackPluginInstance;
    transformer: () => TransformerFactory<SourceFile>;
  };
}
export type ConfigFactory = (flags?: BuildFlags) => Configuration[];

export const FEDERATION = {
  shareStrategy: 'loaded-first',
  manifest: false,
  dts: false,
  dev: false,
} as const;
export const SMALL_RUNTIME = { disableSnapshot: true, target: 'web' } as const;

interface Build extends BuildFlags {
  name: string;
  folder: string;
  /** Where in `dist` the scripts go. */
  assets?: string;
}

/**
 * A first build is often the only one, and would only pay for writing the cache. In a remote's own
 * repository, the cache would miss an update of the kit that keeps a package's version.
 */
function diskCache(name: string, folder: string): Configuration['cache'] {
  if (process.env.CI || !CHECKOUT || !existsSync(join(folder, 'dist'))) return false;
  return {
    type: 'filesystem',
    cacheDirectory: join(CHECKOUT, '.cache/webpack', name),
    buildDependencies: { preset: [`${__dirname}/`, join(folder, 'package.json')] },
  };
}

export function baseConfig({
  name,
  folder,
  assets = '',
  hot = false,
  refresh,
}: Build): Configuration {
  const filename = `${assets}[name]${hot ? '' : '.[contenthash]'}.js`;
  return {
    name,
    context: folder,
    mode: hot ? 'development' : 'production',
    // The default for development uses eval, which the Content-Security-Policy forbids.
    devtool: hot ? 'cheap-module-source-map' : false,
    cache: hot || diskCache(name, folder),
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
          loader: require.resolve('ts-loader'),
          options: {
            transpileOnly: true,
            onlyCompileBundledFiles: true,
            allowTsInNodeModules: true,
            configFile: join(KIT_FOLDER, 'tsconfig.base.json'),
            compilerOptions: { sourceMap: hot, rootDir: parse(folder).root },
            getCustomTransformers: () => ({ before: refresh ? [refresh.transformer()] : [] }),
          },
        },
      ],
    },
    optimization: {
      minimizer: [new TerserPlugin({ minify: TerserPlugin.swcMinify, parallel: false })],
    },
    plugins: [hot ? refresh?.plugin() : precompress],
  };
}
