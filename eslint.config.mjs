// @ts-check
import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import ts from 'typescript-eslint';

const TESTS = [
  '**/*.test.{ts,tsx}',
  '**/testing/**',
  'e2e/**',
  'cypress/**',
  '{cypress,playwright}.config.ts',
  '**/jsdom-setup.ts',
];
const CONSOLE = ['shared-ui', 'shared-screens', 'shell', 'mf-*'];

const remotes = readdirSync(import.meta.dirname).filter((folder) => folder.startsWith('mf-'));
const withScreens = ['mf-alerts', 'mf-agents', 'mf-logs', 'mf-wiper'];

/**
 * Which of our packages each package may import.
 * @type {Record<string, string[]>}
 */
const MAY_IMPORT = {
  'shared-contracts': [],
  'shared-ui': ['shared-contracts'],
  'shared-screens': ['shared-contracts', 'shared-ui'],
  shell: ['shared-contracts', 'shared-ui'],
  detection: ['shared-contracts'],
  server: ['shared-contracts', 'detection'],
  agent: ['shared-contracts', 'detection'],
  ...Object.fromEntries(
    remotes.map((remote) => [
      remote,
      [
        'shared-contracts',
        'shared-ui',
        ...(withScreens.includes(remote) ? ['shared-screens'] : []),
      ],
    ]),
  ),
};

/** @param {string} folder */
function furtherLimits(folder) {
  const typesOnly = {
    regex:
      '^(zod|@redoubt/shared-contracts/(?!(alert-labels|audit-labels|bus|colour|damage-gaps|host|limits|live|protection-names|remote-fit|source-names)$).*)$',
    allowTypeImports: true,
    message: 'The console takes only the types of schemas, which keeps zod out of its bundles.',
  };
  const throughTheKit = {
    regex: '^(@fluentui/react-components|react-router(-dom)?)$',
    message: 'Take it from @redoubt/shared-ui, which the shell supplies once for the whole page.',
  };
  if (folder === 'detection') return [{ regex: '^node:', message: 'Detection does no I/O.' }];
  if (folder === 'shell' || folder === 'shared-ui') return [typesOnly];
  if (folder === 'shared-screens' || remotes.includes(folder)) return [typesOnly, throughTheKit];
  return [];
}

const boundaries = Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
  files: [`${folder}/src/**`],
  ignores: TESTS,
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^@redoubt/(?!(${allowed.join('|')})(/|$))`,
            message: `Of our packages, ${folder} may import: ${allowed.join(', ') || 'none'}.`,
          },
          {
            regex: `^(\\.\\./)+(${Object.keys(MAY_IMPORT).join('|')})/src/`,
            message: 'Import another package by its name.',
          },
          ...furtherLimits(folder),
        ],
      },
    ],
  },
}));

export default ts.config(
  { ignores: ['**/dist', '.cache', '.nx', '.redoubt', 'redoubt-data', 'test-results', 'coverage'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [ts.configs.recommendedTypeCheckedOnly],
    languageOptions: {
      parserOptions: {
        project: [
          './tsconfig.node.json',
          './tsconfig.console.json',
          './shell/service-worker/tsconfig.json',
        ],
        tsconfigRootDir: import.meta.dirname,
      },
    },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // Fastify's handlers and plugins are async by signature.
      '@typescript-eslint/require-await': 'off',
    },
  },
  {
    files: CONSOLE.map((folder) => `${folder}/src/**`),
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  boundaries,
);
