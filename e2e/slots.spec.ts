import type { Page } from '@playwright/test';
import { expect, test } from './fixtures';
import {
  expectAccessible,
  expectHeading,
  expectLive,
  expectText,
  goTo,
  openSignedIn,
  openTab,
  press,
  rowsOf,
  sidebarOf,
  switchTo,
} from './page-actions';
import { watchPage } from './watch-page';
import type { Api } from './world/api';
import { notesRelease } from './world/slot-remote';

async function customerWithAlert(owner: Api, name: string) {
  const client = await owner.createOrganization(name);
  await (await owner.enrolHost(client, 'files-01')).report('openssl');
  return client;
}

const openAlert = (page: Page) => rowsOf(page, 'Alerts').getByText('openssl').click();
const setBroken = (page: Page, breakNotes: boolean) =>
  page.evaluate((value) => Reflect.set(window, 'breakNotes', value), breakNotes);

async function expectTabAndAction(page: Page, subject: string) {
  await openTab(page, 'Notes');
  await expectText(page, `${subject}, seen from Clinic`);
  await expectAccessible(page);
  await press(page, 'Add a note…');
  // A moment after it opens, all but the dialog is hidden from a screen reader. It has no control.
  await expect(page.getByRole('main')).toHaveCount(0);
  await expect(page.getByRole('dialog', { name: `Note on ${subject}` })).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

test.use({ saveData: false });

test("a remote adds to other remotes' screens, and runs only when a part is opened", async ({
  page,
  ownWorld,
}) => {
  test.slow();
  const { world, owner } = await ownWorld();
  const client = await customerWithAlert(owner, 'Clinic');
  const release = notesRelease('1.0.0');
  const future = { slot: 'report.page', id: 'future', title: 'Future' };
  release.description.slots = [future, ...release.description.slots];
  await owner.call('POST', '/remotes', release);
  const problems = watchPage(page);

  const idle = page.waitForRequest(/remotes\/mf-policies/);
  await openSignedIn(page, `${world.url}/alerts?org=${client.entity_id}`);
  await openAlert(page);
  await expect(page.getByRole('tab', { name: 'Notes' })).toBeVisible();
  // A wiper's damage is no part of a ransomware alert.
  await expect(page.getByRole('tab', { name: 'Damage' })).toHaveCount(0);
  await idle;
  await page.waitForLoadState('networkidle');
  expect(await page.evaluate(() => 'notesHaveRun' in window)).toBe(false);
  await expectTabAndAction(page, 'ransomware alert openssl');

  await openTab(page, 'Overview');
  await page.getByRole('link', { name: /^incident #1/ }).click();
  await expectHeading(page, /^#1/);
  await expectTabAndAction(page, 'incident 1');
  await openTab(page, 'Response');
  await expectHeading(page, 'Timeline');

  await goTo(page, 'Agents');
  await rowsOf(page, 'Agents').getByText('files-01').click();
  await expectTabAndAction(page, 'agent files-01');
  await openTab(page, 'Wiper damage');
  await expectText(page, 'No file is known to be damaged in a wiper attack.');

  const card = page.getByRole('region', { name: 'Recent notes' });
  await page.goto(`${world.url}/overview?org=${client.entity_id}`);
  await expect(card).toContainText('Cards for 1,');
  await expectAccessible(page);
  await goTo(page, 'Organizations');
  await expect(card).toContainText('Cards for 3,');
  expect(problems).toEqual([]);
});

test('a part that fails is named in its own place, and reported without the page', async ({
  page,
  ownWorld,
}) => {
  const { world, owner } = await ownWorld();
  const client = await customerWithAlert(owner, 'Clinic');
  await owner.call('POST', '/remotes', notesRelease('1.0.0'));
  const reports = [];
  page.on('response', (response) => {
    if (response.url().endsWith('/remotes/failures') && response.ok())
      reports.push(response.request().postDataJSON());
  });
  await page.route('**/remotes/mf-notes/**', (route) => route.fulfill({ status: 404 }));
  await openSignedIn(page, `${world.url}/alerts?org=${client.entity_id}`);
  await openAlert(page);

  await press(page, 'Add a note…');
  await expect(page.getByRole('dialog')).toContainText('Its code could not be downloaded.');
  await press(page, 'Close');
  await page.unroute('**/remotes/mf-notes/**');
  await setBroken(page, true);
  await openTab(page, 'Notes');
  const failure = page
    .getByRole('alert')
    .filter({ hasText: 'Notes, from Team notes, is unavailable' });
  await press(page, 'Retry');
  await expect(failure).toContainText('No notes for ransomware alert openssl');
  await expect(failure).toContainText('mf-notes 1.0.0');
  await expect(rowsOf(page, 'Alerts')).toHaveCount(1);
  await openTab(page, 'History');
  await openTab(page, 'Notes');
  await expect(failure).toBeVisible();

  await setBroken(page, false);
  await press(page, 'Retry');
  await expectText(page, 'ransomware alert openssl, seen from Clinic');
  const of = { name: 'mf-notes', version: '1.0.0' };
  const download = { ...of, stage: 'load', reason: 'download' };
  const location = expect.stringMatching(/^[\w.]+\.js:\d+:\d+$/);
  expect(reports).toEqual([
    { ...download, part: 'alert-action' },
    { ...download, part: 'alert-tab' },
    { ...of, part: 'alert-tab', stage: 'render', reason: 'error', location },
  ]);
});

test('one tab runs the release of whichever organization it is in', async ({ page, ownWorld }) => {
  test.slow();
  const { world, owner } = await ownWorld();
  const [pilot, other] = [
    await customerWithAlert(owner, 'Pilot'),
    await customerWithAlert(owner, 'Other'),
  ];
  const screen = {
    id: 'notes',
    title: 'Notes',
    path: '/notes',
    layout: 'main',
    audience: 'member',
  };
  const views = [{ ...screen, menu: { label: 'Team notes', icon: 'people', order: 90 } }];
  await owner.call('POST', '/remotes', notesRelease('1.0.0'));
  await owner.call('POST', '/remotes', {
    ...notesRelease('1.1.0', { views }),
    organizations: [pilot.entity_id],
  });
  const item = sidebarOf(page).getByRole('link', { name: 'Team notes' });
  async function expectRelease(organization: { name: string }, version: string) {
    await openAlert(page);
    await openTab(page, 'Notes');
    await expectText(page, `seen from ${organization.name} in ${version}`);
    await expectLive(page);
    await expect(page.getByRole('status', { name: 'New release' })).toHaveCount(0);
  }

  await openSignedIn(page, `${world.url}/notes?org=${pilot.entity_id}`);
  await expectText(page, `All notes, seen from ${pilot.name} in 1.1.0`);
  await goTo(page, /^Alerts/);
  await Promise.all([page.waitForEvent('load'), switchTo(page, other)]);
  await expectRelease(other, '1.0.0');
  await expect(item).toHaveCount(0);
  await Promise.all([page.waitForEvent('load'), switchTo(page, pilot)]);
  await expectRelease(pilot, '1.1.0');
  await expect(item).toBeVisible();

  await owner.call('POST', '/remotes/rollback', { name: 'mf-notes' });
  await expectText(page, 'Team notes is now at version 1.0.0.');
});
