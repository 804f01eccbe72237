// @ts-check
/** What each package may import. */
import { readdirSync } from 'node:fs';
import { THROUGH_THE_KIT, TYPES_ONLY } from '../../remote-kit/eslint/restrictions.mjs';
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
  'remote-kit': ['shared-contracts', 'shared-ui'],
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
  const throughItsEntry = {
    regex: `^(\\.\\./)+(${ORDER['shared-screens/src']?.join('|')})/`,
    message: 'Import another feature library through its entry.',
  };
  if (folder === 'detection') return [{ regex: '^node:', message: 'Detection does no I/O.' }];
  if (folder === 'shell' || folder === 'shared-ui') return [TYPES_ONLY];
  if (folder === 'shared-screens') return [TYPES_ONLY, THROUGH_THE_KIT, throughItsEntry];
  if (remotes.includes(folder)) return [TYPES_ONLY, THROUGH_THE_KIT];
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
