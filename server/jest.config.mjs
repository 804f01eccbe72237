import { programs } from '../tooling/find-postgres.mjs';
import { nodeTests } from '../tooling/jest-preset.mjs';

/** These take long, so they run on one engine: the quicker, where it is installed. */
const LONG = [
  '<rootDir>/src/identity/access/who-may',
  '<rootDir>/src/triage/alerts/volume',
  '<rootDir>/src/operations/backup/',
  '<rootDir>/src/operations/apply-command/apply',
  '<rootDir>/src/tenancy/footprint/leavers',
  '<rootDir>/src/identity/sso/exchange',
  '<rootDir>/src/identity/accounts/across-processes',
];

export default {
  ...nodeTests,
  displayName: 'server',
  globals: { DATABASE_ENGINE: 'embedded' },
  globalSetup: '<rootDir>/src/testing/prepare-embedded.ts',
  globalTeardown: '<rootDir>/src/testing/clean-up.ts',
  testPathIgnorePatterns: ['postgres\\.test\\.ts$', ...(programs ? LONG : [])],
};
