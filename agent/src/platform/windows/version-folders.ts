import fs from 'node:fs';
import { join } from 'node:path';
import { attempt, Failure, systemCause } from '../../failure';
import { CURRENT, PROGRAM_PART, type VersionFolders } from '../version-folders';
import { retryWhileBusy } from './busy-file';
import { VERSIONS_FOLDER } from './locations';

/** A pointer is a file that holds the folder's name, since no rename replaces a link to a folder. */
export const versions: VersionFolders = {
  nodePart: 'node/node.exe',
  readPointer: (path) => retryWhileBusy(() => fs.readFileSync(path, 'utf8')).trim(),
  makePointer: (path, folder) =>
    fs.writeFileSync(path, `${folder}\r\n`, { flag: 'wx', flush: true }),
  movePointer: (from, to) => retryWhileBusy(() => fs.renameSync(from, to)),

  /** Only a file can be flushed, and only through a handle that may write. */
  sync(path) {
    if (!fs.statSync(path).isFile()) return;
    const descriptor = retryWhileBusy(() => fs.openSync(path, 'r+'));
    try {
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  },

  async unpack(archive, folder, failed) {
    const { default: AdmZip } = await import('adm-zip');
    try {
      // The agent goes on protecting meanwhile.
      await new Promise<void>((resolve, reject) =>
        new AdmZip(archive).extractAllToAsync(folder, true, false, (error) =>
          error ? reject(error) : resolve(),
        ),
      );
    } catch (error) {
      throw new Failure(`${failed}: ${systemCause(error)}.`);
    }
  },

  // An upgrade leaves the service's own copy as it is.
  checkSupervisor: () => Promise.resolve(),
};

/** The path of the installed version's folder that a pointer names. */
export function folderAt(pointer = CURRENT): string | undefined {
  const name = attempt(() => versions.readPointer(join(VERSIONS_FOLDER, pointer)));
  return name ? join(VERSIONS_FOLDER, name) : undefined;
}

/** A folder is named after its version, with a dash and six random characters. */
export function versionIn(folder: string): string {
  return folder.replace(/^.*\\|-\w+$/g, '');
}

/** Node and the agent's file, in a folder that is laid out as the zip is. */
export function programIn(folder: string): [node: string, program: string] {
  return [join(folder, versions.nodePart), join(folder, PROGRAM_PART)];
}
