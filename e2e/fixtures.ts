import { randomUUID } from 'node:crypto';
import { test as base, expect, type BrowserContext, type Page } from '@playwright/test';
import { startInbox, type Inbox } from '../server/src/testing/outside/inbox';
import { startModel } from '../server/src/testing/outside/model';
import { OPENID_SETTINGS } from '../server/src/testing/outside/openid';
import { startSocial } from '../server/src/testing/outside/social';
import { Api } from './world/api';
import { World } from './world/world';

export interface Credentials {
  email: string;
  password: string;
}

export const PASSWORD = 'a long walk by the river';
export const OWNER: Credentials = { email: 'owner@example.com', password: PASSWORD };

const UNATTENDED = {
  REDOUBT_ADMIN_EMAIL: OWNER.email,
  REDOUBT_ADMIN_PASSWORD: OWNER.password,
  REDOUBT_ENFORCE_ADMIN_MFA: 'false',
};

export const newAddress = (domain = 'example.com') => `user-${randomUUID().slice(0, 8)}@${domain}`;

async function termsAccepted(world: World, signedIn: { user: { access_token: string } }) {
  const api = new Api(world.url, signedIn.user.access_token);
  await api.call('PUT', '/clickwrap/accept', {});
  return api;
}

/** The API as the owner, with the first-run step behind it. */
async function ownerApi(world: World) {
  const owner = await termsAccepted(world, await new Api(world.url).call('POST', '/login', OWNER));
  await owner.createOrganization('First client');
  return owner;
}

type Member = Credentials & { api: Api };

interface WorkerFixtures {
  inbox: Inbox;
  world: World;
  owner: Api;
}

interface TestFixtures {
  /** Keeps the shell from fetching every remote when idle, which most tests would only wait for. */
  saveData: boolean;
  /** Invites someone by mail and accepts for them. */
  member: (organization: { entity_id: string }, role: string, email?: string) => Promise<Member>;
  /** A page in another browser, which shares no storage with `page`. */
  otherBrowser: Page;
  /** A server with no outside service, for a test that restarts it or changes its settings. */
  ownWorld: (env?: Record<string, string>, serve?: string) => Promise<{ world: World; owner: Api }>;
}

function askToSaveData(context: BrowserContext) {
  return context.addInitScript(() =>
    Object.defineProperty(navigator, 'connection', { value: { saveData: true } }),
  );
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from the pattern */

/** Tests share one server per worker, and each makes organizations and users of its own in it. */
export const test = base.extend<TestFixtures, WorkerFixtures>({
  inbox: [
    async ({}, use) => {
      const inbox = await startInbox();
      await use(inbox);
      await inbox.stop();
    },
    { scope: 'worker' },
  ],
  world: [
    async ({ inbox }, use) => {
      const social = await startSocial();
      const model = await startModel();
      const outside = {
        ...model.settings,
        ...inbox.settings,
        ...social.settings,
        ...OPENID_SETTINGS,
      };
      const world = new World({
        prepared: true,
        env: { ...UNATTENDED, ...outside, REDOUBT_SIGNUP_ENABLED: 'true' },
      });
      await world.startServer();
      await use(world);
      await world.close();
      await Promise.all([social.stop(), model.stop()]);
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  owner: [async ({ world }, use) => use(await ownerApi(world)), { scope: 'worker' }],
  member: ({ world, owner, inbox }, use) =>
    use(async ({ entity_id }, role, email = newAddress()) => {
      await owner.call('POST', `/organization/${entity_id}/user`, {
        email,
        role,
        first_name: 'Sample',
        last_name: role,
      });
      const link = Object.fromEntries(new URL(await inbox.nextLink(email)).searchParams);
      const accepted = await new Api(world.url).call('POST', '/invitation/accept', {
        ...link,
        password: PASSWORD,
      });
      return { email, password: PASSWORD, api: await termsAccepted(world, accepted) };
    }),
  saveData: [true, { option: true }],
  context: async ({ context, saveData }, use) => {
    if (saveData) await askToSaveData(context);
    await use(context);
  },
  otherBrowser: async ({ browser, viewport }, use) => {
    const context = await browser.newContext({ viewport });
    await askToSaveData(context);
    await use(await context.newPage());
    await context.close();
  },
  ownWorld: async ({}, use) => {
    const worlds: World[] = [];
    await use(async (env = {}, serve?: string) => {
      const world = new World({ prepared: true, env: { ...UNATTENDED, ...env }, serve });
      worlds.push(world);
      await world.startServer();
      return { world, owner: await ownerApi(world) };
    });
    for (const world of worlds) await world.close();
  },
});

export { expect };
