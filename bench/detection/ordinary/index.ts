import { ARCHIVES } from './archives';
import { DATABASES } from './databases';
import { HOUSEKEEPING } from './housekeeping';
import { MAIL } from './mail';
import { MEDIA } from './media';
import { OFFICE } from './office';
import { PACKAGES } from './packages';
import { SYNC } from './sync';
import { VAULTS } from './vaults';
import { VERSION_CONTROL } from './version-control';
import type { Ordinary } from './workload';

export { codeProject } from './packages';
export type { Ordinary };

export const ORDINARY: Ordinary[] = [
  ...ARCHIVES,
  ...DATABASES,
  ...HOUSEKEEPING,
  ...MAIL,
  ...MEDIA,
  ...OFFICE,
  ...PACKAGES,
  ...SYNC,
  ...VAULTS,
  ...VERSION_CONTROL,
];
