import { programs } from '../tooling/find-postgres.mjs';
import { nodeTests } from '../tooling/jest-preset.mjs';

/**
 * These run on one engine: the quicker, where it is installed. They take long and repeat statements
 * that other suites run on both, or they test nothing that depends on the engine.
 */
const ONE_ENGINE = [
  'identity/access/who-may',
  'identity/accounts/across-processes',
  'identity/sso/exchange',
  'intake/shipped-logs/entries',
  'intake/shipped-logs/layouts',
  'intake/shipped-logs/reading/',
  'intake/shipped-logs/sources/',
  'operations/apply-command/apply',
  'operations/backup/',
  'operations/kit-command/',
  'operations/remote-command/',
  'tenancy/footprint/leavers',
  'triage/alerts/volume',
  'triage/damage/model',
  'triage/incidents/joining/joining',
  'triage/notifications/formats/',
].map((path) => `<rootDir>/src/${path}`);

export default {
  ...nodeTests,
  displayName: 'server',
  globals: { DATABASE_ENGINE: 'embedded' },
  globalSetup: '<rootDir>/src/testing/prepare-embedded.ts',
  globalTeardown: '<rootDir>/src/testing/clean-up.ts',
  testPathIgnorePatterns: ['postgres\\.test\\.ts$', ...(programs ? ONE_ENGINE : [])],
};
