/** The webpack preset of every remote. Its own `webpack.config.ts` only gives its outline. */
import { join } from 'node:path';
import { ModuleFederationPlugin } from '@module-federation/enhanced/webpack';
import { containerName } from '@redoubt/shared-contracts/host';
import type { RemoteOutline } from '@redoubt/shared-contracts/remote';
import { findWarnings } from '@redoubt/shared-contracts/remote-fit';
import { KIT_FOLDER, targetShell } from '../target-shell';
import { describeRemote, renderSignIn, warnOf } from './asset-plugins';
import { baseConfig, FEDERATION, SMALL_RUNTIME, type ConfigFactory } from './base';
import { descriptionOf } from './description';
import { retryChunks } from './retry-chunks';
import { consumedFromShell } from '../shared-modules';

interface RemoteOptions {
  /** For the remote that has `/login`: the module whose `cases` the build renders ahead. */
  signInCases?: string;
}

/**
 * Webpack sizes an icon's module with all its unused variants, and so would give a few hundred bytes
 * a request of their own.
 */
const SPLIT_CHUNKS = {
  cacheGroups: {
    default: {
      test: /^(?!.*[\\/]react-icons[\\/])/,
      minChunks: 2,
      priority: -20,
      reuseExistingChunk: true,
    },
    defaultVendors: {
      test: /^(?!.*[\\/]react-icons[\\/]).*[\\/]node_modules[\\/]/,
      priority: -10,
      reuseExistingChunk: true,
    },
  },
};

export function remote(
  folder: string,
  outline: RemoteOutline,
  { signInCases }: RemoteOptions = {},
): ConfigFactory {
  return ({ hot = false, refresh } = {}) => {
    const shell = targetShell();
    const description = descriptionOf(folder, outline, shell);
    const { name } = description;
    const config = baseConfig({ name, folder, hot, refresh });
    const isWrapped = hot && !refresh;
    const federation = new ModuleFederationPlugin({
      ...FEDERATION,
      name: containerName(name),
      filename: hot ? 'entry.js' : 'entry.[contenthash].js',
      exposes: { './remote': isWrapped ? join(KIT_FOLDER, 'src/hot/entry.js') : './src/remote' },
      shared: consumedFromShell,
      experiments: { externalRuntime: true, optimization: SMALL_RUNTIME },
    });
    return [
      {
        ...config,
        entry: {},
        resolve: {
          ...config.resolve,
          alias: { 'redoubt-hot-remote$': join(folder, 'src/remote') },
        },
        output: {
          ...config.output,
          publicPath: hot ? `/remotes/${name}/` : 'auto',
          // A changed outline changes the build's hash, on which an open page reloads.
          ...(hot && { hashSalt: JSON.stringify(description) }),
        },
        optimization: { ...config.optimization, splitChunks: SPLIT_CHUNKS },
        plugins: [
          ...(config.plugins ?? []),
          federation,
          retryChunks,
          !hot && signInCases !== undefined && renderSignIn(join(folder, signInCases)),
          describeRemote(description),
          warnOf(findWarnings(description, shell)),
        ],
      },
    ];
  };
}
