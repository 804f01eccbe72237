import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { lock } from 'proper-lockfile';
import { ROOT } from './world';

/** With the caller's own settings, which name the registry and the cache. */
export async function npm(cwd: string, ...words: string[]) {
  return (await promisify(execFile)('npm', words, { cwd })).stdout;
}

/** What users get: the packed package, installed outside the checkout. The first test that asks makes it for all. */
export async function installedPackage() {
  const folder = process.env.TEST_INSTALLED_PACKAGE;
  const done = join(folder, 'installed');
  mkdirSync(folder, { recursive: true });
  const unlock = await lock(folder, { stale: 120_000, retries: { retries: 600, factor: 1 } });
  try {
    if (!existsSync(done)) {
      const [{ filename }] = JSON.parse(
        await npm(ROOT, 'pack', '--json', '--pack-destination', folder),
      );
      writeFileSync(join(folder, 'package.json'), '{}');
      await npm(folder, 'install', '--prefer-offline', '--no-audit', `./${filename}`);
      writeFileSync(done, '');
    }
  } finally {
    await unlock();
  }
  return folder;
}

/** Lets `npx` in this folder find the installed package's commands. */
export async function linkInstalledPackage(folder: string) {
  writeFileSync(join(folder, 'package.json'), '{}');
  symlinkSync(join(await installedPackage(), 'node_modules'), join(folder, 'node_modules'));
}
