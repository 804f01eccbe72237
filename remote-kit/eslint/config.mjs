// @ts-check
/** ESLint's configuration for a remote in its own repository. */
import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import ts from 'typescript-eslint';
import { THROUGH_THE_KIT, TYPES_ONLY, UNTYPED_CALL } from './restrictions.mjs';

const ONLY_THE_LIBRARIES = {
  regex: '^(@redoubt/(?!shared-(contracts|ui|screens)(/|$))|(@[^/]+/)?mf-)',
  message:
    'A remote imports neither the shell nor another remote. Add to their screens with a slot.',
};

export default ts.config(
  { ignores: ['dist', 'coverage'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['**/*.test.{ts,tsx}', '**/testing/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      'no-restricted-syntax': ['error', UNTYPED_CALL],
      '@typescript-eslint/no-restricted-imports': [
        'error',
        { patterns: [ONLY_THE_LIBRARIES, THROUGH_THE_KIT, TYPES_ONLY] },
      ],
    },
  },
);
