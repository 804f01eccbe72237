import fs from 'node:fs';
import { join } from 'node:path';
import { canMakeNamespaces, privateNetwork } from '../agent/src/testing/network';
import { cleanUpAfterTest } from '../agent/src/testing/scratch';
import { expect, test } from './fixtures';
import {
  chooseFromMenu,
  commandsOf,
  expectText,
  fill,
  goTo,
  openSignedIn,
  press,
  rowsOf,
  sidebarOf,
} from './page-actions';
import { watchPage } from './watch-page';
import { installAgent } from './world/install';

test.afterEach(cleanUpAfterTest);

/** Writes documents of its own, then fills them with zeros, slowly enough to be stopped half way. */
const ZERO_OWN_FILES = `
  const fs = require('fs');
  const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  fs.mkdirSync('redoubt-trial/scratch');
  const paths = Array.from({ length: 12 }, (_, n) => 'redoubt-trial/scratch/report-' + n + '.txt');
  for (const path of paths) fs.writeFileSync(path, 'A line of a scratch report.\\n'.repeat(100));
  pause(3000);
  for (const path of paths) {
    fs.writeFileSync(path, Buffer.alloc(2800), { flag: 'r+' });
    pause(250);
  }
  console.log('Finished');`;

test('a real wiper drill and a real process are seen, stopped, resumed and cut off from the console', async ({
  page,
  ownWorld,
}) => {
  // It takes root and nftables, which CI has. The host is a network namespace that this test makes.
  test.skip(!process.env.CI && !canMakeNamespaces());
  test.slow();
  const { world, owner } = await ownWorld({
    REDOUBT_PUBLIC_URL: 'http://192.0.2.1',
    REDOUBT_DOWNLOAD_BASE_URL: 'http://192.0.2.3/downloads',
  });
  const { host } = await privateNetwork(Number(new URL(world.url).port));
  const client = await owner.createOrganization('Client');
  const problems = watchPage(page);
  await openSignedIn(page, `${world.url}/downloads?org=${client.entity_id}`);
  await page.getByLabel('How to run it').selectOption('As a service');
  await fill(page, { 'Folder to watch': '~/redoubt-trial' });
  await page.getByRole('checkbox', { name: /isolat/i }).check();
  await press(page, 'Create the command');
  const command = await page
    .getByRole('figure', { name: 'Install command', exact: true })
    .textContent();
  expect(command).toContain('http://192.0.2.3/downloads/install.sh');
  const agent = await installAgent(world, command, host.enter);

  await test.step('a drill shows live under Wiper alone, with exactly its files', async () => {
    await goTo(page, 'Wiper Alerts');
    const said = await agent
      .run(`'${agent.prefix}/bin/redoubt-agent' drill wiper --state-dir '${agent.stateDir}'`)
      .succeeds();
    const [, folder] = /documents in (.*)$/m.exec(said);
    await expect(rowsOf(page, 'Alerts')).toHaveText([/Drill/]);
    await expect(sidebarOf(page).getByRole('link', { name: 'Wiper Alerts 1 open' })).toBeVisible();
    await expect(sidebarOf(page).getByRole('link', { name: 'Alerts', exact: true })).toBeVisible();
    expect(await owner.in(client).call('GET', '/alerts?dismissed=any')).toEqual([]);

    await rowsOf(page, 'Alerts').getByText('Drill').first().click();
    await page.getByRole('tab', { name: 'Damage' }).click();
    await expect(page.getByRole('list', { name: 'Most damaged folders' })).toContainText(
      '8 files, in a drill',
    );
    await page.getByRole('link', { name: 'What this alert destroyed, by folder' }).click();
    await expectText(page, '8 files in 1 folder on 1 host');
    await rowsOf(page, 'Damaged folders').click();
    await expect(
      page.getByRole('list', { name: 'Destroyed files' }).getByRole('listitem'),
    ).toHaveText(Array(8).fill(/Overwritten by a drill/));
    const download = page.waitForEvent('download');
    await press(page, 'Export');
    const names = [
      'budget.csv',
      'contract.txt',
      'customers.csv',
      'handbook.md',
      'invoice.txt',
      'minutes.md',
      'payroll.csv',
      'roadmap.txt',
    ];
    const rows = fs.readFileSync(await (await download).path(), 'utf8').split('\r\n');
    expect(rows.slice(1, -1).map((row) => row.split(',')[2])).toEqual(
      names.map((name) => `${folder}/${name}`),
    );
  });

  await test.step('the console runs the same drill, and isolates and releases the host', async () => {
    await goTo(page, 'Wiper Agents');
    await rowsOf(page, 'Agents').getByText('Online').click();
    async function send(item: string, button: string, result: RegExp) {
      await chooseFromMenu(page, 'Command', item);
      await press(page, button);
      await expect(commandsOf(page).first()).toHaveText(result);
    }
    await send('Run a drill…', 'Send', /Done.*Detected/);
    expect(await owner.in(client).call('GET', '/wiper/damage/count')).toMatchObject({
      total: 2,
      files: 16,
    });

    await send('Isolate…', 'Isolate', /Done.*Isolate/);
    await expect(rowsOf(page, 'Agents')).toContainText('Isolated');
    expect(host.reaches('192.0.2.3:81')).toBe(false);
    await send('Release…', 'Send', /Done.*Released/);
    await expect.poll(() => host.reaches('192.0.2.3:81')).toBe(true);

    await chooseFromMenu(page, 'Command', 'Alert-only mode…');
    await page.getByLabel('Alert-only mode', { exact: true }).last().selectOption('Off');
    await press(page, 'Send');
    await expect(commandsOf(page).first()).toHaveText(/Done.*lert-only/);
  });

  await test.step('dismissing a suspended process offers Resume, and it goes on', async () => {
    await goTo(page, /^Wiper Alerts/);
    fs.writeFileSync(join(agent.home, 'zero.js'), ZERO_OWN_FILES);
    const workload = agent.run('echo $$; exec node zero.js');
    const [pid] = await workload.prints(/^\d+/);
    const row = rowsOf(page, 'Alerts').filter({ hasNotText: 'Drill' });
    await expect(row).toContainText('Files overwritten');
    expect(fs.readFileSync(`/proc/${pid}/status`, 'utf8')).toMatch(/^State:\s+T/m);
    await expectText(page, 'Processes are still suspended on 1 host.');
    await row.getByRole('button', { name: 'Dismiss' }).click();
    await press(page, 'Resume');
    await press(page, 'Resume 1 process');
    expect(await workload.succeeds()).toContain('Finished');
    await expect(page.getByText('Processes are still suspended')).toBeHidden();
  });

  await test.step("the host's paths leave out the drills, in a file that says it is incomplete", async () => {
    await goTo(page, 'Wiper Damage');
    await expectText(page, '28 files in 3 folders on 1 host');
    await rowsOf(page, 'Damaged folders').filter({ hasNotText: 'Drill' }).click();
    // In a network namespace of its own, the agent is not told when processes start.
    await expectText(page, 'This list is incomplete.');
    const download = page.waitForEvent('download');
    await press(page, "Export this host's paths");
    const file = await download;
    expect(file.suggestedFilename()).toBe('files-to-restore-incomplete.list');
    const paths = fs.readFileSync(await file.path(), 'utf8').split('\0');
    expect(paths).toEqual([...Array(12).fill(expect.stringMatching(/scratch\/report-/)), '']);
  });

  await test.step('turning the variant off removes its menu, and the agent stops nothing for it', async () => {
    await goTo(page, 'Organizations');
    await rowsOf(page, 'Organizations')
      .filter({ hasText: client.name })
      .getByRole('button', { name: /^Actions/ })
      .click();
    await page.getByRole('menuitem', { name: /^Edit/ }).click();
    await page.getByRole('checkbox', { name: 'Wipers' }).uncheck();
    await press(page, 'Save');
    await expect(sidebarOf(page).getByRole('link', { name: /^Wiper/ })).toHaveCount(0);
    await page.goBack();
    await expectText(page, `${client.name} is not watched for wipers`);

    await expect
      .poll(() => fs.readFileSync(join(agent.stateDir, 'policy.json'), 'utf8'))
      .not.toContain('"wiper"');
    fs.rmSync(join(agent.home, 'redoubt-trial/scratch'), { recursive: true });
    expect(await agent.run('exec node zero.js').succeeds()).toContain('Finished');
  });
  expect(problems).toEqual([]);
});
