import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  everyPath,
  filesHolding,
  nodeZipIn,
  registryLines,
  runLine,
  UNPACKED,
  unpackDownload,
} from '../agent/src/testing/windows-host';
import { missingForWine, Wine } from '../tooling/wine';
import { expect, OWNER, test } from './fixtures';
import {
  chooseFromMenu,
  commandsOf,
  expectAccessible,
  expectText,
  fill,
  openSignedIn,
  press,
  rowsOf,
} from './page-actions';

const WATCHED = 'C:\\shared & more';
const TAG = `o'neil & söhne "ltd" 100% %os%`;
const SLOW = { timeout: 90_000 };

/** It writes documents in a new folder, and encrypts only those, slowly. It prints a dot while it runs. */
const SCRIPT = `
const fs = require('node:fs');
const { createCipheriv, randomBytes } = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');
const folder = process.argv[2];
const text = Buffer.from('The figures for the quarter are in the table below.\\n'.repeat(200));
const files = Array.from({ length: 60 }, (_, n) => folder + '\\\\report-' + n + '.txt');
setInterval(() => process.stdout.write('.'), 50);
(async () => {
  fs.mkdirSync(folder);
  for (const file of files) fs.writeFileSync(file, text);
  await sleep(5000);
  for (const file of files) {
    const handle = fs.openSync(file, 'r+');
    fs.writeSync(handle, createCipheriv('aes-256-ctr', randomBytes(32), randomBytes(16)).update(text));
    await sleep(300);
    fs.closeSync(handle);
  }
})();
`;

test.skip(
  !process.env.CI && missingForWine().length > 0,
  `It needs ${missingForWine().join(', ')}`,
);

let wine: Wine;
test.afterEach(() => wine?.close());

test("the page's command installs the Windows service, which stops a script and leaves nothing", async ({
  page,
  ownWorld,
}) => {
  test.setTimeout(600_000);
  const [{ world, owner }] = await Promise.all([
    ownWorld(),
    Wine.create().then((made) => (wine = made)),
  ]);
  const provider = await owner.call('POST', '/organization', {
    organization_name: 'Their provider',
    organization_type: 'mssp',
  });
  const client = await owner.call('POST', '/organization', {
    organization_name: `O'Neil & Söhne "Ltd" 100%`,
    managed_by: provider.entity_id,
  });
  const decoys = { command_type: 'setting', data: { key: 'decoys', value: true } };
  await owner.in(client).call('POST', '/command/organization', decoys);
  const figure = (name: string) => page.getByRole('figure', { name, exact: true }).textContent();

  await openSignedIn(page, `${world.url}/downloads?org=${provider.entity_id}`);
  await expectText(page, 'Preview: tested under Wine, not on Windows');
  await expectText(page, 'isolation and kept copies are not offered');
  expect(await figure('Command to add Node for Windows')).toMatch(/^redoubt runtime add /);
  await world.redoubt(`runtime add '${nodeZipIn(world.home)}' --server ${world.url}`, {
    REDOUBT_EMAIL: OWNER.email,
    REDOUBT_PASSWORD: OWNER.password,
  });

  await page.reload();
  const link = page.getByRole('link', { name: 'win32-x64.zip' });
  await expect(link).toBeVisible(SLOW);
  const zip = await unpackDownload(wine, await link.getAttribute('href'));
  expect(await figure('SHA-256 for Windows on x64')).toBe(
    createHash('sha256').update(zip).digest('hex'),
  );
  await page.getByLabel('System', { exact: true }).selectOption('Windows (preview)');
  await page.getByLabel('Customer', { exact: true }).selectOption(client.name);
  await fill(page, { 'Folder to watch': WATCHED, Tags: `Web, ${TAG}` });
  await press(page, 'Create the command');
  const install = await figure('Install command');
  const drill = await figure('Drill command');
  const uninstall = await figure('Command to uninstall on Windows');
  await expectAccessible(page);

  fs.mkdirSync(wine.pathOf(WATCHED));
  fs.writeFileSync(wine.pathOf('C:\\tools\\scramble.js'), SCRIPT);
  const before = everyPath(wine);
  expect(await runLine(wine, install, UNPACKED)).toEqual({
    code: 0,
    output: expect.stringContaining('The agent is running'),
  });
  expect((await wine.run(['sc', 'query', 'RedoubtAgent'])).output).toContain('RUNNING');
  await expect(page.getByRole('status', { name: 'New agents' })).toContainText('has connected');
  const agents = () => owner.in(client).call('GET', '/agents');
  expect(await agents()).toMatchObject([{ platform: 'win32', tags: [TAG, 'web'] }]);
  await expect
    .poll(() => fs.readdirSync(wine.pathOf(WATCHED)).length, { ...SLOW, message: 'Decoys' })
    .toBeGreaterThan(0);

  const scratch = `${WATCHED}\\scratch`;
  const script = wine.start([Wine.NODE, 'C:\\tools\\scramble.js', scratch]);
  await page.goto(`${world.url}/alerts?org=${client.entity_id}`);
  await rowsOf(page, 'Alerts')
    .getByText(/scramble\.js|node\.exe/)
    .first()
    .click(SLOW);
  await expectText(page, 'C:\\tools\\node.exe');

  await chooseFromMenu(page, 'Respond', 'Suspend the process…');
  await press(page, 'Suspend 1 process');
  await expect(commandsOf(page)).toContainText([/Done.*Suspend/], SLOW);
  const printed = script.output();
  // It would print twenty times meanwhile.
  await sleep(1000);
  expect([script.output(), script.child.exitCode]).toEqual([printed, null]);

  await chooseFromMenu(page, 'Respond', 'Kill the process…');
  await press(page, 'Kill 1 process');
  await script.ended;
  await expect(commandsOf(page).filter({ hasText: 'Kill' })).toContainText('Done');

  expect(await runLine(wine, drill)).toEqual({
    code: 0,
    output: expect.stringContaining('Detected. The server has the alert'),
  });
  expect(filesHolding(wine, /--key "?([^\s"]+)/.exec(install)[1])).toEqual([]);

  expect(await runLine(wine, uninstall)).toEqual({
    code: 0,
    output: expect.stringContaining('Removed the agent'),
  });
  expect(await agents()).toMatchObject([{ status: 'stopped' }]);
  await wine.shutDown();
  const added = everyPath(wine).filter((path) => !before.includes(path));
  const scripts = /^shared & more\/scratch(\/report-\d+\.txt)?$/;
  // Wine makes this empty folder at the first check of a signature. Windows comes with it.
  const catalogs = /^windows\/system32\/catroot\/\{[\w-]+\}$/;
  expect(added.filter((path) => !scripts.test(path) && !catalogs.test(path))).toEqual([]);
  expect(registryLines(wine, /redoubt ?agent/i)).toEqual([]);
});
