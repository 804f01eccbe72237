import { browserTests } from '@redoubt/remote-kit/jest';

export default { ...browserTests, displayName: 'mf-agents' };
