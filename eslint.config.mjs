// @ts-check
import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import ts from 'typescript-eslint';
import { UNTYPED_CALL } from './remote-kit/eslint/restrictions.mjs';
import { folderOrder } from './tooling/lint/folder-order.mjs';
import { ORDER } from './tooling/lint/order.mjs';
import { packageBoundaries } from './tooling/lint/packages.mjs';
import { platformBoundary } from './tooling/lint/platform.mjs';
import { TESTS } from './tooling/lint/tests.mjs';

const CONSOLE = ['shared-ui', 'shared-screens', 'shell', 'mf-*'];

const VARIANT_NAME = {
  selector:
    ':matches(Literal[value=/wiper|ransomware/i], TemplateElement[value.raw=/wiper|ransomware/i], JSXText[value=/wiper|ransomware/i])',
  message: 'A feature library names no variant. Let the remote supply it.',
};

export default ts.config(
  {
    ignores: [
      '**/dist',
      'compatibility',
      'remote-kit/template',
      '.cache',
      '.nx',
      '.redoubt',
      'redoubt-data',
      'test-results',
      'coverage',
    ],
  },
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
  {
    files: CONSOLE.map((folder) => `${folder}/src/**`),
    ignores: [...TESTS, 'shared-ui/**', 'shell/src/host/**'],
    rules: {
      // The old names and the old way to fetch are kept for published remotes only.
      '@typescript-eslint/no-deprecated': 'error',
      'no-restricted-syntax': ['error', UNTYPED_CALL],
    },
  },
  {
    files: ['shared-screens/src/**'],
    ignores: TESTS,
    rules: { 'no-restricted-syntax': ['error', UNTYPED_CALL, VARIANT_NAME] },
  },
  packageBoundaries,
  platformBoundary,
  {
    files: ['*/src/**'],
    ignores: TESTS,
    plugins: { layout: { rules: { 'folder-order': folderOrder } } },
    rules: { 'layout/folder-order': ['error', ORDER] },
  },
);
