// @ts-check

/** @type {import('jest').Config} */
export default {
  // The server has two configurations, one for each database engine.
  projects: ['<rootDir>/*/jest.config.mjs', '<rootDir>/*/jest.*.config.mjs'],
  testTimeout: 60_000,
  maxWorkers: 2,
};
