import { randomUUID } from 'node:crypto';
import type { Page } from '@playwright/test';
import { LIVE_FORM } from '../bench/scale/browser';
import { aPng } from '../server/src/testing/png';
import { expect, OWNER, test } from './fixtures';
import { at, expectLive, expectText, fill, openSignedIn, press } from './page-actions';
import { watchPage } from './watch-page';

const MAIN_SCRIPT = '**/assets/main.*.js';

const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const expectLiveForm = (page: Page) => expect(page.locator(LIVE_FORM)).toBeVisible();

/** Opens a page with its main script held back. Gives the function that lets it through. */
async function openEarly(page: Page, url: string) {
  let release: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(MAIN_SCRIPT, (route) => released.then(() => route.continue()));
  await page.goto(url, { waitUntil: 'commit' });
  return release;
}

/** Notes whether the form was ever shown ahead, even for a moment. */
async function watchForFormAhead(page: Page) {
  await page.addInitScript(() =>
    new MutationObserver(() => {
      if (document.querySelector('[data-ahead]')) window['shownAhead'] = true;
    }).observe(document, { subtree: true, childList: true }),
  );
  return () => page.evaluate(() => 'shownAhead' in window);
}

/** Where each part of the page is, and in which colours. */
function layoutOf(page: Page) {
  return page.locator('#root :is(header, main, footer, h1, input, button, a)').evaluateAll((all) =>
    all
      .filter((element) => element.checkVisibility())
      .map((element) => {
        const { color, backgroundColor, font } = getComputedStyle(element);
        const { x, y, width, height } = element.getBoundingClientRect();
        const box = [x, y, width, height];
        return { text: (element as HTMLElement).innerText, color, backgroundColor, font, box };
      }),
  );
}

test('typing goes on in the live form, where the caret was', async ({ page, world, owner: _ }) => {
  const problems = watchPage(page);
  const release = await openEarly(page, `${world.url}/login`);
  await expect(field(page, 'Email')).toBeFocused();
  await page.keyboard.type(OWNER.email);
  await page.keyboard.press('Tab');
  await page.keyboard.type(OWNER.password.replace(/ve(?=r$)/, ''));
  await page.keyboard.press('ArrowLeft');
  release();
  await expectLiveForm(page);
  await page.keyboard.type('ve');
  await expect(field(page, 'Email')).toHaveValue(OWNER.email);
  await expect(field(page, 'Password')).toHaveValue(OWNER.password);
  expect(problems).toEqual([]);
});

test('what is filled in and submitted early signs in once, leads to the link, and is in no address', async ({
  page,
  world,
  owner,
}) => {
  const { entity_id } = await owner.createOrganization('Client');
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  const link = `${world.url}/agents?org=${entity_id}`;
  const release = await openEarly(page, link);
  // As a password manager may: with no events, and past the form's handlers.
  await page.locator('form').evaluate((form: HTMLFormElement, { email, password }) => {
    form.email.value = email;
    form.password.value = password;
    form.submit();
  }, OWNER);
  await page.keyboard.press('Enter');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: 'Sign in' })).toHaveAttribute('aria-busy', 'true');
  release();
  await expectLive(page);
  await expect(page).toHaveURL(link);
  expect(requests.filter((url) => url.endsWith('/api/login'))).toHaveLength(1);
  expect(requests.filter((url) => /river|owner/.test(url))).toEqual([]);
});

test('a change after an early Enter takes the submission back, and a pressed link is followed', async ({
  page,
  world,
  owner: _,
}) => {
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  const release = await openEarly(page, world.url);
  await fill(page, { Email: OWNER.email, Password: 'half' });
  await page.keyboard.press('Enter');
  await page.keyboard.press('Backspace');
  await page.getByRole('link', { name: 'Forgot your password?' }).click();
  release();
  await expect(page).toHaveURL(at('/reset-password'));
  await expect(field(page, 'Email')).toHaveValue(OWNER.email);
  expect(requests.filter((url) => url.endsWith('/api/login'))).toEqual([]);
});

test('a press that begins early and ends on the live form counts', async ({
  page,
  world,
  owner: _,
}) => {
  const release = await openEarly(page, `${world.url}/login`);
  await fill(page, { Email: OWNER.email, Password: OWNER.password });
  await page.getByRole('button', { name: 'Sign in' }).hover();
  await page.mouse.down();
  release();
  await expect(page.locator('[data-ahead]')).toHaveCount(0);
  await page.mouse.up();
  await expectLive(page);
});

