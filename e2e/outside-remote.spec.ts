/** A team's way from an empty folder to a published remote, with nothing from the checkout. */
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, OWNER, test } from './fixtures';
import {
  expectHeading,
  expectLive,
  expectText,
  goTo,
  openSignedIn,
  sidebarOf,
} from './page-actions';
import { watchPage } from './watch-page';
import { installedPackage } from './world/packed';
import { Repository } from './world/repository';
import type { World } from './world/world';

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

test('a remote is made outside the checkout, developed against the server, and published', async ({
  page,
  otherBrowser,
  ownWorld,
}) => {
  test.setTimeout(900_000);
  const redoubt = `'${await installedPackage()}/node_modules/.bin/redoubt'`;
  const { world, owner } = await ownWorld({}, `${redoubt} serve`);
  const query = `?org=${(await owner.createOrganization('Client')).entity_id}`;

  const repository = await test.step('create and install', () => create(world, redoubt));
  await test.step('test and lint', () => check(repository));

  await test.step("hot reload, in the developer's browser only", async () => {
    const dev = await develop(repository, page, query);
    await openSignedIn(otherBrowser, `${world.url}/acme-notes${query}`);
    await expectText(otherBrowser, 'Page not found');
    await expect(menuItem(otherBrowser, 'Notes')).toHaveCount(0);
    await page.goto('about:blank');
    await dev.stop();
  });

  await test.step('build and publish', async () => {
    expect(await repository.run('npm run build').succeeds()).toContain(
      'mf-acme-notes 1.0.0 is built',
    );
    const admin = { REDOUBT_EMAIL: OWNER.email, REDOUBT_PASSWORD: OWNER.password };
    expect(await repository.run('npm run release', admin).succeeds()).toContain(
      'mf-acme-notes 1.0.0 is in use',
    );
    await otherBrowser.reload();
    await goTo(otherBrowser, 'Notes');
    await expectHeading(otherBrowser, 'Our hosts');
    await expectText(otherBrowser, 'No hosts yet');
  });
});
