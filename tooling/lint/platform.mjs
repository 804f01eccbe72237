// @ts-check
/** Keeps all that is particular to an operating system in the agent's `platform/linux` and `platform/windows`. */
import { TESTS } from './tests.mjs';

const message =
  'This differs between systems. Put it behind Platform, in platform/linux or platform/windows.';
const ELSEWHERE = {
  files: ['agent/src/**'],
  ignores: [...TESTS, 'agent/src/platform/{linux,windows}/**'],
};

const SYSTEM_TEXT = String.raw`/^\u002F(proc|sys|dev|etc|var|usr|bin)\b|^SIG[A-Z]+$|\b(nft|systemctl|fanotify|inotify)\b/`;
const systemText = [`Literal[value=${SYSTEM_TEXT}]`, `TemplateElement[value.raw=${SYSTEM_TEXT}]`];

/** @param {string[]} selectors */
function forbidding(selectors) {
  return ['error', ...selectors.map((selector) => ({ selector, message }))];
}

export const platformBoundary = [
  {
    ...ELSEWHERE,
    rules: {
      'no-restricted-properties': [
        'error',
        ...['kill', 'getuid', 'platform'].map((property) => ({
          object: 'process',
          property,
          message,
        })),
      ],
      'no-restricted-syntax': forbidding([...systemText, `Literal[value='/']`]),
    },
  },
  {
    ...ELSEWHERE,
    // It chooses the implementation.
    ignores: [...ELSEWHERE.ignores, 'agent/src/main.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: '^(koffi|detect-libc|node:child_process)$|(^|/)(linux|windows)(/|$)',
              message,
            },
          ],
        },
      ],
    },
  },
  // There, a slash is part of a URL.
  {
    files: ['agent/src/server/**'],
    ignores: TESTS,
    rules: { 'no-restricted-syntax': forbidding(systemText) },
  },
];
