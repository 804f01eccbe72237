import { browserTests } from '@redoubt/remote-kit/jest';

export default { ...browserTests, testTimeout: 60_000 };
