// @ts-check

/** @type {import('jest').Config} */
export default {
  // The server has two configurations, one for each database engine.
  projects: ['<rootDir>/*/jest.config.mjs', '<rootDir>/*/jest.*.config.mjs'],
  reporters: ['default', '<rootDir>/tooling/skips/jest-reporter.mjs'],
  // Only a guard against hanging. A test that needs over 30 s on an idle machine asks for 900_000.
  testTimeout: 180_000,
  // One more than the cores of CI, since server tests often wait for a disk, a timer or a child.
  maxWorkers: 3,
  // A worker keeps some of each suite's memory, and would come near Node's limit of 4 GB.
  workerIdleMemoryLimit: '2GB',
};
