// @ts-check
/** What each package may import. */
import { readdirSync } from 'node:fs';
import { ORDER } from './order.mjs';
import { TESTS } from './tests.mjs';

const remotes = readdirSync(new URL('../..', import.meta.url)).filter((folder) =>
  folder.startsWith('mf-'),
);
const withScreens = ['mf-alerts', 'mf-agents', 'mf-incidents', 'mf-logs', 'mf-wiper'];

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
      '^(zod|@redoubt/shared-contracts/(?!(alert-labels|audit-labels|bus|colour|copy-codes|damage-gaps|host|limits|live|protection-names|recovery-codes|remote-fit|source-names)$).*)$',
    allowTypeImports: true,
    message: 'The console takes only the types of schemas, which keeps zod out of its bundles.',
  };
  const throughTheKit = {
    regex: '^(@fluentui/react-components|react-router(-dom)?)$',
    message: 'Take it from @redoubt/shared-ui, which the shell supplies once for the whole page.',
  };
  const throughItsEntry = {
    regex: `^(\\.\\./)+(${ORDER['shared-screens/src']?.join('|')})/`,
    message: 'Import another feature library through its entry.',
  };
  if (folder === 'detection') return [{ regex: '^node:', message: 'Detection does no I/O.' }];
  if (folder === 'shell' || folder === 'shared-ui') return [typesOnly];
  if (folder === 'shared-screens') return [typesOnly, throughTheKit, throughItsEntry];
  if (remotes.includes(folder)) return [typesOnly, throughTheKit];
  return [];
}

export const packageBoundaries = Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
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
