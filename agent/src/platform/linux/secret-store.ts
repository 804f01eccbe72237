import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../../failure';
import { realPath } from '../../paths';
import { UNFINISHED_SUFFIX, type SecretStore } from '../secret-store';

const FOLDER_MODE = 0o700;
const FILE_MODE = 0o600;

/** Plain files, kept private by their modes. */
export const secrets: SecretStore = {
  systemFolder: process.getuid?.() === 0 ? '/var/lib/redoubt-agent' : undefined,
  sharesStatusWithHome: true,

  makeFolder(path) {
    const firstMade = fs.mkdirSync(path, { recursive: true, mode: FOLDER_MODE });
    if (firstMade === undefined) return;
    for (let made = path; made.length >= firstMade.length; made = dirname(made)) {
      syncFolder(dirname(made));
    }
  },

  restrictFolder: (path) => fs.chmodSync(path, FOLDER_MODE),

  seal: (secret) => secret,
  unseal: (sealed) => sealed,

  read: (path) => fs.readFileSync(path, 'utf8'),

  write(path, text) {
    const unfinished = path + UNFINISHED_SUFFIX;
    try {
      const descriptor = fs.openSync(unfinished, 'w', FILE_MODE);
      try {
        fs.writeFileSync(descriptor, text);
        fs.fsyncSync(descriptor);
      } finally {
        fs.closeSync(descriptor);
      }
      fs.renameSync(unfinished, path);
    } catch (error) {
      fs.rmSync(unfinished, { force: true });
      throw error;
    }
    syncFolder(dirname(path));
  },

  /** Anyone can make a folder there, so it counts only if it is private to the right user. */
  fallbackOf(folder) {
    const path = fallbackPath(folder);
    const stats = attempt(() => fs.lstatSync(path));
    if (!stats?.isDirectory() || stats.mode & 0o077) return undefined;
    const owners = [process.getuid?.(), attempt(() => fs.statSync(folder).uid)];
    return owners.includes(stats.uid) ? path : undefined;
  },

  makeFallback: (folder) => attempt(() => fs.mkdirSync(fallbackPath(folder), FOLDER_MODE)),
};

/** In shared memory, which survives a restart of the agent but not a reboot. */
function fallbackPath(folder: string): string {
  const id = createHash('sha256').update(realPath(folder)).digest('hex').slice(0, 32);
  return `/dev/shm/redoubt-agent-${id}`;
}

function syncFolder(path: string): void {
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
