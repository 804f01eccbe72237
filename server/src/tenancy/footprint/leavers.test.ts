/** Nothing that a leaver or a former provider set up works, in whatever order things happened. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { footprintKind } from '@redoubt/shared-contracts/footprint';
import { sql } from 'kysely';
import { MINUTE } from '../../core/time';
import { findingBy } from '../../testing/agent';
import { Client } from '../../testing/client';
import { eventually } from '../../testing/eventually';
import { DESTINATIONS } from '../../testing/feed';
import { PASSWORD } from '../../testing/harness';
import { serve } from '../../testing/outside/http';
import { startOpenId } from '../../testing/outside/openid';
import { newAddress, partsOf, SignInServer } from '../../testing/sign-in';
import { CHANNELS } from '../../testing/triage';
import { releaseWaiting } from '../../triage/notifications/queue';

// With no mail server, so that invitation links can be copied.
const server = new SignInServer();
const posted: string[] = [];
let receiver, openId;

const enters = async (caller: Client, id: string) =>
  (await caller.in(id).call('GET', '/agents')).status === 200;
const invite = async (by: Client, id: string) =>
  partsOf(
    (await by.post(`/organization/${id}/user`, { email: newAddress(), role: 'admin' }))
      .invitation_link,
  );
const mailed = (address: string) =>
  readdirSync(server.outbox)
    .filter((name) => name.endsWith('.txt'))
    .filter((name) =>
      readFileSync(join(server.outbox, name), 'utf8').split('\n')[0].includes(address),
    ).length;

/** Whether the count has risen since it was last asked. */
function rising(count: () => number) {
  let seen = count();
  return async () => seen < (seen = count());
}
const postsTo = (path: string) => rising(() => posted.filter((each) => each === path).length);

/** For each kind: how `person` sets one up in the client, and then whether it works. */
const KINDS = {
  membership: async ({ person, id }) => {
    return () => enters(person, id);
  },
  api_key: async ({ person, id }) => {
    const { secret } = await person.post(`/organization/${id}/api_keys`, {
      label: 'Theirs',
      scopes: ['read'],
    });
    return () => enters(new Client(server, secret), id);
  },
  invitation: async ({ person, id }) => {
    const link = await invite(person, id);
    return async () =>
      (await server.anonymous.call('POST', '/invitation/preview', link)).status === 200;
  },
  mail_recipient: async ({ person, id }) => {
    const address = newAddress();
    await person.in(id).put(CHANNELS, { kind: 'mail', addresses: [address], digest_minutes: 1 });
    return rising(() => mailed(address));
  },
  channel_url: async ({ person, id }) => {
    await person
      .in(id)
      .put(CHANNELS, { kind: 'webhook', url: `${receiver.url}/hook/${id}`, digest_minutes: 1 });
    return postsTo(`/hook/${id}`);
  },
  slack_hook: async ({ person, id }) => {
    await person.put('/organization', {
      entity_id: id,
      slack_hook_url: `${receiver.url}/slack/${id}`,
    });
    return postsTo(`/slack/${id}`);
  },
  invited_member: async ({ person, id }) => {
    const link = await invite(person, id);
    const alias = await server.enter(
      await server.anonymous.post('/invitation/accept', { ...link, password: PASSWORD }),
    );
    const aliasKey = await KINDS.api_key({ person: alias, id });
    return async () => (await enters(alias, id)) || aliasKey();
  },
  identity_provider: async ({ person, id, own }) => {
    const { issuer, client_id, client_secret } = openId;
    const settings = {
      organization_id: id,
      label: 'Theirs',
      issuer,
      client_id,
      client_secret,
      domains: [],
    };
    const { authorization } = await person.post('/organization/identity_provider', settings);
    const grant = () => server.ssoGrant(authorization, own.email);
    await own.post('/oauth/link', await grant());
    return async () =>
      (await server.anonymous.call('POST', '/oauth/login', await grant())).status === 200;
  },
  // A push takes seconds. That a paused destination gets none is tested with the push.
  feed_destination: async ({ person, id, own }) => {
    await person.in(id).put(DESTINATIONS, { kind: 'syslog_tls', address: '127.0.0.1:1' });
    return async () => (await own.get(DESTINATIONS))[0].enabled;
  },
};

function ordersOf(steps: string[]): string[][] {
  if (steps.length < 2) return [steps];
  return steps.flatMap((step) =>
    ordersOf(steps.filter((each) => each !== step)).map((rest) => [step, ...rest]),
  );
}
const ORDERS = ordersOf(['remove', 'move', 'delete', 'restore']).filter(
  (order) => order.indexOf('delete') < order.indexOf('restore'),
);
const CASES = ['the leaver', 'a colleague who stays with the provider'].flatMap((who) =>
  ORDERS.map((order) => ({ who, order, id: '', provider: '' })),
);

beforeAll(async () => {
  await server.start();
  receiver = await serve(({ url }) => void posted.push(url.pathname));
  for (const each of CASES) {
    each.provider = await server.organization('Provider', 'mssp');
    each.id = await server.organization('Clinic', 'client', each.provider);
  }
  openId = await startOpenId(CASES.map(({ id }) => `${server.url}/oauth/callback/${id}`));
});
afterAll(async () => {
  await server.stop();
  await Promise.all([receiver.stop(), openId.stop()]);
});

