import { nodeTests } from '../tooling/jest-preset.mjs';

export default { ...nodeTests, displayName: 'bench', testMatch: ['<rootDir>/**/*.test.ts'] };
