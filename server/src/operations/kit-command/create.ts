import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { remoteName, type RemoteDescription } from '@redoubt/shared-contracts/remote';
import { findIncompatibility } from '@redoubt/shared-contracts/remote-fit';
import { reasonOf, StartupError } from '../../core/startup-error';
import { downloadKit, type Kit } from './download';
import { installKit, readManifest } from './repository';

const ANOTHER_NAME = 'Choose another name';

interface Names {
  /** `mf-acme-notes` */
  name: string;
  /** `Acme notes` */
  title: string;
  /** `/acme-notes` */
  path: string;
}

function namesFor(given: string): Names {
  const word = given.replace(/^mf-/, '');
  const name = `mf-${word}`;
  if (!remoteName.safeParse(name).success)
    throw new StartupError(
      `"${given}" cannot name a remote`,
      'Use up to 57 small letters, digits and hyphens, with a letter first, such as acme-notes',
    );
  const words = word.replaceAll('-', ' ').trim();
  return { name, title: words.charAt(0).toUpperCase() + words.slice(1), path: `/${word}` };
}

function requireVacant(folder: string): void {
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0))
    throw new StartupError(`${folder} exists already, and is not an empty folder`, ANOTHER_NAME);
}

/** Finds now what the server would refuse at publishing. */
function requireFit(
  { name, title, path }: Names,
  { shell }: Kit,
  others: RemoteDescription[],
): void {
  if (others.some((other) => other.name === name))
    throw new StartupError(
      `The console has a remote named ${name} already, which yours would replace`,
      ANOTHER_NAME,
    );
  const views = [{ id: 'list', title, path, layout: 'main', audience: 'member' } as const];
  const remote = {
    name,
    title,
    version: '1.0.0',
    contract: shell.contract,
    shared: {},
    entry: '',
    views,
  };
  const reason = findIncompatibility(remote, shell, others);
  if (reason)
    throw new StartupError(
      `${name} would not fit the console. ${reason.replace(/\.$/, '')}`,
      ANOTHER_NAME,
    );
}

function writeRepository(folder: string, kit: Kit, values: Record<string, string>): void {
  for (const [path, text] of Object.entries(kit.template)) {
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(
      file,
      text.replace(/\{\{(\w+)\}\}/g, (whole, key: string) => values[key] ?? whole),
    );
  }
  installKit(folder, readManifest(folder) ?? {}, kit);
}

/** The folder appears whole, or not at all. Returns the remote's name. */
export async function createRemote(folder: string, server: string): Promise<string> {
  const names = namesFor(folder);
  requireVacant(folder);
  const { kit, remotes } = await downloadKit(server);
  requireFit(names, kit, remotes);

  let scratch: string | undefined;
  try {
    scratch = mkdtempSync(`.${folder}-`);
    const made = join(scratch, folder);
    writeRepository(made, kit, { ...names, server });
    if (existsSync(folder)) rmdirSync(folder);
    renameSync(made, folder);
  } catch (error) {
    // Another command may have made it meanwhile.
    requireVacant(folder);
    throw new StartupError(
      `${folder} cannot be made (${reasonOf(error)})`,
      'Run this in a folder that you can write to',
    );
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
  return names.name;
}
