import type { Page } from '@playwright/test';
import { expect, newAddress, test } from './fixtures';
import { chooseFromMenu, expectText, fill, openSignedIn, press, rowsOf } from './page-actions';
import type { Api } from './world/api';

const ALLOW = '/process-list/allow';
const CHANNELS = '/organization/notification-preferences';
const tab = (page: Page, name: string) => page.getByRole('tab', { name }).click();

async function clinicOf(owner: Api) {
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  const clinic = await owner.createOrganization('Clinic', { managed_by: provider.entity_id });
  return {
    provider,
    clinic,
    api: owner.in(clinic),
    host: await owner.enrolHost(clinic, 'clinic-01'),
  };
}

test("a note outlasts tabs, the drawer and a reload, and is kept with its verdict after a colleague's dismissal", async ({
  page,
  world,
  owner,
}) => {
  const { clinic, api, host } = await clinicOf(owner);
  await host.report('locker', 'other');
  const [{ entity_id }] = await api.call('GET', '/alerts?search=locker');
  await openSignedIn(page, `${world.url}/alerts?org=${clinic.entity_id}&open=${entity_id}`);
  const note = page.getByRole('textbox', { name: 'Note' });
  await tab(page, 'History');
  await note.fill('Half a thought');
  await tab(page, 'Overview');
  await press(page, 'Continue it');
  await expect(note).toHaveValue('Half a thought');
  await rowsOf(page, 'Alerts').getByText('other').click();
  await expectText(page, 'Probably other rewrote');
  await tab(page, 'History');
  await expect(note).toHaveValue('');
  await page.keyboard.press('Escape');
  await page.reload();
  await rowsOf(page, 'Alerts').getByText('locker').click();
  await press(page, 'Verdict…');
  await expect(note).toHaveValue('Half a thought');
  await page.getByRole('dialog').getByLabel('Verdict').selectOption('True positive');

  await api.call('POST', '/alerts/dismiss', { entity_id, verdict: 'benign' });
  await press(page, 'Dismiss 1 alert');
  await expectText(
    page,
    'had been dismissed already. Your verdict and note went into the history.',
  );
  await expect(page.getByText('Success')).toHaveCount(0);
  await tab(page, 'Dismissed');
  await rowsOf(page, 'Alerts').getByText('locker').click();
  await tab(page, 'History');
  await expect(page.getByRole('list', { name: 'History' })).toContainText(
    /true positive.*Half a thought.*benign/,
  );
  await expect(note).toHaveValue('');
});

test('Enter in the Allow dialog closes what was previewed, and an edit loses no expiry and no colleague’s change', async ({
  page,
  world,
  owner,
}) => {
  const { provider, clinic, api, host } = await clinicOf(owner);
  await host.report('restic', 'borg');
  await openSignedIn(page, `${world.url}/alerts?org=${clinic.entity_id}`);
  await rowsOf(page, 'Alerts').getByText('restic').click();
  await press(page, 'Allow…');
  await expectText(page, 'Saving closes 1 open alert');
  await page.getByLabel('Name', { exact: true }).pressSequentially(' job\n');
  await expectText(page, 'That closed 1 alert');

  const expires_at = new Date(Date.now() + 2000).toISOString();
  const entry = await api.call('PUT', ALLOW, { path: '/opt/old', reason: 'First', expires_at });
  const stored = async () => (await api.call('GET', '/process-list?search=/opt/old'))[0];
  await expect.poll(stored).toMatchObject({ expired: true });
  await page.goto(`${world.url}/alerts/allow-list?org=${provider.entity_id}`);
  await rowsOf(page, 'Allow-list')
    .filter({ hasText: /\/opt\/old.*Clinic/ })
    .click();
  await press(page, 'Change…');
  await fill(page, { Name: 'Mine' });
  await api.call('PUT', ALLOW, { ...entry, reason: 'Theirs' });
  await press(page, 'Save');
  await expect(page.getByRole('dialog')).toContainText(/Their changes are below.*Theirs/);
  await press(page, 'Save');
  await expectText(page, 'It has expired, so it allows nothing');
  expect(await stored()).toMatchObject({ name: 'Mine', reason: 'Theirs', expires_at });
});

test("two admins' addresses in one channel add up", async ({ page, world, owner }) => {
  const { clinic, api } = await clinicOf(owner);
  const [first, theirs, mine] = [newAddress(), newAddress(), newAddress()];
  const { entity_id } = await api.call('PUT', CHANNELS, { kind: 'mail', addresses: [first] });
  await openSignedIn(page, `${world.url}/alerts/notifications?org=${clinic.entity_id}`);
  await chooseFromMenu(page, 'Actions for Mail', 'Change…');
  await fill(page, { Addresses: `${first}, ${mine}` });
  await api.call('PUT', CHANNELS, { entity_id, addresses: [first, theirs] });
  await press(page, 'Save');
  await expect(page.getByRole('dialog')).toContainText(theirs);
  await press(page, 'Save');
  await expect(rowsOf(page, 'Channels')).toContainText([first, theirs, mine].join(', '));
});

test('the Customer filter can be applied on a laptop, and a row on a phone has its name, time and rule', async ({
  page,
  world,
  owner,
}) => {
  const { provider, api, host } = await clinicOf(owner);
  const school = await owner.createOrganization('School', { managed_by: provider.entity_id });
  await (await owner.enrolHost(school, 'school-01')).report('locker');
  await host.report('locker');
  const [{ agent_id, rule }] = await api.call('GET', '/alerts');
  await page.setViewportSize({ width: 1280, height: 800 });
  await openSignedIn(page, `${world.url}/alerts?org=${provider.entity_id}`);
  await press(page, 'Filter');
  await page.getByRole('group', { name: 'Customer' }).getByLabel('Clinic').check();
  await expect(page.getByRole('button', { name: 'Apply' })).toBeInViewport({ ratio: 1 });
  await press(page, 'Apply');
  const rows = rowsOf(page, 'Alerts');
  await expect(rows).toHaveText([/clinic-01/]);

  await api.call('PUT', '/agents', { entity_id: agent_id, name: 'Reception' });
  await page.setViewportSize({ width: 390, height: 800 });
  for (const part of [
    rows.getByText('Reception'),
    rows.getByText('locker'),
    rows.getByText(rule.title),
    rows.locator('time'),
  ])
    await expect(part).toBeInViewport({ ratio: 1 });
});
