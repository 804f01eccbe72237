/**
 * Each format's `remote` was built by that release's own preset and kit, and its `shared-exports.json`
 * lists what that release's shell supplied. Neither is ever rebuilt: a published remote is not either.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, OWNER, test } from './fixtures';
import {
  expectHeading,
  expectText,
  fill,
  goTo,
  openSignedIn,
  openTab,
  press,
  rowsOf,
  sidebarOf,
  switchTo,
} from './page-actions';
import { watchPage } from './watch-page';
import { ROOT, type World } from './world/world';

const SAMPLES = join(ROOT, 'compatibility');

const publish = (world: World, format: string) =>
  world.redoubt(
    `remote publish '${SAMPLES}/${format}/remote' --server ${world.url} --email ${OWNER.email}`,
    { REDOUBT_PASSWORD: OWNER.password },
  );

test("a remote built for an earlier release is published, and works in today's shell", async ({
  page,
  ownWorld,
}) => {
  const { world, owner } = await ownWorld();
  const client = await owner.createOrganization('Client');
  const other = await owner.createOrganization('Other');
  const addGroup = (name: string) => owner.in(client).call('POST', '/hostgroup', { name });
  await addGroup('Laptops');
  expect(await publish(world, 'format-1')).toMatch(/^mf-hello 1.0.0 is in use/);

  const problems = watchPage(page);
  await openSignedIn(page, `${world.url}/hello?org=${client.entity_id}`);
  await expectHeading(page, 'Hello');
  await expectText(page, `You are working in ${client.name}.`);
  await owner.call('PUT', '/organization', {
    entity_id: client.entity_id,
    organization_name: 'Renamed',
  });
  await expectText(page, 'You are working in Renamed.');

  await goTo(page, 'Hello groups');
  const rows = rowsOf(page, 'Groups');
  await expect(rows).toHaveText([/Laptops/]);
  await expect(rows.getByText('Laptops')).toHaveCSS('font-style', 'italic');
  await addGroup('Servers');
  await expect(rows).toHaveText([/Laptops/, /Servers/]);

  await press(page, 'New group');
  await fill(page, { Name: 'Servers' });
  await press(page, 'Add');
  await expect(page.getByRole('dialog')).toContainText('Another host group has this name');
  await fill(page, { Name: 'Kiosks' });
  await press(page, 'Add');
  await expectText(page, 'Kiosks was added.');
  await expect(rows).toHaveText([/Laptops/, /Servers/, /Kiosks/]);
  await page.getByRole('searchbox', { name: 'Search groups' }).fill('kio');
  await expect(rows).toHaveText([/Kiosks/]);

  await switchTo(page, other);
  await expectText(page, 'No groups yet.');
  expect(problems).toEqual([]);
});

test('a remote of format 2 still adds its tab and its action to an alert', async ({
  page,
  ownWorld,
}) => {
  const { world, owner } = await ownWorld();
  const client = await owner.createOrganization('Clinic');
  await (await owner.enrolHost(client, 'files-01')).report('openssl');
  expect(await publish(world, 'format-2')).toMatch(/^mf-notes 1.0.0 is in use/);

  const problems = watchPage(page);
  await openSignedIn(page, `${world.url}/alerts?org=${client.entity_id}`);
  await rowsOf(page, 'Alerts').getByText('openssl').click();
  await openTab(page, 'Notes');
  await expectText(page, 'ransomware alert openssl, seen from Clinic');
  await press(page, 'Add a note…');
  await expect(
    page.getByRole('dialog', { name: 'Note on ransomware alert openssl' }),
  ).toBeVisible();
  expect(problems).toEqual([]);
});

test('the shell still supplies every export that an earlier release supplied', async ({
  page,
  world,
}) => {
  const released = readdirSync(SAMPLES)
    .filter((name) => name.startsWith('format-'))
    .flatMap((format) =>
      Object.entries<string[]>(
        JSON.parse(readFileSync(join(SAMPLES, format, 'shared-exports.json'), 'utf8')),
      ),
    );
  await openSignedIn(page, world.url);
  await expect(sidebarOf(page)).toBeVisible();
  const missing = await page.evaluate(async (modules) => {
    const [shell] = Reflect.get(window, '__FEDERATION__').__INSTANCES__;
    const lists = modules.map(async ([module, names]) => {
      const supplied = (await shell.loadShare(module))();
      return names
        .filter((name) => supplied[name] === undefined)
        .map((name) => `${module}: ${name}`);
    });
    return (await Promise.all(lists)).flat();
  }, released);
  expect(missing).toEqual([]);
});
