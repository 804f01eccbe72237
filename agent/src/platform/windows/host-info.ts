import os from 'node:os';
import { join } from 'node:path';
import type { HostInfo } from '../host-info';
import { trustedAuthorities } from './authorities';
import { readText } from './machine-registry';
import { SYSTEM_ROOT } from './native';

export const host: HostInfo = {
  platform: process.platform,
  userId: undefined,
  programFolders: ['System32', 'System32\\WindowsPowerShell\\v1.0'].map((folder) =>
    join(SYSTEM_ROOT, folder),
  ),
  systemName: () => `${os.version()} (${os.release()})`,
  // Sysprep gives each copy of an image a new one.
  machineId: () => readText('SOFTWARE\\Microsoft\\Cryptography', 'MachineGuid') ?? '',
  trustedAuthorities,
  limits: () => ({}),
};
