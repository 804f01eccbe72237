import type { Page } from '@playwright/test';
import { expect, test } from './fixtures';
import {
  chooseFromMenu,
  expectAccessible,
  expectText,
  fill,
  goTo,
  openSignedIn,
  press,
  rowsOf,
  sidebarOf,
} from './page-actions';
import { watchPage } from './watch-page';
import type { Api } from './world/api';

function publish(api: Api, version: string, organizations?: string[]) {
  const slots = [{ slot: 'invoice.tab', id: 'invoice', title: 'Invoice' }];
  const view = { id: 'tickets', title: 'Tickets', path: '/tickets', layout: 'main' };
  return api.call('POST', '/remotes', {
    description: {
      ...{ name: 'mf-tickets', title: 'Tickets', version, contract: '^1.0.0', shared: {} },
      ...{ entry: 'entry.js', views: [{ ...view, audience: 'member' }], slots },
    },
    files: [{ path: 'entry.js', content: btoa(`// ${version}`) }],
    organizations,
  });
}

const rowOf = (page: Page, version: string) =>
  rowsOf(page, 'Releases').filter({ hasText: `mf-tickets ${version}` });
const confirm = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('button', { name, exact: true }).click();

test('a release is staged, shows its failures live, and is promoted and rolled back', async ({
  page,
  ownWorld,
}) => {
  const { world, owner } = await ownWorld();
  const clinic = await owner.createOrganization('Clinic');
  const bakery = await owner.createOrganization('Bakery');
  await publish(owner, '1.0.0');
  const problems = watchPage(page);
  await openSignedIn(page, `${world.url}/organizations`);
  await goTo(page, 'Releases');
  await expect(rowOf(page, '1.0.0')).toHaveText(/In useEveryoneNone/);

  await publish(owner, '1.1.0', [clinic.name]);
  await expect(rowOf(page, '1.1.0')).toContainText(`Staged${clinic.name}`);
  await expect(rowOf(page, '1.0.0')).toContainText(`Everyone but ${clinic.name}`);
  await owner.in(clinic).call('POST', '/remotes/failures', {
    ...{ name: 'mf-tickets', version: '1.1.0', part: 'tickets' },
    ...{ stage: 'render', reason: 'error', location: 'entry.js:1:9' },
  });
  await expect(rowOf(page, '1.1.0')).toContainText('1 render');
  await expectAccessible(page);

  await rowOf(page, '1.1.0').getByText('mf-tickets').click();
  const drawer = page.getByRole('complementary', { name: 'Release details' });
  await expect(drawer).toContainText('tickets failed to render 1 time');
  await expect(drawer).toContainText(`Seen in ${clinic.name}`);
  await expect(drawer).toContainText('this console has no slot invoice.tab');
  await expectAccessible(page);

  await press(page, 'Change organizations');
  await page.getByRole('checkbox', { name: clinic.name }).uncheck();
  await confirm(page, 'Stage');
  await expect(page.getByRole('dialog')).toContainText('Choose at least one organization');
  await page.getByRole('checkbox', { name: bakery.name }).check();
  await expectAccessible(page);
  await confirm(page, 'Stage');
  await expectText(page, `mf-tickets 1.1.0 is staged for ${bakery.name}.`);
  expect(await owner.call('GET', '/remotes/staged')).toMatchObject([
    { organization_ids: [bakery.entity_id] },
  ]);

  await press(page, 'Promote');
  await expect(page.getByRole('dialog')).toContainText('reported 1 failure of this release');
  await confirm(page, 'Promote');
  await expect(drawer).toContainText('Given toEveryone');
  await press(page, 'Roll back');
  await expect(page.getByRole('dialog')).toContainText('gets 1.0.0, in place of 1.1.0');
  await confirm(page, 'Roll back');
  await expectText(page, 'Everyone has mf-tickets 1.0.0.');
  await expect(drawer).toContainText('Unused');
  expect(problems).toEqual([]);
});

test('a rollback that another admin has made meanwhile is not made twice', async ({
  page,
  ownWorld,
}) => {
  const { world, owner } = await ownWorld();
  await publish(owner, '1.0.0');
  await publish(owner, '1.1.0', [(await owner.createOrganization('Clinic')).entity_id]);
  await openSignedIn(page, `${world.url}/releases`);
  await chooseFromMenu(page, 'Actions for mf-tickets 1.1.0', 'Roll back');
  await expect(page.getByRole('dialog')).toContainText('Nobody else is affected');
  await owner.call('POST', '/remotes/rollback', { name: 'mf-tickets' });
  await confirm(page, 'Roll back');
  await expect(page.getByRole('dialog')).toContainText('have changed since you looked');
  await press(page, 'Cancel');
  await expect(rowOf(page, '1.0.0')).toContainText('In use');
});

test('only a platform admin is offered the screen, and a key that publishes', async ({
  page,
  otherBrowser,
  world,
  owner,
  member,
}) => {
  const platform = (await owner.call('GET', '/user/organizations')).find(
    ({ organization_type }) => organization_type === 'superadmin',
  );
  const keys = `${world.url}/api-keys?org=${platform.entity_id}`;
  await openSignedIn(page, keys);
  await press(page, 'New API key');
  await page.getByRole('checkbox', { name: /^Publish/ }).check();
  await expect(page.getByRole('checkbox', { name: /^Enroll/ })).not.toBeChecked();
  await expect(page.getByRole('dialog')).toContainText("runs with every user's rights");
  await fill(page, { Label: 'Tickets pipeline', Remotes: 'mf-tickets, Billing' });
  await press(page, 'Create');
  await expect(page.getByRole('dialog')).toContainText('Billing is not a name such as');
  await expectAccessible(page);
  await fill(page, { Remotes: 'mf-tickets, mf-logs' });
  await press(page, 'Create');
  const secret = await page.getByText(/^rdk_[0-9a-f]{20,}$/).textContent();
  expect(await owner.as(secret).call('GET', '/remotes')).toMatchObject([{ name: 'mf-logs' }]);
  await press(page, 'I have copied it');
  await chooseFromMenu(page, 'Actions for Tickets pipeline', 'Edit');
  await fill(page, { Remotes: 'mf-tickets' });
  await press(page, 'Save');
  await expect.poll(() => owner.as(secret).call('GET', '/remotes')).toEqual([]);

  await openSignedIn(otherBrowser, keys, await member(platform, 'admin'));
  await expect(rowsOf(otherBrowser, 'API keys').getByText('Publish: mf-tickets')).toBeVisible();
  await expect(sidebarOf(otherBrowser).getByRole('link', { name: 'Releases' })).toHaveCount(0);
  await press(otherBrowser, 'New API key');
  await expect(otherBrowser.getByRole('checkbox', { name: /^Enroll/ })).toBeVisible();
  await expect(otherBrowser.getByRole('checkbox', { name: /^Publish/ })).toHaveCount(0);
});
