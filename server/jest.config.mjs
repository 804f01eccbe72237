import { nodeTests } from '../tooling/jest-preset.mjs';

export default {
  ...nodeTests,
  displayName: 'server',
  globals: { DATABASE_ENGINE: 'embedded' },
  globalSetup: '<rootDir>/src/testing/prepare-embedded.ts',
  globalTeardown: '<rootDir>/src/testing/clean-up.ts',
  testPathIgnorePatterns: ['postgres\\.test\\.ts$'],
};
