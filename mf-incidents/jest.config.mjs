import { browserTests } from '../tooling/jest-preset.mjs';

export default { ...browserTests, displayName: 'mf-incidents' };
