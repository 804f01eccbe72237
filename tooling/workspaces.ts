import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(__dirname, '..');

export interface Manifest {
  name: string;
  version: string;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
}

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
