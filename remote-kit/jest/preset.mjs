// @ts-check
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { FLUENT_BUNDLE } from './bundle-fluent.mjs';

/** @type {import('jest').Config} */
export const baseTests = {
  testEnvironment: 'node',
  testMatch: ['<rootDir>/src/**/*.test.{ts,tsx}'],
  transform: {
    '\\.(m?js|tsx?)$': [
      createRequire(import.meta.url).resolve('@swc/jest'),
      {
        jsc: {
          target: 'es2022',
          parser: { syntax: 'typescript', tsx: true },
          transform: { react: { runtime: 'automatic' } },
        },
      },
    ],
  },
  // The kit's packages are installed as TypeScript.
  transformIgnorePatterns: ['/node_modules/(?!@redoubt/)'],
  // Reading a global in Jest's sandbox is so slow that drawing one QR code would take seconds.
  sandboxInjectedGlobals: ['Math'],
  modulePathIgnorePatterns: ['<rootDir>/dist/'],
};

/** @type {import('jest').Config} */
export const browserTests = {
  ...baseTests,
  testEnvironment: 'jsdom',
  globalSetup: fileURLToPath(new URL('bundle-fluent.mjs', import.meta.url)),
  moduleNameMapper: { '^@fluentui/react-components$': FLUENT_BUNDLE },
  setupFilesAfterEnv: [fileURLToPath(new URL('jsdom-setup.ts', import.meta.url))],
};
