import { expect, OWNER, test } from './fixtures';
import {
  at,
  expectLive,
  fillSignIn,
  openSignedIn,
  rowsOf,
  sidebarOf,
  switchTo,
} from './page-actions';
import { watchPage } from './watch-page';

const SESSION_KEYS = [
  'current_organization',
  'login_type',
  'token',
  'token_expiry',
  'user_info',
].map((name) => `redoubt_${name}`);

function gate() {
  let resolve: () => void;
  const promise = new Promise<void>((open) => (resolve = open));
  return { promise, resolve };
}

test('redirects follow the session, and logout clears it in every tab', async ({
  page,
  context,
  world,
  owner: _owner,
}) => {
  const storedKeys = () =>
    page.evaluate(() =>
      Object.keys(localStorage)
        .filter((key) => key.startsWith('redoubt_'))
        .sort(),
    );
  await page.goto(world.url);
  await expect(page).toHaveURL(`${world.url}/login`);
  await fillSignIn(page, { ...OWNER, password: 'not the password' });
  await expect(page.getByText('Error', { exact: true })).toBeVisible();
  await fillSignIn(page, { ...OWNER, email: ' Owner@Example.COM ' });
  await expect(page).toHaveURL(/\/organizations\?org=/);
  expect(await storedKeys()).toEqual(SESSION_KEYS);

  for (const path of ['/login', '/']) {
    await page.goto(world.url + path);
    await expect(page).toHaveURL(at('/organizations'));
  }
  await page.goto(`${world.url}/no/such/page`);
  await expect(page.getByRole('heading', { name: 'Page not found' })).toBeVisible();

  const other = await context.newPage();
  await other.goto(`${world.url}/agents`);
  await expectLive(other);
  await sidebarOf(page).getByRole('button', { name: 'Logout' }).click();
  await expect(page).toHaveURL(`${world.url}/login`);
  await expect(other).toHaveURL(`${world.url}/login`);
  // One key stays until the server has confirmed the logout.
  await expect.poll(storedKeys).toEqual([]);
  await fillSignIn(page);
  await expect(page).toHaveURL(at('/organizations'));
});

test('a 401 ends the session, and signing in returns to the same filtered page', async ({
  page,
  world,
  owner,
}) => {
  const client = await owner.createOrganization('Client');
  const url = `${world.url}/alerts?org=${client.entity_id}&severity=high`;
  await openSignedIn(page, url);
  await owner.as(await page.evaluate(() => localStorage.redoubt_token)).call('POST', '/logout');
  await (await owner.enrolHost(client, 'files-01')).report('openssl');
  await expect(page).toHaveURL(at('/login'));
  await fillSignIn(page);
  await expect(page).toHaveURL(url);
});

test('two tabs keep their own organizations, and a late answer never crosses a switch', async ({
  page,
  context,
  world,
  owner,
}) => {
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  const first = await owner.createOrganization('Alpha', { managed_by: provider.entity_id });
  const second = await owner.createOrganization('Beta');
  const alphaHost = await owner.enrolHost(first, 'alpha-host');
  await alphaHost.report('alpha-one');
  await (await owner.enrolHost(second, 'beta-host')).report('beta-one');

  await openSignedIn(page, `${world.url}/alerts?org=${first.entity_id}`);
  await expect(page.getByRole('banner').getByText(provider.name)).toBeVisible();
  const other = await context.newPage();
  await other.goto(page.url());
  await expectLive(other);

  const held = gate();
  const asked = gate();
  await page.route('**/alerts/grouped/paginated*', async (route) => {
    const response = await route.fetch();
    if (route.request().headers()['x-organization-id'] === first.entity_id) {
      asked.resolve();
      await held.promise;
    }
    await route.fulfill({ response });
  });
  await alphaHost.report('alpha-two');
  await asked.promise;
  await switchTo(page, second);
  await expect(rowsOf(page, 'Alerts')).toHaveText([/beta-one/]);
  held.resolve();
  await alphaHost.report('alpha-three');

  await expect(rowsOf(other, 'Alerts')).toHaveText([/alpha-three/, /alpha-two/, /alpha-one/]);
  await expect(rowsOf(page, 'Alerts')).toHaveText([/beta-one/]);
  await expect(sidebarOf(page).getByRole('link', { name: 'Alerts 1 open' })).toBeVisible();
  await other.reload();
  await expect(other.getByRole('combobox', { name: 'Organization' })).toHaveValue(first.name);
  await other.goto(`${world.url}/alerts`);
  await expect(other.getByRole('combobox', { name: 'Organization' })).toHaveValue(second.name);
});

test("a link to an organization out of reach shows nobody's rows", async ({
  page,
  world,
  owner: _owner,
}) => {
  await openSignedIn(page, `${world.url}/alerts?org=00000000-0000-4000-8000-000000000000`);
  await expect(
    page.getByRole('heading', { name: 'You have no access to this organization' }),
  ).toBeVisible();
  await page.getByRole('link', { name: 'Continue in Platform' }).click();
  await expect(page.getByRole('heading', { name: 'Alerts', exact: true })).toBeVisible();
});

