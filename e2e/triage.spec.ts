import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { expect, newAddress, test } from './fixtures';
import {
  chooseFromMenu,
  expectText,
  fill,
  holdToast,
  openSignedIn,
  press,
  rowsOf,
} from './page-actions';
import { watchPage } from './watch-page';
import type { Api } from './world/api';

const drawerOf = (page: Page) => page.getByRole('complementary', { name: 'Alert details' });
const expectOpen = (page: Page, count: number) =>
  expect(page.getByRole('tab', { name: `Open ${count}`, exact: true })).toBeVisible();
const programs = (count: number) => Array.from({ length: count }, (_, n) => `tool-${n}`);

async function providerWith(owner: Api, ...names: string[]) {
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  const clients = [];
  for (const name of names) {
    const client = await owner.createOrganization(name, { managed_by: provider.entity_id });
    clients.push({ ...client, host: await owner.enrolHost(client, `${name.toLowerCase()}-01`) });
  }
  return { provider, clients };
}

test('an analyst clears 20 alerts across three customers by keyboard alone', async ({
  page,
  world,
  owner,
  member,
}) => {
  const { provider, clients } = await providerWith(owner, 'Clinic', 'Foundry', 'School');
  for (const [index, { host }] of clients.entries())
    await host.report(...programs([7, 7, 6][index]));
  const analyst = await member(provider, 'analyst');
  const problems = watchPage(page);
  await openSignedIn(page, `${world.url}/agents`, analyst);
  const keys = async (...names: string[]) => {
    for (const name of names) await page.keyboard.press(name);
  };
  const rows = rowsOf(page, 'Alerts');

  await keys('Control+k');
  await expect(page.getByRole('combobox', { name: 'Screen, customer or host' })).toBeFocused();
  await page.keyboard.type('aler');
  await keys('Enter');
  await expect(rows).toHaveCount(20);
  await keys('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toBeVisible();
  await keys('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);

  // No row is marked yet, so the first e finds nothing to dismiss.
  await keys('e', 'j', 'j', 'k', 'e', 'e', 'e');
  await expectOpen(page, 17);
  await keys('z');
  await expectOpen(page, 18);

  await keys('/');
  await page.keyboard.type('foundry');
  await keys('Enter');
  await expect(rows).toHaveText(Array(7).fill(/Foundry/));
  await keys(...Array(7).fill(['j', 'x']).flat(), 'Shift+E');
  await expect(page.getByRole('dialog', { name: 'Dismiss 7 alerts' })).toContainText(
    clients[1].name,
  );
  await expect(page.getByLabel('Verdict')).toBeFocused();
  await keys('b', 'Tab');
  await page.keyboard.type('Nightly export');
  await keys('Tab', 'Enter');
  await expectOpen(page, 0);
  await expect(page.getByRole('dialog')).toHaveCount(0);

  await keys('/', 'Backspace', 'Enter');
  await expect(rows).toHaveCount(11);
  await keys('j', 'Enter');
  for (let left = 11; left > 0; left--) {
    await expect(rows).toHaveCount(left);
    await expect(rows.first()).toHaveAttribute('aria-current', 'true');
    await keys('e');
  }
  await expect(page.getByRole('heading', { name: 'No open alerts' })).toBeVisible();
  await expect(page.getByRole('tab', { name: 'Dismissed 20' })).toBeVisible();
  const judged = await analyst.api.call(
    'GET',
    '/alerts?scope=managed&dismissed=true&verdict=benign',
  );
  expect(judged.map((group) => [group.organization_id, group.note])).toEqual(
    Array(7).fill([clients[1].entity_id, 'Nightly export']),
  );

  await keys('Control+k');
  await expect(page.getByRole('combobox', { name: 'Screen, customer or host' })).toBeFocused();
  await page.keyboard.type('school-0');
  await expect(page.getByRole('option', { name: /school-01/ })).toBeVisible();
  await keys('Enter');
  await expect(page.getByRole('complementary', { name: 'Agent details' })).toContainText(
    'school-01',
  );
  expect(problems).toEqual([]);
});

test('all that match are the rows confirmed: later arrivals stay, and Undo restores just those', async ({
  page,
  world,
  owner,
}) => {
  const { provider, clients } = await providerWith(owner, 'Clinic', 'School');
  for (const { host } of clients) await host.report(...programs(15));
  await openSignedIn(page, `${world.url}/alerts?org=${provider.entity_id}`);
  await page.getByRole('checkbox', { name: 'Select the rows of this page' }).check();
  await press(page, 'Select all 30 that match');
  await expectText(page, '30 selected');
  await clients[0].host.report('late', 'tool-0');
  await expectOpen(page, 31);

  await press(page, 'Dismiss…');
  await press(page, 'Dismiss 30 alerts');
  await holdToast(page, 'Undo');
  await expectOpen(page, 2);
  await press(page, 'Undo');
  await expectOpen(page, 32);

  await page.getByLabel('One row for').selectOption('Outbreaks');
  const outbreak = rowsOf(page, 'Outbreaks').filter({ hasText: 'tool-7' });
  await outbreak.getByRole('button', { name: 'Expand tool-7' }).click();
  await expect(page.getByRole('list', { name: 'Hosts' }).getByRole('listitem')).toHaveText([
    /school-01/,
    /clinic-01/,
  ]);
  await outbreak.getByRole('button', { name: 'Dismiss…' }).click();
  await press(page, 'Dismiss 2 alerts');
  await expectOpen(page, 30);
  await expect(outbreak).toHaveCount(0);

  await page.getByRole('searchbox').fill('tool-3');
  await expectOpen(page, 2);
  await chooseFromMenu(page, 'Views', 'Save this view…');
  await fill(page, { Name: 'Third tool' });
  await press(page, 'Save');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await page.goto(`${world.url}/alerts?org=${provider.entity_id}`);
  await chooseFromMenu(page, 'Views', 'Third tool');
  await expect(rowsOf(page, 'Outbreaks')).toHaveText([/tool-3/]);
  const download = page.waitForEvent('download');
  await chooseFromMenu(page, 'Export', 'All that match, as CSV');
  expect(
    readFileSync(await (await download).path(), 'utf8')
      .trim()
      .split('\r\n')
      .slice(1),
  ).toEqual([expect.stringContaining('school-01'), expect.stringContaining('clinic-01')]);
});

test("two analysts see each other's work on one alert", async ({
  page,
  otherBrowser,
  world,
  owner,
  member,
}) => {
  const {
    clients: [client],
  } = await providerWith(owner, 'Clinic');
  await client.host.report('locker', 'locker');
  await (await owner.enrolHost(client, 'clinic-02')).report('locker');
  const [{ entity_id }] = await owner.in(client).call('GET', '/alerts?hostname=clinic-01');
  const link = `${world.url}/alerts?org=${client.entity_id}&open=${entity_id}`;
  await openSignedIn(page, link, await member(client, 'analyst'));
  await openSignedIn(otherBrowser, link, await member(client, 'admin'));
  await expect(drawerOf(page).getByRole('list', { name: 'Other hosts' })).toContainText(
    'clinic-02',
  );
  await expect(drawerOf(page).getByRole('link', { name: /T1486/ })).toHaveAttribute(
    'href',
    'https://attack.mitre.org/techniques/T1486/',
  );
  await page.getByRole('button', { name: 'Expand locker on clinic-01' }).click();
  await expect(page.getByRole('list', { name: 'Findings' }).getByRole('listitem')).toHaveCount(2);

  await otherBrowser.getByRole('tab', { name: 'History' }).click();
  await press(page, 'Assign…');
  await press(page, 'Assign');
  await page.getByRole('tab', { name: 'History' }).click();
  await fill(page, { Note: '<i>Called</i> the owner' });
  await press(page, 'Add the note');
  await expect(
    otherBrowser.getByRole('list', { name: 'History' }).getByRole('listitem'),
  ).toHaveText([
    /Sample analyst wrote.*<i>Called<\/i> the owner/,
    /assigned it to Sample analyst/,
    /The agent raised it/,
  ]);

  for (const each of [page, otherBrowser])
    await each.getByRole('tab', { name: 'Analysis' }).click();
  await press(page, 'Run the analysis');
  await expectText(page, 'Re-running analysis...');
  await expect(drawerOf(otherBrowser)).toContainText(/Suggested verdict.*Rule-based.*1 other host/);
  const consent = otherBrowser.getByRole('checkbox', { name: /^Let small write/ });
  await consent.click();
  await expect(consent).toBeChecked();
  await press(page, 'Re-run the analysis');
  await expect(drawerOf(otherBrowser)).toContainText(
    /Written by a language model: small.*<b>Routine<\/b>/,
  );
  await press(otherBrowser, 'Dismiss alert');
  await expect(drawerOf(page).getByRole('button', { name: 'Reopen alert' })).toBeVisible();
});

test('a program is allowed from its alert in two clicks, and its findings are then counted', async ({
  page,
  world,
  owner,
}) => {
  const {
    clients: [client],
  } = await providerWith(owner, 'Clinic');
  await client.host.report('restic', 'bash');
  await openSignedIn(page, `${world.url}/alerts?org=${client.entity_id}`);
  await rowsOf(page, 'Alerts').getByText('bash').click();
  await press(page, 'Allow…');
  await expectText(page, 'bash is a shell');
  await press(page, 'Cancel');

  await rowsOf(page, 'Alerts').getByText('restic').click();
  await expect(drawerOf(page)).toContainText('/usr/bin/restic');
  await press(page, 'Allow…');
  await press(page, 'Save and close 1 alert');
  await expectOpen(page, 1);
  await client.host.report('restic', 'restic');
  await page.getByRole('link', { name: 'Allow-list' }).click();
  const entries = rowsOf(page, 'Allow-list');
  await expect(entries.getByRole('cell', { name: '2', exact: true })).toBeVisible();

  await press(page, 'Allow a program');
  await fill(page, { Path: 'backup.exe', Reason: 'Nightly' });
  await press(page, 'Save');
  await expect(page.getByLabel('Path', { exact: true })).toHaveAccessibleDescription(
    /Give the whole path/,
  );
  await fill(page, { Path: '"C:\\Tools\\backup.exe"' });
  await press(page, 'Save');
  await expect(entries).toHaveText([/^backup\.exeC:\\Tools\\backup\.exe.*Nightly/, /restic/]);
  await entries.last().click();
  await press(page, 'Remove…');
  await press(page, 'Remove');
  await expect(entries).toHaveCount(1);

  await press(page, 'Allow a program');
  await fill(page, { 'SHA-256': 'a'.repeat(64), Name: 'Monitor' });
  await page.getByRole('checkbox', { name: /^Hide it/ }).check();
  await press(page, 'Save');
  await expect(page.getByRole('tab', { name: 'Hidden' })).toHaveAttribute('aria-selected', 'true');
  await entries.getByText('Monitor').click();
  await press(page, 'Add a hash…');
  await fill(page, { 'SHA-256': 'B'.repeat(64) });
  await press(page, 'Save');
  await expect(page.getByRole('list', { name: 'Further hashes' })).toContainText('b'.repeat(64));
});

test("a provider's channel is tested, and its mail leads through sign-in to the alert", async ({
  page,
  otherBrowser,
  world,
  owner,
  inbox,
}) => {
  const {
    provider,
    clients: [client],
  } = await providerWith(owner, 'Clinic');
  const address = newAddress();
  await openSignedIn(page, `${world.url}/alerts/notifications?org=${provider.entity_id}`);
  await press(page, 'Add a channel');
  await fill(page, { Addresses: `"Desk, Night" <${address}>;` });
  await press(page, 'Save');
  await press(page, 'Test');
  expect((await inbox.next(address)).subject).toContain('Test message');

  await press(page, 'Add a channel');
  await page.getByLabel('Kind').selectOption('Webhook');
  await fill(page, { Address: `${world.url}/never-called` });
  await page.getByLabel('From severity').selectOption('Critical');
  await press(page, 'Save');
  await expect(page.getByRole('figure', { name: 'Signing secret' })).toContainText('whsec_');
  await press(page, 'Done');

  await page.getByRole('tab', { name: 'Delivery log' }).click();
  await client.host.report('locker');
  await expect(rowsOf(page, 'Deliveries')).toHaveText([
    /Sent.*High ransomware alert on clinic-01/,
    /Sent.*Test message/,
  ]);
  await openSignedIn(otherBrowser, /^http\S+/m.exec((await inbox.next(address)).text)[0]);
  await expect(drawerOf(otherBrowser)).toContainText('Probably locker rewrote 1 file');
});

test.describe('at UTC+5:30', () => {
  test.use({ timezoneId: 'Asia/Kolkata' });

  test('the dashboard, the day filter and the drawer agree, and each figure leads to its rows', async ({
    page,
    world,
    owner,
  }) => {
    const {
      clients: [client],
    } = await providerWith(owner, 'Clinic');
    await client.host.report(...programs(60));
    const [{ first_seen }] = await owner.in(client).call('GET', '/alerts');
    const local = new Date(Date.parse(first_seen) + 5.5 * 3_600_000).toISOString();
    await openSignedIn(page, `${world.url}/dashboard`);
    await expect(
      page.getByRole('img', { name: 'A chart of alerts by day' }).locator('canvas'),
    ).toBeVisible();

    await page
      .getByRole('region', { name: 'By customer' })
      .getByRole('link', { name: `${client.name} 60` })
      .click();
    await expectText(page, '1–25 of 60');
    await rowsOf(page, 'Alerts').first().click();
    await expect(drawerOf(page)).toContainText(`${local.slice(11, 19)} GMT+5:30`);

    await page.goto(`${world.url}/redoubt/dashboard`);
    await press(page, 'Show as a list');
    const day = page.getByRole('link', { name: local.slice(0, 10) });
    const total = (await day.innerText()).split(/\s+/).at(-1);
    await day.click();
    await expectText(page, `1–25 of ${total}`);
  });
});
