import { browserTests } from './jest/preset.mjs';

export default { ...browserTests, displayName: 'remote-kit' };
