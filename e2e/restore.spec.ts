import fs from 'node:fs';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { ENCRYPT } from '../agent/src/testing/scratch';
import { expect, test } from './fixtures';
import { goTo, openSignedIn, press, rowsOf } from './page-actions';
import { watchPage } from './watch-page';
import type { Api } from './world/api';
import { AGENT, filesIn, writeDocuments } from './world/documents';
import type { World } from './world/world';

/** It acts only on the scratch folders below where it is started, and then stays alive. */
const SCRIPT = `#!/bin/sh
for file in reports/*.txt; do
  ${ENCRYPT} -in "$file" -out "$file.enc" && rm "$file"
done
rm -r letters
echo 'These scratch files were encrypted by a test.' > reports/NOTE.txt
echo Finished
sleep 120
`;

async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page })
    .include('[role=dialog]')
    .exclude('[data-tabster-dummy]')
    .setLegacyMode()
    .analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

/** A real agent on scratch documents, in a new organization. */
async function protectedHost(world: World, owner: Api) {
  // Only root can keep copies, and CI runs as root.
  test.skip(!process.env.CI && process.getuid() !== 0);
  test.slow();
  const client = await owner.createOrganization('Client');
  const api = owner.in(client);
  const key = await api.call('POST', `/organization/${client.entity_id}/api_keys`, {
    label: 'Key',
  });
  const home = fs.mkdtempSync(join(world.home, 'host-'));
  const [documents, script] = [join(home, 'documents'), join(home, 'tidy.sh')];
  writeDocuments(documents);
  fs.writeFileSync(script, SCRIPT, { mode: 0o700 });
  const run = (words: string) =>
    world.run(`exec timeout 240 ${AGENT} ${words} --state-dir '${home}/state'`, {
      REDOUBT_AGENT_KEY: key.secret,
    });
  async function runScript() {
    const running = world.run(`exec '${script}'`, {}, documents);
    await running.prints(/Finished/);
    return running;
  }
  const before = filesIn(documents);
  const agent = run(`run --server ${world.url} --watch '${documents}'`);
  return { client, api, documents, before, run, runScript, agent };
}

test('files that a real script encrypted and deleted come back from its alert, each as it was', async ({
  page,
  world,
  owner,
  member,
}) => {
  const { client, api, documents, before, run, runScript, agent } = await protectedHost(
    world,
    owner,
  );
  const problems = watchPage(page);
  const dialog = page.getByRole('dialog');
  const drawer = page.getByRole('complementary', { name: 'Alert details' });
  const closeDialog = () => dialog.getByRole('button', { name: 'Close' }).click();
  const analyst = await member(client, 'analyst');
  await openSignedIn(page, `${world.url}/agents?org=${client.entity_id}`, analyst);
  await expect(rowsOf(page, 'Agents')).toContainText('On, 0% full');

  await test.step('the alert says what can be restored', async () => {
    await goTo(page, 'Alerts');
    await runScript();
    expect(Object.keys(filesIn(documents)).filter((path) => path in before)).toEqual([]);
    await rowsOf(page, 'Alerts').getByText('tidy.sh').click();
    await expect(drawer.getByText('40 of 40 can be restored')).toBeVisible();
  });

  await test.step('the agent refuses while the script runs, and the dialog leads to killing it', async () => {
    await press(page, 'Restore…');
    await expect(dialog).toContainText(client.name);
    await expectAccessible(page);
    await press(page, 'Restore 40 files');
    await expect(dialog.getByRole('alert')).toContainText('still running');
    await press(page, 'Kill the process…');
    await dialog.getByRole('button', { name: /^Kill/ }).click();
    await expect
      .poll(() => api.call('GET', '/commands?command_type=kill'))
      .toMatchObject([{ state: 'done' }]);
  });

  await test.step('every file is back, and no leftover stays', async () => {
    await press(page, 'Restore again');
    await expect(dialog.getByText('40 of 40 files restored and verified.')).toBeVisible();
    expect(filesIn(documents)).toEqual(before);
    const results = dialog.getByRole('list', { name: 'Result for each file' });
    await expect(results.getByRole('listitem')).toHaveText(Array(40).fill(/\.txtRestored$/));
    await expectAccessible(page);
    await closeDialog();
    await expect(drawer.getByText('40 of 40 restored', { exact: true })).toBeVisible();
  });

  await test.step('a drill goes through the whole loop, and the restore has raised no alert', async () => {
    await run('drill ransomware').succeeds();
    await page.reload();
    await expect(rowsOf(page, 'Alerts')).toHaveText([/Drill/, /tidy\.sh/]);
    await rowsOf(page, 'Alerts').getByText('Drill').first().click();
    await expect(drawer.getByRole('list', { name: 'Steps of the drill' })).toContainText(
      /The agent ran one.*Verified(\d+) of \1 are back/,
    );
  });
  await agent.stop();
  expect(problems).toEqual([]);
});

test('a chosen file, a folder and a run on the host each restore their part, and keep later work', async ({
  page,
  world,
  owner,
}) => {
  const { client, api, documents, before, run, runScript, agent } = await protectedHost(
    world,
    owner,
  );
  const dialog = page.getByRole('dialog');
  const back = () => Object.keys(filesIn(documents)).filter((path) => path in before);
  await openSignedIn(page, `${world.url}/agents?org=${client.entity_id}`);
  await expect(rowsOf(page, 'Agents')).toContainText('On, 0% full');
  await (await runScript()).stop();
  await page.goto(`${world.url}/damage?org=${client.entity_id}&all_variants=true`);
  await expect(page.getByText('40 of 40 can be restored')).toBeVisible();
  await rowsOf(page, 'Damaged folders').getByText('/reports').click();

  await page.getByRole('checkbox', { name: /scratch 7\.txt$/ }).check();
  await press(page, 'Restore 1 chosen file…');
  await press(page, 'Restore 1 file');
  await expect(dialog.getByText('1 of 1 file restored and verified.')).toBeVisible();
  await dialog.getByRole('button', { name: 'Close' }).click();
  expect(back()).toEqual(['reports/scratch 7.txt']);

  const rewritten = join(documents, 'reports/scratch 3.txt');
  fs.writeFileSync(rewritten, 'Written again by hand.\n');
  await press(page, 'Restore this folder…');
  await press(page, 'Restore 29 files');
  await expect(dialog.getByText('30 of 30 files restored and verified.')).toBeVisible();
  await dialog.getByLabel('Results shown').selectOption('Restored beside it (1)');
  await expect(dialog.getByRole('listitem')).toHaveText([/scratch 3\.txt.*, as \//]);
  await dialog.getByRole('button', { name: 'Close' }).click();
  expect(fs.readFileSync(rewritten, 'utf8')).toBe('Written again by hand.\n');
  expect(back()).toHaveLength(30);

  await run('restore --all').succeeds();
  await expect(page.getByText('40 of 40 restored', { exact: true })).toBeVisible();
  expect(Object.values(filesIn(documents))).toEqual(expect.arrayContaining(Object.values(before)));
  expect(Object.keys(filesIn(documents))).toHaveLength(41);
  expect(await api.call('GET', '/restores')).toMatchObject([
    { origin: 'host' },
    { origin: 'command' },
    { origin: 'command' },
  ]);
  await agent.stop();
});
