import { programs } from '../tooling/find-postgres.mjs';
import embedded from './jest.config.mjs';

if (!programs) {
  const missing = "PostgreSQL is not installed, so the server's tests cannot run on it.";
  if (process.env.CI) throw new Error(`${missing} Install it: apt-get install postgresql`);
  console.warn(`${missing} They run on the embedded database only.`);
}

/** These test the embedded engine, or nothing that depends on the engine. */
const EMBEDDED_RUN_ONLY = [
  'core/database/embedded/',
  'reports/audit-trail/every-route',
  'operations/demo/',
  'core/config/',
  'policy/layers/layers',
  'compatibility/openapi',
  'web/console/',
  'core/outbound/',
  'intake/shipped-logs/syslog-ng',
  'core/live/batcher',
  'core/live/hosted-pusher',
  'main.test',
  'operations/monitoring/',
  'core/mail/smtp',
  'core/secrets/key-file',
  'tenancy/members/pasted-list',
  'tenancy/members/invite-list',
].map((path) => `<rootDir>/src/${path}`);

export default {
  ...embedded,
  displayName: 'server-postgres',
  globals: { DATABASE_ENGINE: 'postgres' },
  globalSetup: '<rootDir>/src/testing/prepare-postgres.ts',
  testPathIgnorePatterns: programs ? EMBEDDED_RUN_ONLY : ['.'],
};

process.env.TEST_POSTGRES_PROGRAMS = programs ?? '';