test('this test knows every kind of item, and every table that holds a secret or an address has one', async () => {
  expect(Object.keys(KINDS)).toEqual(footprintKind.options);
  const { rows } = await sql<{
    name: string;
  }>`select distinct table_name::text as name from information_schema.columns
    where table_schema = 'public' and column_name ~ '(_hash|_sealed|^email|^addresses)$' order by 1`.execute(
    server.database.unscoped,
  );
  const byKind = [
    'api_keys',
    'feed_destinations',
    'identity_providers',
    'invitations',
    'notification_channels',
    'organizations',
  ];
  // They say who someone is, and only a membership lets that someone in.
  const accounts = ['one_time_tokens', 'recovery_codes', 'sessions', 'signups', 'users'];
  // A host is the customer's own, whoever enrolled it.
  expect(rows.map(({ name }) => name).sort()).toEqual(['agents', ...byKind, ...accounts].sort());
});

test.each(CASES)('what $who set up is dead after $order', async ({ who, order, id, provider }) => {
  const staff = () => server.user({ [provider]: 'admin', [id]: 'admin' });
  const [leaver, colleague, own] = [
    await staff(),
    await staff(),
    await server.user({ [id]: 'admin' }),
  ];
  const person = who === 'the leaver' ? leaver : colleague;
  const agent = await server.agent(id);
  const probes = {};
  for (const [kind, setUp] of Object.entries(KINDS))
    probes[kind] = await setUp({ person, id, own });
  probes['own key'] = await KINDS.api_key({ person: own, id });
  probes['own mail'] = await KINDS.mail_recipient({ person: own, id });
  await colleague
    .in(provider)
    .put(CHANNELS, { kind: 'webhook', url: `${receiver.url}/all/${id}`, all_customers: true });
  probes["the provider's channel for all"] = postsTo(`/all/${id}`);

  async function working(program: string) {
    await agent.report(findingBy(program));
    if (program !== 'first') server.advance(5 * MINUTE);
    await releaseWaiting(server.running.services);
    const unsent = server.database.unscoped
      .selectFrom('deliveries')
      .select('id')
      .where('organization_id', '=', id)
      .where('status', 'in', ['waiting', 'queued', 'retrying']);
    await eventually(async () => expect(await unsent.execute()).toEqual([]));
    const names = [];
    for (const [name, works] of Object.entries<() => Promise<boolean>>(probes))
      if (await works()) names.push(name);
    return names;
  }
  expect(await working('first')).toEqual(Object.keys(probes));
  // Leaves a digest waiting on every channel.
  await agent.report(findingBy('second'));

  const everything = async (path: string) =>
    Object.fromEntries((await server.owner.get(path)).items.map((item) => [item.id, 'revoke']));
  let isDeleted = false;
  let isMoveOwed = false;
  const steps = {
    async remove() {
      const footprint_choices = await everything(
        `/organization/${provider}/user/${leaver.id}/footprint`,
      );
      await colleague.delete(`/organization/${provider}/user`, {
        user_id: leaver.id,
        footprint_choices,
      });
    },
    async move() {
      const move = { entity_id: id, managed_by: null };
      isMoveOwed = isDeleted;
      if (isDeleted)
        return expect((await server.owner.call('PUT', '/organization', move)).status).toBe(403);
      await server.owner.put('/organization', {
        ...move,
        footprint_choices: await everything(`/organization/${id}/provider_footprint`),
      });
    },
    async delete() {
      await server.owner.delete(`/organization/${id}`);
      isDeleted = true;
    },
    async restore() {
      await server.owner.post(`/organization/${id}/restore`);
      isDeleted = false;
    },
  };
  for (const step of order) {
    await steps[step]();
    // Or the move that follows would hide what the removal had missed.
    const hasLeft = person === leaver && order.indexOf('remove') <= order.indexOf(step);
    if (step === 'restore' && hasLeft && (isMoveOwed || order.at(-1) === 'move'))
      expect(await working('meanwhile')).toEqual([
        'own key',
        'own mail',
        "the provider's channel for all",
      ]);
  }
  if (isMoveOwed) await steps.move();
  expect(await working('last')).toEqual(['own key', 'own mail']);
});

test("a PagerDuty key that a leaver gave to a colleague's channel goes with them", async () => {
  const id = await server.organization('Client');
  const [leaver, colleague] = [
    await server.user({ [id]: 'admin' }),
    await server.user({ [id]: 'admin' }),
  ];
  const channel = { kind: 'pagerduty', url: receiver.url, routing_key: 'a'.repeat(32) };
  const { entity_id } = await colleague.put(CHANNELS, channel);
  await leaver.put(CHANNELS, { entity_id, routing_key: 'b'.repeat(32) });
  const { items } = await colleague.get(`/organization/${id}/user/${leaver.id}/footprint`);
  await colleague.delete(`/organization/${id}/user`, {
    user_id: leaver.id,
    footprint_choices: Object.fromEntries(items.map((item) => [item.id, 'revoke'])),
  });
  expect(await colleague.get(CHANNELS)).toMatchObject([{ enabled: false, url_host: null }]);
  await expect(
    colleague.put(CHANNELS, { entity_id, enabled: true, url: receiver.url }),
  ).rejects.toThrow('Enter the key');
});
