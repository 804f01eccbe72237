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
  // Reading a global in Jest's sandbox is slow, and schemas and queries read these all the time.
  sandboxInjectedGlobals: [
    'Array',
    'Boolean',
    'JSON',
    'Math',
    'Number',
    'Object',
    'Reflect',
    'RegExp',
    'String',
  ],
  transformIgnorePatterns: [`/node_modules/(?!(.*/node_modules/)?(${ESM_ONLY.join('|')})/)`],
};
