/** A remote's own repository. It holds the kit's tarballs, so it installs whatever becomes of the server. */
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { reasonOf, StartupError } from '../../core/startup-error';
import type { Kit } from './download';

const TARBALLS = 'kit';

export interface Manifest {
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  redoubt?: { server?: string };
}

export function readManifest(folder: string): Manifest | undefined {
  const file = join(folder, 'package.json');
  if (!existsSync(file)) return undefined;
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file))) as Manifest;
  } catch (error) {
    throw new StartupError(`${file} is not JSON: ${reasonOf(error)}`, 'Mend it');
  }
}

function replaceFile(file: string, content: string | Buffer): void {
  const scratch = `${file}.${process.pid}.tmp`;
  writeFileSync(scratch, content);
  renameSync(scratch, file);
}

/** Returns whether the manifest changed. At every step, the tarballs that it names are there. */
export function installKit(folder: string, manifest: Manifest, kit: Kit): boolean {
  const tarballs = join(folder, TARBALLS);
  mkdirSync(tarballs, { recursive: true });
  for (const [file, bytes] of kit.tarballs) replaceFile(join(tarballs, file), bytes);

  const next = structuredClone(manifest);
  const ours = kit.packages.map(({ name, file }) => [name, `file:${TARBALLS}/${file}`] as const);
  for (const [name, wanted] of [...ours, ...Object.entries(kit.dependencies)]) {
    // A team may have moved it.
    if (next.dependencies?.[name]) next.dependencies[name] = wanted;
    else (next.devDependencies ??= {})[name] = wanted;
  }
  const isChanged = JSON.stringify(next) !== JSON.stringify(manifest);
  if (isChanged) {
    const sorted = Object.entries(next.devDependencies ?? {}).sort(([a], [b]) =>
      a.localeCompare(b, 'en'),
    );
    next.devDependencies = Object.fromEntries(sorted);
    replaceFile(join(folder, 'package.json'), `${JSON.stringify(next, null, 2)}\n`);
  }

  for (const file of readdirSync(tarballs))
    if (/^redoubt-.*\.tgz$/.test(file) && !kit.tarballs.has(file)) rmSync(join(tarballs, file));
  return isChanged;
}
