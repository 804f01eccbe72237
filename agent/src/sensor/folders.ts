import fs from 'node:fs';
import { errorCode, Failure, systemCause } from '../failure';
import { typedPath } from '../paths';

/** The real path of a folder given with `--watch`, which must exist and be readable. */
export function existingFolder(typed: string): string {
  if (!typed.trim()) throw new Failure('--watch is empty. Give it a folder.');
  try {
    const path = fs.realpathSync(typedPath(typed));
    fs.opendirSync(path).closeSync();
    fs.accessSync(path, fs.constants.X_OK);
    return path;
  } catch (error) {
    throw new Failure(explain(typed, error));
  }
}

/** The real paths of those folders of a policy that this host has. */
export function presentFolders(folders: string[]): string[] {
  return folders.flatMap((folder) => {
    try {
      const path = fs.realpathSync(folder);
      return fs.statSync(path).isDirectory() ? [path] : [];
    } catch (error) {
      // One that is there but out of reach goes to the sensor, which reports the lost coverage.
      return errorCode(error) === 'EACCES' ? [folder] : [];
    }
  });
}

function explain(folder: string, error: unknown): string {
  switch (errorCode(error)) {
    case 'ENOENT':
      return `The folder ${folder} does not exist. Create it, or give --watch another.`;
    case 'ENOTDIR':
      return `${folder} is not a folder. Give --watch the folder that holds it.`;
    default:
      return `Cannot read the folder ${folder}: ${systemCause(error)}. Run the agent as a user who may, or give --watch another.`;
  }
}
