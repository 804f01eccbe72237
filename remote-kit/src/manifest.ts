import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { KitError } from './kit-error';

export interface Manifest {
  name: string;
  version: string;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  /** In a remote's own repository: the console that it is developed against. */
  redoubt?: { server?: string };
}

export function readManifest(folder: string): Manifest {
  const file = join(folder, 'package.json');
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Manifest;
  } catch (error) {
    // npm takes a byte order mark, but Jest and Module Federation do not.
    throw new KitError(
      `${file} cannot be read: ${(error as Error).message}. It must be JSON, saved as UTF-8 with no byte order mark.`,
    );
  }
}
