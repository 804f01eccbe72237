// @ts-check
// Runs before anything is installed, so it is plain JavaScript with no imports but Node's.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);

/** A global install from git hands its flags down to the clone, which then gets no build tools. */
const HERE = '--global=false --install-links=false';

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean, devOptional?: boolean }>}
 */
function packagesIn(lockFile) {
  const url = new URL(lockFile, root);
  return existsSync(url) ? JSON.parse(readFileSync(url, 'utf8')).packages : {};
}

/** @returns {boolean} */
function isInstalled() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json'))
    .filter(([path, entry]) => path.includes('node_modules/') && !entry.optional)
    .every(([path, entry]) => path in installed && installed[path]?.version === entry.version);
}

if (Number.parseInt(process.versions.node) < 20) {
  console.error(`Redoubt needs Node 20 or newer, and this is ${process.version}. Upgrade Node.`);
  process.exit(1);
}

if (!isInstalled()) {
  console.error('Installing packages. This takes a minute or two, once.');
  // No dependency needs its install script, and Cypress's fails where its download is blocked.
  const { status } = spawnSync(
    `npm ci ${HERE} --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error`,
    {
      cwd: fileURLToPath(root),
      stdio: ['ignore', 'ignore', process.stderr],
      shell: true,
    },
  );
  if (status !== 0) {
    console.error('Installing failed. Mend what npm reports above, then run this again.');
    process.exit(1);
  }
}
