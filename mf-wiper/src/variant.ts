import type { VariantSettings } from '@redoubt/shared-screens/data';

export const WIPER: VariantSettings = {
  name: 'wiper',
  label: 'Wiper',
  prefix: '/wiper',
  kind: (kind) => `wiper_${kind}`,
};
