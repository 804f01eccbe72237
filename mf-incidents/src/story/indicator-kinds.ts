import type { Indicator } from '@redoubt/shared-contracts/incidents';

export const INDICATOR_KINDS: Record<Indicator['kind'], string> = {
  account: 'Account',
  hash: 'SHA-256',
  path: 'Path',
  address: 'Address',
};
