import { programs } from '../tooling/find-postgres.mjs';
import embedded from './jest.config.mjs';

if (!programs) {
  const missing = "PostgreSQL is not installed, so the server's tests cannot run on it.";
  if (process.env.CI) throw new Error(`${missing} Install it: apt-get install postgresql`);
  console.warn(`${missing} They run on the embedded database only.`);
}

/** These test the embedded engine, or nothing that depends on the engine. */
const EMBEDDED_RUN_ONLY = [
  'database/embedded/',
  'audit/every-route',
  'demo/',
  'config/',
  'settings/layers',
  'compatibility/openapi',
  'console/',
  'outbound/',
  'ingest/layouts',
  'ingest/reading/',
  'ingest/sources/',
  'ingest/syslog-ng',
  'live/batcher',
  'live/hosted-pusher',
  'main.test',
  'monitoring/',
  'mail/smtp',
  'secrets/key-file',
  'members/pasted-list',
  'members/invite-list',
].map((path) => `<rootDir>/src/${path}`);

export default {
  ...embedded,
  displayName: 'server-postgres',
  globals: { DATABASE_ENGINE: 'postgres' },
  globalSetup: '<rootDir>/src/testing/prepare-postgres.ts',
  testPathIgnorePatterns: programs ? EMBEDDED_RUN_ONLY : ['.'],
};

process.env.TEST_POSTGRES_PROGRAMS = programs ?? '';
