/** A team's way from an empty folder to a published remote, with nothing from the checkout. */
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, test } from './fixtures';
import {
  expectHeading,
  expectLive,
  expectText,
  goTo,
  openSignedIn,
  openTab,
  rowsOf,
  sidebarOf,
} from './page-actions';
import { watchPage } from './watch-page';
import { installedPackage } from './world/packed';
import { Repository } from './world/repository';
import { ROOT, type World } from './world/world';

const SCREEN = 'src/HostList.tsx';
const menuItem = (page: Page, name: string) =>
  sidebarOf(page).getByRole('link', { name, exact: true });

async function create(world: World, redoubt: string) {
  await world.run(`${redoubt} remote create acme-notes --server ${world.url}`).succeeds();
  // As a pipeline might check it out.
  renameSync(join(world.home, 'acme-notes'), join(world.home, 'job 1'));
  const repository = new Repository(world, join(world.home, 'job 1'));
  await repository.install();
  return repository;
}

async function check(repository: Repository) {
  expect(await repository.run('npm test').succeeds()).toMatch(/Tests: +2 passed, 2 total/);
  await repository.run('npm run lint').succeeds();

  repository.write('src/wrong.ts', "export { Button } from '@fluentui/react-components';\n");
  const refused = repository.run('npm run lint');
  expect([await refused.ended, refused.output]).toEqual([
    1,
    expect.stringContaining('Take it from @redoubt/shared-ui'),
  ]);
  rmSync(join(repository.folder, 'src/wrong.ts'));
}

/** Leaves the screen's heading as "Our hosts", and its menu item as "Notes". */
async function develop(repository: Repository, page: Page, query: string) {
  const dev = await repository.develop();
  const problems = watchPage(page);
  await openSignedIn(page, `${dev.url}/acme-notes${query}`);
  await expectHeading(page, 'Acme notes');
  await expectText(page, 'No hosts yet');

  await page.evaluate(() => Object.assign(window, { isSamePage: true }));
  repository.change(SCREEN, 'title="Acme notes"', 'title={notDefined}');
  await expectText(page, 'notDefined is not defined');
  repository.change(SCREEN, 'title={notDefined}', 'title="Our hosts"');
  await expectHeading(page, 'Our hosts');
  expect(await page.evaluate(() => 'isSamePage' in window)).toBe(true);

  repository.change('src/outline.ts', "label: 'Acme notes'", "label: 'Notes'");
  await expect(menuItem(page, 'Notes')).toBeVisible();
  await expectLive(page);
  expect(problems).toEqual([]);
  return dev;
}

/** The example of the manual's page on slots. */
function addRunbook(repository: Repository) {
  const page = readFileSync(join(ROOT, 'docs/slots.md'), 'utf8');
  const [outline, loader, component] = [...page.matchAll(/```tsx?\n(.*?)```/gs)].map(
    ([, code]) => code,
  );
  repository.write('src/Runbook.tsx', component);
  repository.change('src/remote.ts', '  api:', `${loader}  api:`);
  repository.change('src/outline.ts', '  views:', `${outline}  views:`);
}

/** Opens the customer's alert afresh, and gives its Runbook tab. */
async function runbookIn(page: Page, url: string, { entity_id }: { entity_id: string }) {
  await page.goto(`${url}/alerts?org=${entity_id}`);
  await rowsOf(page, 'Alerts').getByText('openssl').click();
  await expect(page.getByRole('tab', { name: 'History' })).toBeVisible();
  return page.getByRole('tab', { name: 'Runbook' });
}

test('a remote is made outside the checkout, developed, staged with a key, promoted and rolled back', async ({
  page,
  otherBrowser,
  ownWorld,
}) => {
  test.setTimeout(900_000);
  const redoubt = `'${await installedPackage()}/node_modules/.bin/redoubt'`;
  const { world, owner } = await ownWorld({}, `${redoubt} serve`);
  const query = `?org=${(await owner.createOrganization('Client')).entity_id}`;
  const [pilot, other] = [
    await owner.createOrganization('Pilot'),
    await owner.createOrganization('Other'),
  ];
  for (const customer of [pilot, other])
    await (await owner.enrolHost(customer, 'files-01')).report('openssl');
  const platform = (await owner.call('GET', '/user/organizations')).find(
    ({ organization_type }) => organization_type === 'superadmin',
  );
  const { secret } = await owner.call('POST', `/organization/${platform.entity_id}/api_keys`, {
    label: 'Pipeline',
    scopes: ['publish'],
    remotes: ['mf-acme-notes'],
  });

  const repository = await test.step('create and install', () => create(world, redoubt));
  const withKey = (line: string) => repository.run(line, { REDOUBT_API_KEY: secret }).succeeds();
  const tabsIn = async (...customers: { entity_id: string }[]) => {
    const counts = [];
    for (const each of customers)
      counts.push(await (await runbookIn(otherBrowser, world.url, each)).count());
    return counts;
  };

  await test.step('publish it as it was made', async () => {
    expect(await withKey('npm run release')).toContain('mf-acme-notes 1.0.0 is in use');
    await openSignedIn(otherBrowser, `${world.url}/agents${query}`);
    await goTo(otherBrowser, 'Acme notes');
    await expectText(otherBrowser, 'No hosts yet');
  });

  addRunbook(repository);
  await test.step('test and lint', () => check(repository));

  await test.step("hot reload, in the developer's browser only", async () => {
    const dev = await develop(repository, page, query);
    await (await runbookIn(page, dev.url, other)).click();
    await expectText(page, 'Call the owner of files-01.');
    repository.change('src/Runbook.tsx', 'Call the', 'Page the');
    await expectText(page, 'Page the owner of files-01.');

    await otherBrowser.reload();
    await expectHeading(otherBrowser, 'Acme notes');
    await expect(menuItem(otherBrowser, 'Notes')).toHaveCount(0);
    await page.goto('about:blank');
    await dev.stop();
  });

  await test.step('stage it for one customer', async () => {
    await repository.run('npm version minor').succeeds();
    expect(await withKey(`npm run release -- --organization '${pilot.name}'`)).toContain(
      pilot.name,
    );
    expect(await tabsIn(other, pilot)).toEqual([0, 1]);
    await openTab(otherBrowser, 'Runbook');
    await expectText(otherBrowser, 'Page the owner of files-01.');
  });

  await test.step('promote it, and roll it back', async () => {
    await withKey('npx redoubt remote promote mf-acme-notes');
    expect(await tabsIn(other, pilot)).toEqual([1, 1]);
    expect(await withKey('npx redoubt remote rollback mf-acme-notes')).toContain(
      '1.0.0 is in use, in place of 1.1.0',
    );
    expect(await tabsIn(other, pilot)).toEqual([0, 0]);
  });
});
