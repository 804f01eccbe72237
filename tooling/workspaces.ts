import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readManifest } from '../remote-kit/src/manifest';

export { readManifest };

export const ROOT = join(__dirname, '..');

/** The folder names of our packages. */
export function workspaces(): string[] {
  return readdirSync(ROOT).filter((folder) => existsSync(join(ROOT, folder, 'package.json')));
}

export function remotes(): string[] {
  return workspaces().filter((folder) => folder.startsWith('mf-'));
}

/** A workspace and every other one that it depends on, directly or not. */
export function withDependencies(workspace: string): string[] {
  const direct = Object.keys(readManifest(join(ROOT, workspace)).dependencies ?? {})
    .filter((name) => name.startsWith('@redoubt/'))
    .map((name) => name.slice('@redoubt/'.length));
  return [...new Set([workspace, ...direct.flatMap(withDependencies)])];
}
