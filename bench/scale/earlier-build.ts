/** Another commit of this repository, built for a comparison. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../tooling/workspaces';

/** Outside the checkout, so that an earlier commit finds none of today's packages. */
const BUILDS = join(homedir(), '.cache', 'redoubt-bench');

function git(...words: string[]): string {
  return execFileSync('git', words, { cwd: ROOT, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function resolveCommit(name: string, checkout = ROOT): string {
  try {
    return git('-C', checkout, 'rev-parse', '--verify', '--end-of-options', `${name}^{commit}`);
  } catch {
    throw new Error(`This repository has no commit named ${name}.`);
  }
}

/** Writes the commit's files into a new folder. */
export function checkOut(commit: string, folder: string): void {
  git('clone', '--quiet', '--shared', '--no-checkout', ROOT, folder);
  git('-C', folder, 'checkout', '--quiet', commit);
}

/** Gives the folder of the build. It is kept for the next comparison. */
export function buildCommit(commit: string): string {
  const folder = join(BUILDS, commit);
  if (!existsSync(folder)) {
    mkdirSync(BUILDS, { recursive: true });
    checkOut(commit, folder);
  }
  execFileSync('npm', ['run', '--silent', 'build'], { cwd: folder, stdio: ['ignore', 2, 2] });
  return folder;
}
