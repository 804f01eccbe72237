/** The third-party packages of the kit. They come from the developer's registry, at the versions installed here. */
import { join } from 'node:path';
import { readManifest, ROOT } from '../workspaces';

/** What a remote's code, tests and scripts use, and the kit's libraries too. Its repository lists them. */
export const LISTED_BY_REMOTES = [
  '@fluentui/react-components',
  '@fluentui/react-icons',
  '@griffel/react',
  '@reduxjs/toolkit',
  '@testing-library/dom',
  '@testing-library/jest-dom',
  '@testing-library/react',
  '@testing-library/user-event',
  '@types/react',
  '@types/react-dom',
  'eslint',
  'jest',
  'react',
  'react-dom',
  'react-redux',
  'react-router-dom',
  'redux-saga',
  'styled-components',
  'typed-redux-saga',
  'typescript',
];

/** What each package of the kit needs for itself alone. */
export const OWN_DEPENDENCIES: Record<string, string[]> = {
  'shared-contracts': ['compare-versions', 'zod'],
  'shared-ui': [],
  'shared-screens': ['uplot'],
  'remote-kit': [
    '@eslint/js',
    '@module-federation/enhanced',
    '@swc/core',
    '@swc/jest',
    'commander',
    'esbuild',
    'eslint-plugin-react-hooks',
    'jest-environment-jsdom',
    'terser-webpack-plugin',
    'ts-loader',
    'tsx',
    'typescript-eslint',
    'webpack',
    'webpack-dev-server',
  ],
};

export function pinned(names: string[]): Record<string, string> {
  return Object.fromEntries(
    names.map((name) => [name, readManifest(join(ROOT, 'node_modules', name)).version]),
  );
}
