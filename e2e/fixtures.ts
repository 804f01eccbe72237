import { test as base, expect, type Page } from '@playwright/test';
import { Api } from './world/api';
import { World } from './world/world';

export interface Credentials {
  email: string;
  password: string;
}

export const OWNER: Credentials = {
  email: 'owner@example.com',
  password: 'a long walk by the river',
};

export const UNATTENDED = {
  REDOUBT_ADMIN_EMAIL: OWNER.email,
  REDOUBT_ADMIN_PASSWORD: OWNER.password,
  REDOUBT_ENFORCE_ADMIN_MFA: 'false',
};

/** The API as the owner, with the terms accepted and the first-run step behind it. */
export async function ownerApi(world: World) {
  const anonymous = new Api(world.url);
  const { user } = await anonymous.call('POST', '/login', OWNER);
  const owner = anonymous.as(user.access_token);
  await owner.call('PUT', '/clickwrap/accept', {});
  await owner.createOrganization('First client');
  return owner;
}

export async function fillSignIn(page: Page, { email, password }: Credentials = OWNER) {
  await page.getByLabel('Email', { exact: true }).fill(email);
  await page.getByLabel('Password', { exact: true }).fill(password);
  await page.getByRole('button', { name: 'Sign in', exact: true }).click();
}

/** Opens a page of the console, signing in on the way. */
export async function openSignedIn(page: Page, url: string, credentials = OWNER) {
  await page.goto(url);
  await fillSignIn(page, credentials);
  await expectLive(page);
}

export function expectLive(page: Page) {
  return expect(page.getByRole('status', { name: 'Live updates' })).toHaveText('Live');
}

export function sidebarOf(page: Page) {
  return page.getByRole('navigation', { name: 'Main' });
}

export function rowsOf(page: Page, table: string) {
  return page.getByRole('table', { name: table }).locator('tbody tr');
}

export async function switchTo(page: Page, organization: { name: string }) {
  await page.getByRole('combobox', { name: 'Organization' }).fill(organization.name);
  await page.getByRole('option', { name: organization.name }).click();
}

interface WorkerFixtures {
  world: World;
  owner: Api;
}

interface TestFixtures {
  /** A server for this test alone, for one that restarts it or changes its settings. */
  ownWorld: (env?: Record<string, string>) => Promise<{ world: World; owner: Api }>;
}

/** Tests share one server per worker, and each makes organizations of its own in it. */
export const test = base.extend<TestFixtures, WorkerFixtures>({
  world: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from the pattern
    async ({}, use) => {
      const world = new World({ env: UNATTENDED });
      await world.startServer();
      await use(world);
      await world.close();
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  owner: [async ({ world }, use) => use(await ownerApi(world)), { scope: 'worker' }],
  // eslint-disable-next-line no-empty-pattern -- as above
  ownWorld: async ({}, use) => {
    const worlds: World[] = [];
    await use(async (env = {}) => {
      const world = new World({ env: { ...UNATTENDED, ...env } });
      worlds.push(world);
      await world.startServer();
      return { world, owner: await ownerApi(world) };
    });
    for (const world of worlds) await world.close();
  },
});

export { expect };
