import { expect, newAddress, test } from './fixtures';
import {
  chooseFromMenu,
  expectHeading,
  expectText,
  fill,
  openSignedIn,
  press,
  rowsOf,
} from './page-actions';

const CHANNELS = '/organization/notification-preferences';

test('a move lists what the provider leaves behind, keeps what is unticked, and adds to another edit', async ({
  page,
  otherBrowser,
  world,
  owner,
  member,
}) => {
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  const managed = { managed_by: provider.entity_id };
  const [client, sibling] = [
    await owner.createOrganization('Clinic', managed),
    await owner.createOrganization('Harbour', managed),
  ];
  const staff = (await member(provider, 'admin')).api.in(client);
  await staff.call('PUT', CHANNELS, {
    kind: 'mail',
    label: 'Desk',
    addresses: ['soc@provider.example', 'it@clinic.example'],
  });
  await staff.call('POST', `/organization/${client.entity_id}/api_keys`, { label: 'Rollout' });
  await openSignedIn(otherBrowser, `${world.url}/users`, await member(client, 'viewer'));
  await openSignedIn(page, `${world.url}/organizations?search=${client.name}`);

  await chooseFromMenu(page, `Actions for ${client.name}`, 'Edit');
  await fill(page, { Name: sibling.name.toUpperCase() });
  await expectText(page, `${provider.name} already has a client named ${sibling.name}.`);
  await fill(page, { Name: client.name });
  await page.getByLabel('Managed by').selectOption('No provider');
  const kept = page.getByRole('checkbox', { name: 'it@clinic.example' });
  await kept.uncheck();
  await staff.call('PUT', '/organization', { contact_phone: '555 0100' });
  await press(page, 'Save');
  await expect(page.getByRole('dialog')).toContainText(
    /Sample admin changed.*Contact's phone555 0100/,
  );
  await expect(kept).not.toBeChecked();
  await press(page, 'Save');
  await expectText(page, `${client.name} was saved.`);

  const all = await owner.call('GET', '/organization/all');
  expect(all.find(({ name }) => name === client.name)).toMatchObject({
    managed_by: null,
    contact_phone: '555 0100',
  });
  expect(await owner.in(client).call('GET', CHANNELS)).toContainEqual(
    expect.objectContaining({ addresses: ['it@clinic.example'], enabled: true }),
  );
  expect(await owner.call('GET', `/organization/${client.entity_id}/api_keys`)).toMatchObject([
    { status: 'inactive' },
  ]);

  await owner.call('DELETE', `/organization/${client.entity_id}`);
  await expectHeading(otherBrowser, `${client.name} has been deleted`);
});

test('a refused row keeps its header for the second try, and a refused mail does not read "Invited"', async ({
  page,
  world,
  owner,
  member,
  inbox,
}) => {
  const client = await owner.createOrganization('Clinic');
  const [refused, corrected] = [newAddress(), newAddress()];
  inbox.refuseAlways(refused);
  await openSignedIn(page, `${world.url}/users`, await member(client, 'admin'));
  await press(page, 'Invite a list');
  const mistyped = `Role,Name,Email\nviewer,Day Shift,${corrected.replace('@', '.')}`;
  await fill(page, { Addresses: `${mistyped}\nadmin,Night Shift,${refused}` });
  await page.getByRole('button', { name: 'Preview' }).dblclick();
  await expect(page.getByRole('table', { name: 'Will be invited' })).toContainText('Admin');
  await press(page, 'Send 1 invitation');
  await expect(page.getByLabel('Addresses')).toHaveValue(mistyped);
  await fill(page, { Addresses: `Role,Name,Email\nviewer,Day Shift,${corrected}` });
  await press(page, 'Preview');
  await press(page, 'Send 1 invitation');

  await expect(rowsOf(page, 'Users')).toContainText([
    /Day Shift.*Viewer\s*Invited/,
    /Night Shift.*Not sent/,
  ]);
  await expectText(page, new RegExp(`${refused}: .*550`));
});

test('a Save that is quicker than the lists moves nothing unseen, and a move that ends alert-only mode says so', async ({
  page,
  world,
  owner,
  member,
}) => {
  const provider = (name: string) => owner.createOrganization(name, { organization_type: 'mssp' });
  const [former, next] = [await provider('Former'), await provider('Next')];
  const client = await owner.createOrganization('Clinic', { managed_by: former.entity_id });
  await owner.enrolHost(client, 'files-01');
  await (
    await member(former, 'admin')
  ).api.call('POST', `/organization/${client.entity_id}/api_keys`, { label: 'Rollout' });
  const locked = {
    layer: 'provider',
    settings: { alert_only_mode: false },
    locks: { alert_only_mode: true },
  };
  await owner.in(next).call('PUT', '/settings', locked);
  await openSignedIn(page, `${world.url}/organizations?search=${client.name}`);

  let answer: () => void;
  const held = new Promise<void>((resolve) => (answer = resolve));
  await page.route(/provider_footprint/, (route) => held.then(() => route.continue()));
  await chooseFromMenu(page, `Actions for ${client.name}`, 'Edit');
  await page.getByLabel('Managed by').selectOption(next.name);
  await press(page, 'Save');
  answer();
  await expect(page.getByRole('dialog')).toContainText(
    /Nothing was changed yet.*Rollout.*alert-only mode.*files-01/,
  );
  await press(page, 'Save');
  await expect(rowsOf(page, 'Organizations')).toContainText([next.name]);
});
