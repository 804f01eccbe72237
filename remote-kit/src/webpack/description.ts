import { basename } from 'node:path';
import {
  remoteDescription,
  type RemoteDescription,
  type RemoteOutline,
  type ShellDescription,
} from '@redoubt/shared-contracts/remote';
import { findIncompatibility } from '@redoubt/shared-contracts/remote-fit';
import { KitError } from '../kit-error';
import { readManifest, type Manifest } from '../manifest';
import { packageOf } from '../shared-modules';

/** What the manifest asks for, or else the minor version that the remote is built with. */
function rangeOf(manifest: Manifest, module: string, builtWith: string): string {
  const name = packageOf(module);
  const asked = manifest.peerDependencies?.[name] ?? manifest.dependencies?.[name];
  // A tarball's path or address says nothing of versions.
  return asked && !asked.includes(':') ? asked : `^${builtWith.split('.', 2).join('.')}.0`;
}

/** A remote's `remote.json`, but for its entry. Throws if it does not fit the shell. */
export function descriptionOf(
  folder: string,
  outline: RemoteOutline,
  shell: ShellDescription,
): Omit<RemoteDescription, 'entry'> {
  const manifest = readManifest(folder);
  const { data, error } = remoteDescription.omit({ entry: true }).safeParse({
    ...outline,
    // A package's scope is left out.
    name: basename(manifest.name ?? folder),
    version: manifest.version,
    contract: rangeOf(manifest, '@redoubt/shared-contracts', shell.contract),
    shared: Object.fromEntries(
      Object.entries(shell.shared).map(([name, version]) => [
        name,
        rangeOf(manifest, name, version),
      ]),
    ),
  });
  if (error) {
    const lines = error.issues.map(({ path, message }) => {
      const place = path[0] === 'name' || path[0] === 'version' ? 'package.json' : 'The outline';
      return `${place} has a wrong ${path.join('.')}. ${message}.`;
    });
    throw new KitError(lines.join('\n'));
  }
  const incompatibility = findIncompatibility({ ...data, entry: '' }, shell, []);
  if (incompatibility)
    throw new KitError(`${data.name} does not fit the shell. ${incompatibility}`);
  return data;
}
