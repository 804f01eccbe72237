import { programs } from '../tooling/find-postgres.mjs';
import { nodeTests } from '../tooling/jest-preset.mjs';

/** These take long, so they run on one engine: the quicker, where it is installed. */
const LONG = [
  '<rootDir>/src/access/who-may',
  '<rootDir>/src/alerts/volume',
  '<rootDir>/src/backup/',
  '<rootDir>/src/footprint/leavers',
  '<rootDir>/src/sso/exchange',
  '<rootDir>/src/accounts/across-processes',
];

export default {
  ...nodeTests,
  displayName: 'server',
  globals: { DATABASE_ENGINE: 'embedded' },
  globalSetup: '<rootDir>/src/testing/prepare-embedded.ts',
  globalTeardown: '<rootDir>/src/testing/clean-up.ts',
  testPathIgnorePatterns: ['postgres\\.test\\.ts$', ...(programs ? LONG : [])],
};
