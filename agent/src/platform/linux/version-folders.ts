import fs from 'node:fs';
import { join } from 'node:path';
import type { VersionFolders } from '../version-folders';
import { tools } from './tools';

export const SUPERVISOR_PART = 'agent/supervise.sh';

/** A pointer is a symbolic link. */
export const versions: VersionFolders = {
  nodePart: 'node/node',
  readPointer: (path) => fs.readlinkSync(path),
  makePointer: (path, folder) => fs.symlinkSync(folder, path),
  movePointer: (from, to) => fs.renameSync(from, to),

  sync(path) {
    const descriptor = fs.openSync(path, 'r');
    try {
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  },

  async unpack(archive, folder, failed, limits) {
    await tools.run(['tar', '-xzof', archive, '-C', folder], failed, limits);
  },

  async checkSupervisor(folder, failed, limits) {
    await tools.run(['sh', '-n', join(folder, SUPERVISOR_PART)], failed, limits);
  },
};