test('the top bar says when the view is not live, and it catches up afterwards', async ({
  page,
  world,
  owner,
}) => {
  const client = await owner.createOrganization('Client');
  const host = await owner.enrolHost(client, 'files-01');
  let cut = false;
  const sockets = [];
  await page.routeWebSocket(/\/live\//, (socket) => {
    if (cut) return socket.close();
    socket.connectToServer();
    sockets.push(socket);
  });
  await openSignedIn(page, `${world.url}/alerts?org=${client.entity_id}`);
  await expect(page.getByRole('heading', { name: 'No open alerts' })).toBeVisible();

  cut = true;
  await Promise.all(sockets.map((socket) => socket.close()));
  await expect(page.getByRole('status', { name: 'Live updates' })).toHaveText('Not live');
  await host.report('missed');
  cut = false;
  await expect(rowsOf(page, 'Alerts')).toHaveText([/missed/]);
  await expectLive(page);
});

test.describe('at UTC+5:30', () => {
  test.use({ timezoneId: 'Asia/Kolkata' });

  test('theme, density, time zone and the mini sidebar take effect and are remembered', async ({
    page,
    world,
    owner,
  }) => {
    const client = await owner.createOrganization('Client');
    await (await owner.enrolHost(client, 'files-01')).report('openssl');
    await openSignedIn(page, `${world.url}/alerts?org=${client.entity_id}`);
    const row = rowsOf(page, 'Alerts').first();
    await expect(row.locator('time')).toHaveAttribute('title', /GMT\+5:30$/);
    const comfortable = (await row.boundingBox()).height;

    await page.getByRole('button', { name: 'Display settings' }).click();
    await expect(page.getByRole('dialog')).toHaveCSS('width', '360px');
    for (const name of ['Dark', 'Compact', 'UTC'])
      await page.getByRole('radio', { name, exact: true }).check();
    await page.getByRole('button', { name: 'Close settings' }).click();
    await expect(sidebarOf(page)).toHaveCSS('width', '250px');
    await page.getByRole('button', { name: 'Minimize the menu' }).click();
    await page.mouse.move(800, 20);

    await page.reload();
    await expect(row.locator('time')).toHaveAttribute('title', /UTC$/);
    await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
    expect((await row.boundingBox()).height).toBeLessThan(comfortable);
    await expect(sidebarOf(page)).toHaveCSS('width', '96px');
    await sidebarOf(page).hover();
    await expect(sidebarOf(page)).toHaveCSS('width', '250px');

    await page.setViewportSize({ width: 1264, height: 800 });
    await expect(sidebarOf(page)).toBeVisible();
    await page.setViewportSize({ width: 1263, height: 800 });
    await expect(sidebarOf(page)).toBeHidden();
    await page.getByRole('button', { name: 'Open the menu' }).click();
    await sidebarOf(page).getByRole('link', { name: 'Agents', exact: true }).click();
    await expect(page.getByRole('heading', { name: 'Agents' })).toBeVisible();
  });
});

test('the API address and the future-features flag are settings, not part of the build', async ({
  page,
  ownWorld,
}) => {
  const { world, owner } = await ownWorld();
  const api = `${world.url.replace('127.0.0.1', 'localhost')}/api`;
  await world.server.stop();
  await world.startServer({ REDOUBT_API_BASE_URL: api, REDOUBT_SHOW_FUTURE_FEATURES: 'true' });
  const client = await owner.createOrganization('Client');
  const calls = watchPage(page);
  await openSignedIn(page, `${world.url}/alerts?org=${client.entity_id}`);
  await (await owner.enrolHost(client, 'files-01')).report('openssl');
  await page.getByRole('button', { name: 'Dismiss', exact: true }).click();
  await page.getByRole('button', { name: 'Notifications' }).click();
  await expect(page.getByRole('group', { name: 'Notifications' })).toContainText(
    'The alert on files-01 was dismissed.',
  );
  await expect(page.getByRole('group', { name: 'Notifications' })).toHaveCSS('width', '350px');
  expect(calls).toContain(`Called ${api}/login`);
  expect(calls.filter((call) => !call.startsWith(`Called ${api}/`))).toEqual([]);
});

test.describe('with a service worker', () => {
  test.use({ serviceWorkers: 'allow', saveData: false });

  test('the service worker keeps hashed scripts, and never an API answer', async ({
    page,
    world,
    owner: _owner,
  }) => {
    await openSignedIn(page, `${world.url}/alerts`);
    expect(await page.evaluate(async () => (await navigator.serviceWorker.ready).scope)).toBe(
      `${world.url}/`,
    );
    await page.reload();
    await expectLive(page);
    await expect(page.getByRole('button', { name: 'Notifications' })).toHaveCount(0);
    const kept = await page.evaluate(async () => {
      const requests = await Promise.all(
        (await caches.keys()).map(async (name) => (await caches.open(name)).keys()),
      );
      return requests.flat().map(({ url }) => new URL(url).pathname);
    });
    expect(kept).toContainEqual(expect.stringMatching(/^\/assets\/main\./));
    expect(kept.filter((path) => !/^\/(assets|remotes)\/.*\.js$/.test(path))).toEqual([]);
  });
});

test('Ctrl+K works from the moment that its button is on the page', async ({
  page,
  world,
  owner,
  member,
}) => {
  const analyst = await member(await owner.createOrganization('Client'), 'analyst');
  // The layout then comes last, and no later render hurries its effects along.
  await page.route(/main-page/, (route) => setTimeout(() => route.continue(), 1500));
  await page.addInitScript(() => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector('[aria-label$="(Ctrl+K)"]')) return;
      observer.disconnect();
      document.dispatchEvent(new KeyboardEvent('keydown', { key: 'k', ctrlKey: true }));
    });
    observer.observe(document, { childList: true, subtree: true });
  });
  await page.goto(`${world.url}/agents`);
  await fillSignIn(page, analyst);
  await expect(page.getByRole('combobox', { name: 'Screen, customer or host' })).toBeFocused();
});
