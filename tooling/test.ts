/** `npm test`: installs the programs that the tests drive, then runs Jest and the browser tests. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findBrowser, findFirefox, findProgram } from './programs';
import { missingForWine } from './wine';
import { ROOT } from './workspaces';

function run(command: string, ...words: string[]): boolean {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, words, { cwd: ROOT, env, stdio: 'inherit' }).status === 0;
}

function hasBrowser(): boolean {
  return Boolean(findBrowser()) || existsSync(chromium.executablePath());
}

const missing = [
  ...(hasBrowser() ? [] : ['chromium-headless-shell']),
  ...(findFirefox() ? [] : ['firefox-esr']),
  ...['curl', 'oathtool', 'openssl', 'unzip'].filter((program) => !findProgram(program)),
  ...(findProgram('nft') ? [] : ['nftables']),
  ...(findProgram('ip') ? [] : ['iproute2']),
  ...(findProgram('nginx') ? [] : ['nginx-light']),
  ...(findProgram('logrotate') ? [] : ['logrotate']),
  ...(findProgram('syslog-ng') ? [] : ['syslog-ng-core', 'syslog-ng-mod-http']),
];

if (missing.length > 0 && process.getuid?.() === 0 && findProgram('apt-get')) {
  console.log(`Installing ${missing.join(', ')}.`);
  if (run('apt-get', 'update', '-qq')) run('apt-get', 'install', '-qqy', ...missing);
}

if (!hasBrowser() && !run('npx', 'playwright', 'install', '--no-shell', 'chromium')) {
  console.error('No browser could be installed. Install Chromium or Chrome, or set CHROMIUM_PATH.');
  process.exit(1);
}

if (!findProgram('oathtool')) {
  console.log('oathtool is not installed, so authenticator codes come from the otpauth library.');
}

// Both run even if the first fails, so that one run shows everything that is wrong.
const passed = [run('npm', 'run', '--silent', 'jest'), run('npm', 'run', '--silent', 'e2e')];
const hasCypress =
  spawnSync('npx', ['cypress', 'verify'], { cwd: ROOT, stdio: 'ignore' }).status === 0;
if (hasCypress) passed.push(run('npx', 'cypress', 'run'));
else
  console.log(
    'Cypress was not run, as its binary is absent; "npm run cypress" fetches it. Playwright has played its journeys.',
  );
if (missingForWine().length > 0) {
  console.log(
    `The tests of the agent for Windows were skipped, for want of ${missingForWine().join(', ')}. ".ci/run" installs what they need.`,
  );
}
process.exit(passed.every(Boolean) ? 0 : 1);
