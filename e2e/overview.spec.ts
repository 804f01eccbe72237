import type { Page } from '@playwright/test';
import { expect, test } from './fixtures';
import {
  expectAccessible,
  expectHeading,
  expectText,
  fill,
  goTo,
  openSignedIn,
  press,
  rowsOf,
} from './page-actions';

const linesOf = (page: Page, name: string) =>
  page.getByRole('list', { name, exact: true }).getByRole('listitem');

test('a provider sees who is at risk first, follows the figures, and puts a task off', async ({
  page,
  otherBrowser,
  world,
  owner,
  member,
}) => {
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  const client = { managed_by: provider.entity_id };
  const bakery = await owner.createOrganization('Bakery', client);
  const zoo = await owner.createOrganization('Zoo', client);
  await owner.enrolHost(bakery, 'till');
  await (await owner.enrolHost(bakery, 'oven')).poll({ stopping: true });
  await (await owner.enrolHost(zoo, 'gate')).report({ name: 'locker', severity: 'critical' });

  await openSignedIn(page, `${world.url}/organizations`, await member(provider, 'analyst'));
  await expect(linesOf(page, 'Do first').nth(0)).toContainText(
    `${zoo.name}: Incident #1, locker on gate`,
  );
  await expect(linesOf(page, 'Do first').nth(1)).toContainText('No alert can arrive from oven');
  await expect(rowsOf(page, 'Organizations')).toContainText([zoo.name, bakery.name, provider.name]);
  await expectAccessible(page);

  await page.getByRole('link', { name: '1 not reporting' }).click();
  await expect(rowsOf(page, 'Agents')).toHaveText([/oven/]);
  await page.goBack();
  await page.getByRole('link', { name: '1 ransomware' }).first().click();
  await expect(rowsOf(page, 'Alerts')).toHaveText([/locker/]);
  await page.goBack();

  await press(page, `Put off: ${bakery.name}, 1 host is not reporting`);
  await fill(page, { Until: '2020-01-01', Note: 'Away for <b>repair</b>' });
  await press(page, 'Put off');
  await expectText(page, 'Choose a day after today.');
  await fill(page, { Until: new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10) });
  await press(page, 'Put off');
  await page.getByRole('link', { name: '1 put off' }).click();
  await expect(linesOf(page, 'Put off')).toHaveText([
    /by Sample analyst .*Away for <b>repair<\/b>/,
  ]);

  await otherBrowser.setViewportSize({ width: 1280, height: 800 });
  await openSignedIn(otherBrowser, `${world.url}/agents`, await member(bakery, 'viewer'));
  await goTo(otherBrowser, 'Overview');
  await otherBrowser.setViewportSize({ width: 390, height: 800 });
  await expect(linesOf(otherBrowser, 'Do first').first()).toContainText('1 host is not reporting');
  await expect(otherBrowser.getByRole('main')).not.toContainText(/Zoo|repair/);
  await expect(otherBrowser.getByRole('button', { name: /^Put off/ })).toHaveCount(0);
  await expectAccessible(otherBrowser);

  await press(page, /^Bring back/);
  await expectText(page, 'Nothing is put off');
  await page.getByRole('tab', { name: /^Do first/ }).click();
  await page.getByRole('link', { name: 'Respond' }).click();
  await expectHeading(page, /locker on gate/);
});

test("an admin has the monthly report mailed to the customer's contact", async ({
  page,
  world,
  owner,
  inbox,
}) => {
  const clinic = await owner.createOrganization('Clinic', { email: 'desk@clinic.example' });
  await openSignedIn(page, `${world.url}/report?org=${clinic.entity_id}`);
  await press(page, 'Mail it now');
  await press(page, 'Mail it');
  await expectText(page, /names nobody/);
  await press(page, 'Cancel');

  await page.getByRole('link', { name: 'Choose who gets it each month' }).click();
  await page.getByText('Mail the monthly report to').click();
  await page.getByRole('dialog').getByRole('combobox').selectOption('contact');
  await press(page, 'Save');
  await expectText(page, /saved for/);

  await page.goBack();
  await press(page, 'Mail it now');
  await press(page, 'Mail it');
  await expectText(page, /^Mailed to desk@clinic.example/);
  expect((await inbox.next('desk@clinic.example')).subject).toContain('Security report');
});
