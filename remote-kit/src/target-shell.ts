import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellDescription, type ShellDescription } from '@redoubt/shared-contracts/remote';
import { SLOT_NAMES } from '@redoubt/shared-contracts/slots';
import { readManifest } from './manifest';
import { packageOf, SHARED_MODULES } from './shared-modules';

export const KIT_FOLDER = join(__dirname, '..');

/** Only a kit that came from a server has it. */
const PACKED = join(KIT_FOLDER, 'shell.json');

/** Redoubt's own repository, if the kit runs from there. */
export const CHECKOUT = existsSync(PACKED) ? undefined : join(KIT_FOLDER, '..');

/** The shell that remotes are built for: that of the server that gave out the kit, or the checkout's. */
export function targetShell(): ShellDescription {
  if (!CHECKOUT) return shellDescription.parse(JSON.parse(readFileSync(PACKED, 'utf8')));
  const installed = join(CHECKOUT, 'node_modules');
  const versionOf = (name: string): string =>
    readManifest(join(installed, packageOf(name))).version;
  return {
    contract: versionOf('@redoubt/shared-contracts'),
    shared: Object.fromEntries(SHARED_MODULES.map((name) => [name, versionOf(name)])),
    slots: [...SLOT_NAMES],
  };
}
