import fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { attempt, Failure } from '../../failure';
import { isWithin } from '../../paths';
import { UNFINISHED_SUFFIX, type SecretStore } from '../secret-store';
import {
  ADMINISTRATORS,
  createPrivateFolder,
  isAdministrator,
  LOCAL_SYSTEM,
  makeFolderPrivate,
  ownerOf,
  ownUser,
} from './access';
import { retryWhileBusy } from './busy-file';
import { protect, unprotect } from './dpapi';
import { STATE_FOLDER } from './locations';

const SEALED = 'dpapi:';

const isAdmin = isAdministrator();
let isStateFolderTrusted = false;

/**
 * Any user may make a folder in ProgramData, and would then choose the agent's server and which
 * files it takes for its decoys. Taking it over would leave that user's open handles and files.
 */
export function requireTrustedStateFolder(): void {
  const stats = !isStateFolderTrusted && fs.lstatSync(STATE_FOLDER, { throwIfNoEntry: false });
  if (!stats) return;
  const remedy = 'Look at it, remove it, and try again.';
  if (!stats.isDirectory())
    throw new Failure(`${STATE_FOLDER} is a link or a file, not a folder. ${remedy}`);
  const owner = ownerOf(STATE_FOLDER);
  if (![ADMINISTRATORS, LOCAL_SYSTEM, ownUser()].includes(owner))
    throw new Failure(
      `${STATE_FOLDER} belongs to the user ${owner}, not to the administrators. ${remedy}`,
    );
  isStateFolderTrusted = true;
}

function requireTrusted(path: string): void {
  if (isWithin(resolve(path), STATE_FOLDER)) requireTrustedStateFolder();
}

function makeFolder(path: string): void {
  if (!fs.existsSync(path)) {
    if (dirname(path) !== path) makeFolder(dirname(path));
    createPrivateFolder(path);
  }
  requireTrusted(path);
}

/** Files that their folder's access list keeps private, with the credential under DPAPI. */
export const secrets: SecretStore = {
  systemFolder: isAdmin ? STATE_FOLDER : undefined,
  // The service's home is the system's own profile, where no administrator's command looks.
  sharesStatusWithHome: false,

  makeFolder,
  restrictFolder: makeFolderPrivate,

  // An administrator enrols the host, and the service runs as the system.
  seal: (secret) =>
    SEALED + protect(Buffer.from(secret), isAdmin ? 'machine' : 'user').toString('base64'),
  unseal: (sealed) =>
    sealed.startsWith(SEALED)
      ? unprotect(Buffer.from(sealed.slice(SEALED.length), 'base64'))?.toString()
      : undefined,

  read(path) {
    requireTrusted(path);
    return retryWhileBusy(() => fs.readFileSync(path, 'utf8'));
  },

  write(path, text) {
    const unfinished = path + UNFINISHED_SUFFIX;
    try {
      fs.writeFileSync(unfinished, text, { flush: true });
      retryWhileBusy(() => fs.renameSync(unfinished, path));
    } catch (error) {
      attempt(() => fs.rmSync(unfinished, { force: true }));
      throw error;
    }
  },

  // Windows has no folder in memory.
  fallbackOf: () => undefined,
  makeFallback: () => undefined,
};
