// @ts-check
import { baseTests } from '@redoubt/remote-kit/jest';

// For a remote that was written in a checkout before there was a kit.
export { browserTests } from '@redoubt/remote-kit/jest';

/** Jest runs CommonJS, and these packages ship only as ES modules. */
const ESM_ONLY = [
  'cookie',
  'content-disposition',
  'jose',
  'marked',
  'oauth4webapi',
  'openid-client',
  'p-limit',
  'yocto-queue',
];

/** @type {import('jest').Config} */
export const nodeTests = {
  ...baseTests,
  transformIgnorePatterns: [`/node_modules/(?!(.*/node_modules/)?(${ESM_ONLY.join('|')})/)`],
};
