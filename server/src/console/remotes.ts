import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { remoteDescription, type RemoteDescription } from '@redoubt/shared-contracts/remote';
import { validate } from '../http/validation';
import type { Services } from '../services';
import { reasonOf } from '../startup-error';

export function isRemoteName(name: string): boolean {
  return remoteDescription.shape.name.safeParse(name).success;
}

async function readRemote(packageRoot: string, name: string): Promise<RemoteDescription> {
  const text = await readFile(join(packageRoot, name, 'dist/remote.json'), 'utf8');
  const result = validate(remoteDescription, JSON.parse(text), 'remote.json');
  if ('error' in result) throw result.error;
  if (result.value.name !== name)
    throw new Error(`name: Expected ${name}, as its folder is called`);
  return { ...result.value, entry: `/remotes/${name}/${result.value.entry.replace(/^\.?\//, '')}` };
}

/** Read afresh each time, so that a rebuilt remote needs no restart. */
export async function listRemotes({ config, log }: Services): Promise<RemoteDescription[]> {
  const names = (await readdir(config.packageRoot)).filter(isRemoteName).sort();
  const remotes = await Promise.all(
    names.map((name) =>
      readRemote(config.packageRoot, name).catch((error: unknown) => {
        log.warn({ remote: name, cause: reasonOf(error) }, 'A remote is left out of the console');
        return undefined;
      }),
    ),
  );
  return remotes.filter((remote) => remote !== undefined);
}
