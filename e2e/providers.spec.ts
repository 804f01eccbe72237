import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures';
import {
  chooseFromMenu,
  expectText,
  fill,
  openSignedIn,
  openTab,
  press,
  rowsOf,
} from './page-actions';
import { watchPage } from './watch-page';
import { ROOT } from './world/world';

// The rule names only this test's folder, so nothing else can be ended.
test("a provider's shared rule ends a script on a customer's host, and the customer cannot change it", async ({
  page,
  otherBrowser,
  world,
  owner,
  member,
}) => {
  test.slow();
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  const customer = await owner.createOrganization('Clinic', { managed_by: provider.entity_id });
  const api = owner.in(customer);
  await api.call('PUT', '/settings', { settings: { alert_only_mode: false } });
  const { secret } = await api.call('POST', `/organization/${customer.entity_id}/api_keys`, {
    label: 'Agents',
  });
  const folder = join(realpathSync(world.home), `shared-${customer.entity_id}`);
  mkdirSync(folder);
  writeFileSync(join(folder, 'wait.sh'), 'sleep 20\necho finished\n');
  const agent = world.run(
    `node '${ROOT}/agent/dist/redoubt-agent.cjs' run --server ${world.url} --key ${secret} --watch '${folder}' --state-dir '${folder}-state'`,
  );
  await agent.prints(/^Watching /m);
  await openSignedIn(
    otherBrowser,
    `${world.url}/settings-policy/rules`,
    await member(customer, 'admin'),
  );

  const problems = watchPage(page);
  await openSignedIn(page, `${world.url}/settings-policy/host-groups?org=${provider.entity_id}`);
  await press(page, 'New group');
  await fill(page, { Name: 'Linux servers', Systems: 'linux' });
  await page.getByLabel('Share with all customers').check();
  await expect(page.getByRole('region', { name: 'Members' })).toContainText(customer.name);
  await press(page, 'Create');
  await openTab(page, 'Script policies');
  await press(page, 'New rule');
  await fill(page, { Name: 'No waiting', 'Script path': `${folder}/*` });
  await page.getByLabel('Hosts', { exact: true }).selectOption({ label: 'Linux servers (shared)' });
  await page.getByLabel('Action', { exact: true }).selectOption({ label: 'Block' });
  await page.getByLabel('Share with all customers').check();
  await press(page, 'Create');
  await expect(rowsOf(page, 'Rules')).toContainText([/No waiting.*All customers/]);

  await expect(rowsOf(otherBrowser, 'Rules')).toContainText([
    new RegExp(`No waiting.*${provider.name}`),
  ]);
  await expect(otherBrowser.getByRole('button', { name: 'Actions for No waiting' })).toHaveCount(0);
  await expect.poll(async () => (await api.call('GET', '/settings/rollout')).applied).toBe(1);
  const script = world.run(`bash '${folder}/wait.sh'; echo "status $?"`);
  expect(await script.succeeds()).toMatch(/^(Killed\n)?status 137\n$/);
  await agent.stop();
  expect(problems).toEqual([]);
});

test("an analyst's open console loses a customer as soon as an admin limits them to another", async ({
  page,
  otherBrowser,
  world,
  owner,
  member,
}) => {
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  const managed = { managed_by: provider.entity_id };
  const [bakery, clinic] = [
    await owner.createOrganization('Bakery', managed),
    await owner.createOrganization('Clinic', managed),
  ];
  const till = await owner.enrolHost(bakery, 'till-01');
  await (await owner.enrolHost(clinic, 'ward-01')).report('locker');
  await openSignedIn(
    otherBrowser,
    `${world.url}/alerts?scope=managed`,
    await member(provider, 'analyst'),
  );
  await expectText(otherBrowser, 'ward-01');

  await openSignedIn(page, `${world.url}/users?org=${provider.entity_id}`);
  await chooseFromMenu(page, 'Actions for Sample analyst', 'Change role or customers');
  await page.getByLabel('Customers', { exact: true }).selectOption('Only chosen customers');
  await fill(page, { 'Find customers': 'bak' });
  await page.getByRole('checkbox', { name: bakery.name }).check();
  await press(page, 'Save');
  await expectText(page, 'is now analyst, for 1 customer.');
  await expect(rowsOf(page, 'Users')).toContainText([bakery.name]);

  await expect(otherBrowser.getByText('ward-01')).toHaveCount(0);
  await till.report('locker');
  await expectText(otherBrowser, 'till-01');
  await expect(otherBrowser.getByText(clinic.name)).toHaveCount(0);
});
