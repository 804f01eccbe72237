import type { Page, Route } from '@playwright/test';
import { expect, test } from './fixtures';
import { expectLive, fillSignIn, openSignedIn, rowsOf, sidebarOf } from './page-actions';

test.use({ saveData: false });

const ALL_FILES = '**/remotes/mf-alerts/**';
const CHUNKS = /\/remotes\/mf-alerts\/\d+\./;

const script = (body: string) => (route: Route) =>
  route.fulfill({ contentType: 'text/javascript', body });

async function throwWhileRendering(route: Route) {
  const body = await (await route.fetch()).text();
  await script(body.replace('"Search alerts"', '(()=>{throw new Error("broken view")})()'))(route);
}

const FAULTS: Record<string, [string | RegExp, (route: Route) => unknown, string]> = {
  'answers 404': [ALL_FILES, (route) => route.fulfill({ status: 404 }), 'could not be downloaded'],
  'has lost a chunk': [
    CHUNKS,
    (route) => route.fulfill({ status: 404 }),
    'could not be downloaded',
  ],
  hangs: [ALL_FILES, () => {}, 'taking too long'],
  'hangs on a chunk': [CHUNKS, () => {}, 'taking too long'],
  'throws as it loads': [ALL_FILES, script('throw new Error("broken build")'), 'broken build'],
  'throws as it renders': [CHUNKS, throwWhileRendering, 'broken view'],
};

const failureOf = (page: Page) =>
  page.getByRole('alert').filter({ hasText: 'Alerts is unavailable' });

for (const [fault, [files, handler, cause]] of Object.entries(FAULTS)) {
  test(`when a remote ${fault}, the rest works and Retry recovers`, async ({
    page,
    world,
    owner,
  }) => {
    const client = await owner.createOrganization('Client');
    await (await owner.enrolHost(client, 'files-01')).report('openssl');
    let broken = true;
    await page.route(files, (route) => (broken ? handler(route) : route.continue()));

    await openSignedIn(page, `${world.url}/alerts?org=${client.entity_id}`);
    await expect(failureOf(page)).toContainText(cause);
    await expect(sidebarOf(page).getByRole('link', { name: 'Alerts 1 open' })).toBeVisible();
    await sidebarOf(page).getByRole('link', { name: 'Agents', exact: true }).click();
    await expect(rowsOf(page, 'Agents')).toContainText(['files-01']);

    await sidebarOf(page)
      .getByRole('link', { name: /^Alerts/ })
      .click();
    await expect(failureOf(page)).toContainText(cause);
    await page.evaluate(() => Object.assign(window, { notReloaded: true }));
    broken = false;
    await failureOf(page).getByRole('button', { name: 'Retry' }).click();
    await expect(rowsOf(page, 'Alerts')).toContainText(['openssl']);
    expect(await page.evaluate(() => 'notReloaded' in window)).toBe(true);
  });
}

test('a remote built for another contract is refused before its code is fetched', async ({
  page,
  world,
  owner,
}) => {
  const fetched: string[] = [];
  page.on(
    'request',
    (request) => request.url().includes('mf-alerts') && fetched.push(request.url()),
  );
  await page.route('**/config.json', async (route) => {
    const json = await (await route.fetch()).json();
    json.remotes.find(({ name }) => name === 'mf-alerts').contract = '^99.0.0';
    await route.fulfill({ json });
  });
  await openSignedIn(
    page,
    `${world.url}/alerts?org=${(await owner.createOrganization('Client')).entity_id}`,
  );
  await expect(failureOf(page)).toContainText('It needs contract ^99.0.0');
  expect(fetched).toEqual([]);
});

test('the sign-in page fetches no remote but its own', async ({ page, world, owner: _owner }) => {
  const remotes = new Set<string>();
  page.on('request', (request) =>
    remotes.add(request.url().match(/remotes\/([^/]+)/)?.[1] ?? 'shell'),
  );
  await page.goto(`${world.url}/login`);
  await page.getByLabel('Email', { exact: true }).fill('typed while anything else could load');
  expect([...remotes].sort()).toEqual(['mf-auth', 'shell']);
  await fillSignIn(page);
  await expectLive(page);
});
