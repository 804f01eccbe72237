import { readFile } from 'node:fs/promises';
import { expect, newAddress, test } from './fixtures';
import {
  chooseFromMenu,
  expectHeading,
  expectText,
  fill,
  openSignedIn,
  press,
  rowsOf,
  switchTo,
} from './page-actions';

test('a client is edited, moved, deleted and restored, and its old provider sees it go', async ({
  page,
  otherBrowser,
  world,
  owner,
  member,
}) => {
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  const next = await owner.createOrganization('Next', { organization_type: 'mssp' });
  const client = await owner.createOrganization('Клиника', { managed_by: provider.entity_id });
  await (await owner.enrolHost(client, 'files-01')).report('openssl');
  await openSignedIn(
    otherBrowser,
    `${world.url}/alerts?org=${client.entity_id}`,
    await member(provider, 'admin'),
  );
  await expect(rowsOf(otherBrowser, 'Alerts')).toHaveCount(1);

  await openSignedIn(page, `${world.url}/organizations?search=${provider.name}`);
  const rows = rowsOf(page, 'Organizations');
  await chooseFromMenu(page, `Actions for ${provider.name}`, 'Delete');
  await fill(page, { 'Type its name to confirm': provider.name });
  await press(page, 'Delete');
  await expectText(page, 'still has clients');
  await expect(rows).toHaveCount(2);

  await page.setViewportSize({ width: 1920, height: 900 });
  await page.getByRole('searchbox').fill(client.name.toLowerCase());
  await expect(rows.getByRole('cell')).toHaveText([
    client.name,
    // Its agent also cannot stop a process, and is old.
    'Incident +2',
    '1 alert only',
    /: 11 ransomware$/,
    '1 ransomware',
    'Client',
    provider.name,
    '1 of 1',
    '0',
    '',
  ]);
  await chooseFromMenu(page, `Actions for ${client.name}`, 'Edit');
  await fill(page, { "Contact's phone": '+44 20 7946 0000' });
  await page.getByLabel('Managed by').selectOption(next.name);
  await press(page, 'Save');
  await expect(rows).toContainText([next.name]);
  await expectHeading(otherBrowser, 'You have no access to this organization');

  await chooseFromMenu(page, `Actions for ${client.name}`, 'Delete');
  await press(page, 'Delete');
  await expectText(page, 'The name does not match.');
  await fill(page, { 'Type its name to confirm': client.name });
  await press(page, 'Delete');
  await expectText(page, `${client.name} was deleted.`);
  await page.getByRole('tab', { name: 'Deleted' }).click();
  await rowsOf(page, 'Deleted organizations')
    .filter({ hasText: client.name })
    .getByRole('button', { name: 'Restore' })
    .click();
  await expectText(page, `${client.name} was restored.`);
  expect(await owner.in(client).call('GET', '/alerts/grouped/count')).toEqual({ total: 1 });
});

test("a provider's users: a pasted list, roles, the export, and a removal with all that would outlast it", async ({
  page,
  otherBrowser,
  world,
  inbox,
  owner,
  member,
}) => {
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  const client = await owner.createOrganization('Client', { managed_by: provider.entity_id });
  const leaver = await member(provider, 'analyst');
  await member(client, 'admin');
  await member(client, 'admin', leaver.email);
  await leaver.api.call('POST', `/organization/${client.entity_id}/api_keys`, {
    label: 'Left behind',
  });
  await openSignedIn(otherBrowser, `${world.url}/users`, leaver);
  await openSignedIn(page, `${world.url}/users`, await member(provider, 'admin'));

  const [first, second] = [newAddress(), newAddress()];
  await press(page, 'Invite a list');
  await fill(page, { Addresses: `夜勤 担当 <${first}>; ${second}\nbroken@` });
  await press(page, 'Preview');
  await expect(page.getByRole('table', { name: 'Will be invited' }).getByRole('row')).toHaveText([
    /Role/,
    /夜勤 担当.*Analyst/,
    new RegExp(second),
  ]);
  expect(inbox.mails.filter(({ to }) => to === first)).toEqual([]);
  await press(page, 'Send 2 invitations');
  await expectText(page, '2 invited, 1 not:');
  await expect(page.getByRole('dialog')).toContainText('Line 2, broken@');
  await expect(page.getByLabel('Addresses')).toHaveValue('broken@');
  await press(page, 'Cancel');
  await expect(rowsOf(otherBrowser, 'Users').filter({ hasText: first })).toContainText(
    /夜勤 担当.*Invited/,
  );
  await inbox.nextLink(second);
  await chooseFromMenu(page, `Actions for ${second}`, 'Resend the invitation');
  await inbox.nextLink(second);

  await chooseFromMenu(page, 'Actions for Sample admin', 'Change role or customers');
  await page.getByLabel('Role', { exact: true }).selectOption('Viewer');
  await press(page, 'Save');
  await expect(page.getByRole('dialog')).toContainText(/last admin|only admin/);
  await expect(page.getByLabel('Role', { exact: true })).toHaveValue('viewer');
  await press(page, 'Cancel');
  await expect(rowsOf(page, 'Users').filter({ hasText: 'Sample admin' })).toContainText('Admin');

  await chooseFromMenu(page, 'Actions for Sample analyst', 'Remove');
  await expect(
    page.getByRole('list', { name: 'Also revoke what' }).getByRole('listitem'),
  ).toHaveText([/admin membership of .* In Client/, /Left behind/]);
  await press(page, 'Remove');
  await expectHeading(otherBrowser, 'You have no access to this organization');
  expect(await leaver.api.call('GET', '/user/organizations')).toEqual([]);
  expect(await owner.call('GET', `/organization/${client.entity_id}/api_keys`)).toMatchObject([
    { status: 'inactive' },
  ]);

  await switchTo(page, client);
  const download = page.waitForEvent('download');
  await press(page, 'Export access');
  const csv = await readFile(await (await download).path(), 'utf8');
  expect(csv).toContain(`${provider.name} (admin)`);
  expect(csv).not.toContain(leaver.email);
});

test('the owner makes an employee, who can then enter any organization', async ({
  page,
  otherBrowser,
  world,
  owner,
  member,
}) => {
  const user = await member(await owner.createOrganization('Home'), 'viewer');
  const other = await owner.createOrganization('Other');
  await openSignedIn(page, `${world.url}/organizations/staff`);
  await press(page, 'Add an employee');
  await fill(page, { Email: user.email });
  await press(page, 'Grant');
  await expect(rowsOf(page, 'Platform staff').filter({ hasText: user.email })).toContainText(
    'NoYes',
  );
  await openSignedIn(otherBrowser, `${world.url}/alerts`, user);
  await switchTo(otherBrowser, other);
  await expect(otherBrowser).toHaveURL(new RegExp(other.entity_id));
});