test('what was typed waits for Retry if the remote fails to load', async ({
  page,
  world,
  owner: _,
}) => {
  await page.route(/mf-auth\/entry\.\w+\.js$/, (route) => route.abort());
  const release = await openEarly(page, `${world.url}/login`);
  await fill(page, { Email: OWNER.email });
  release();
  await expectText(page, 'Sign-in is unavailable');
  await press(page, 'Retry');
  await expect(field(page, 'Email')).toHaveValue(OWNER.email);
});

test('if the main script never comes, the page says so and submits nothing', async ({
  page,
  world,
  owner: _,
}) => {
  await page.route(MAIN_SCRIPT, (route) => route.abort());
  await page.goto(`${world.url}/login`);
  await expectText(page, 'The console could not be downloaded.');
  await fill(page, { Email: OWNER.email, Password: OWNER.password });
  await press(page, 'Sign in');
  await expect(page.getByRole('button', { name: 'Sign in' })).toHaveAttribute('aria-busy', 'true');
  await expect(page).toHaveURL(`${world.url}/login`);
});

test('with no scripts at all there is no form', async ({ browser, world, owner: _ }) => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(`${world.url}/login`);
  expect(await page.content()).toContain('This console needs JavaScript.');
  expect(await page.content()).not.toMatch(/<input|Redoubt/);
  await page.close();
});

test('it is not shown on another step, for a release without it, or to someone signed in', async ({
  page,
  world,
  owner: _,
}) => {
  const wasShown = await watchForFormAhead(page);
  await page.goto(`${world.url}/session/login`);
  await expect(field(page, 'Email')).toBeVisible();
  expect(await wasShown()).toBe(false);

  await page.route('**/config.json', async (route) => {
    const json = await (await route.fetch()).json();
    for (const remote of json.remotes) delete remote.sign_in_page;
    await route.fulfill({ json });
  });
  await openSignedIn(page, `${world.url}/login`);
  expect(await wasShown()).toBe(false);

  await page.unrouteAll({ behavior: 'wait' });
  await page.goto(`${world.url}/login`);
  await expectLive(page);
  expect(await wasShown()).toBe(false);
});

test("it looks as the live form does, in the customer's brand, which stays text", async ({
  page,
  world,
  owner,
}) => {
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  const name = '<b>Night</b> {{logo}} $&';
  // Browsers resolve every name under localhost to this machine.
  const hostname = `${randomUUID().slice(0, 8)}.localhost`;
  const brand = { product_name: name, accent_color: '#b0247a', hostname };
  await owner
    .in(provider)
    .call('PUT', '/organization/brand', { ...brand, support_url: 'help@nightwatch.example' });

  async function compare(url: string, colorScheme: 'light' | 'dark') {
    await page.emulateMedia({ colorScheme });
    const release = await openEarly(page, url);
    await expect(page.getByRole('img', { name, exact: true })).toBeVisible();
    await expect(page).toHaveTitle(`Sign in · ${name}`);
    const ahead = await layoutOf(page);
    await page.screenshot({ path: test.info().outputPath(`${colorScheme}-ahead.png`) });
    release();
    await expectLiveForm(page);
    // Text that React has set in several pieces is wider by a fraction of a pixel.
    const near = ahead.map((part) => ({ ...part, box: part.box.map((n) => expect.closeTo(n, 0)) }));
    await expect.poll(() => layoutOf(page)).toEqual(near);
    await page.screenshot({ path: test.info().outputPath(`${colorScheme}-live.png`) });
  }
  await compare(world.url.replace('127.0.0.1', hostname), 'light');
  const logo = { organization_id: provider.entity_id, file: await aPng('logo') };
  await owner.in(provider).call('POST', '/organization/logo', logo);
  await compare(`${world.url}/login?brand=${provider.entity_id}`, 'dark');

  // The browser remembers whose brand it is. If that cannot be fetched, ours is not shown ahead.
  const wasShown = await watchForFormAhead(page);
  await page.route('**/api/brand?*', (route) => route.abort(), { times: 1 });
  await page.goto(`${world.url}/login`);
  await expect(page).toHaveTitle(`Sign in · ${name}`);
  expect(await wasShown()).toBe(false);
});
