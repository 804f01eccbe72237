import { DAY } from '../../core/time';
import { findingBy } from '../../testing/agent';
import type { Client } from '../../testing/client';
import { eventually } from '../../testing/eventually';
import { PASSWORD, type Customer } from '../../testing/harness';
import { startOpenId } from '../../testing/outside/openid';
import { newAddress, useSignInServer } from '../../testing/sign-in';
import { subscribe } from '../../testing/subscriber';
import { CHANNELS, DELIVERIES } from '../../testing/triage';
import { eraseDeleted } from '../organizations/deletion';

const server = useSignInServer();
let provider: string, users: string;
let admin: Client;
let [a, b, c]: Customer[] = [];

beforeEach(async () => {
  provider = await server.organization('Provider', 'mssp');
  users = `/organization/${provider}/user`;
  admin = await server.user({ [provider]: 'admin' });
  a = await server.customer('Aviary', provider);
  b = await server.customer('Bakery', provider);
  c = await server.customer('Clinic', provider);
});

const analystOf = (...customers: Customer[]) =>
  server.limitedUser(
    provider,
    'analyst',
    customers.map(({ id }) => id),
  );
const reach = async (user: Client) =>
  (await user.get('/user/organizations')).map(({ name }) => name);
const rowOf = async (email: string, caller = admin) =>
  (await caller.get(users)).find((member) => member.email === email);
const move = ({ id }: Customer, managed_by: string | null) =>
  server.owner.put('/organization', { entity_id: id, managed_by });
const badLimit = (message: RegExp) => ({
  status: 400,
  field: 'customers',
  message: expect.stringMatching(message),
});

test('with none, one and two of three customers, lists, counts and exports have only their rows', async () => {
  for (const { agent } of [a, b, c]) await agent.report(findingBy('locker'));
  for (const chosen of [[], [a], [a, b]]) {
    const user = await analystOf(...chosen);
    const ids = chosen.map(({ id }) => id).sort();
    for (const list of ['/alerts', '/agents', '/incidents']) {
      const rows = await user.get(`${list}?scope=managed`);
      expect([list, rows.map((row) => row.organization_id).sort()]).toEqual([list, ids]);
      expect(await user.get(`${list}/count?scope=managed`)).toMatchObject({ total: ids.length });
    }
    for (const file of ['/alerts/export?format=csv&', '/agents/export?', '/audit_logs/export?']) {
      const text = await user.download(`${file}scope=managed`);
      const named = ['Aviary', 'Bakery', 'Clinic'].filter((name) => text.includes(name));
      expect([file, named]).toEqual([file, ['Aviary', 'Bakery'].slice(0, ids.length)]);
    }
    expect(await reach(user)).toHaveLength(ids.length + 1);
    expect((await user.in(c.id).refusal('GET', '/alerts')).code).toBe('organization_forbidden');
  }
});

test('an invitation carries its limit through a resend and through single sign-on', async () => {
  const idp = await startOpenId([`${server.url}/oauth/callback/${provider}`]);
  try {
    const { issuer, client_id, client_secret } = idp;
    const { authorization } = await admin.post('/organization/identity_provider', {
      ...{ organization_id: provider, label: 'Staff', domains: [] },
      ...{ issuer, client_id, client_secret },
    });
    const email = newAddress();
    const invited = await admin.post(users, { email, customers: [a.id, a.id.toUpperCase()] });
    await server.nextLink(email);
    expect(await admin.post(`${users}/resend`, { user_id: invited.entity_id })).toMatchObject({
      customers: [a.id],
    });
    const invitation = await server.nextLink(email);
    const grant = await server.ssoGrant(authorization, 'limited');
    const user = await server.enter(
      await server.anonymous.post('/oauth/login', { ...grant, invitation }),
    );
    expect(await reach(user)).toEqual(['Aviary', 'Provider']);
  } finally {
    await idp.stop();
  }
});

test('a limit that cannot hold is refused with its reason', async () => {
  const refusal = (body: object, path = users) =>
    server.owner.refusal('POST', path, { email: newAddress(), ...body });
  const stranger = await server.organization('Stranger');
  expect(await refusal({ role: 'admin', customers: [] })).toMatchObject(
    badLimit(/An admin reaches every customer/),
  );
  for (const id of [stranger, provider])
    expect(await refusal({ customers: [id] })).toMatchObject(
      badLimit(/is not a customer of Provider/),
    );
  expect(await refusal({ customers: [] }, `/organization/${a.id}/user`)).toMatchObject(
    badLimit(/Aviary is not a provider/),
  );

  const list = {
    text: 'email,role\none@example.com,viewer\ntwo@example.com,admin',
    customers: [b.id],
  };
  const rejected = [{ line: 3, reason: expect.stringContaining('cannot be limited') }];
  expect(await admin.post(`${users}/import/preview`, list)).toMatchObject({ rejected });
  expect(await admin.post(`${users}/import`, list)).toMatchObject({
    invited: [{ customers: [b.id] }],
    rejected,
  });
});

describe('a limit does not widen', () => {
  test('by a call that leaves it out, by a promotion, or by an edit that did not see it', async () => {
    const user = await analystOf(a, b);
    const { revision } = await rowOf(user.email);
    await admin.put(users, { user_id: user.id, customers: [a.id] });
    expect(
      (
        await admin.refusal('PUT', users, {
          user_id: user.id,
          customers: [a.id, b.id, c.id],
          revision,
        })
      ).code,
    ).toBe('edited_meanwhile');
    expect(await admin.put(users, { user_id: user.id, role: 'viewer' })).toMatchObject({
      role: 'viewer',
      customers: [a.id],
    });
    expect(await admin.refusal('PUT', users, { user_id: user.id, role: 'admin' })).toMatchObject(
      badLimit(/Send null to lift/),
    );
    expect(await reach(user)).toEqual(['Aviary', 'Provider']);

    await admin.put(users, { user_id: user.id, role: 'admin', customers: null });
    expect(await reach(user)).toHaveLength(4);
    expect((await server.auditTrail(user.id)).at(-1)).toMatchObject({
      before: { customers: [a.id] },
      after: { role: 'admin', customers: null },
    });
  });

  test('when its last customer leaves and returns, or the provider becomes another kind', async () => {
    const user = await analystOf(a);
    const invited = await admin.post(users, { email: newAddress(), customers: [a.id] });
    await move(a, null);
    await move(a, provider);
    expect(await reach(user)).toEqual(['Provider']);
    for (const { email } of [user, invited]) expect((await rowOf(email)).customers).toEqual([]);

    for (const customer of [a, b, c]) await move(customer, null);
    expect(
      await server.owner.refusal('PUT', '/organization', {
        entity_id: provider,
        organization_type: 'superadmin',
      }),
    ).toMatchObject({
      status: 400,
      message: expect.stringContaining('limited to chosen customers'),
    });
  });

  test('when someone is removed and invited back', async () => {
    const user = await analystOf(a);
    await admin.delete(users, { user_id: user.id });
    expect(await admin.post(users, { email: user.email })).toMatchObject({ customers: [a.id] });
    await server.anonymous.post('/invitation/accept', {
      ...(await server.nextLink(user.email)),
      password: PASSWORD,
    });
    expect(await reach(user)).toEqual(['Aviary', 'Provider']);
  });

  test('by a membership of their own in another customer, which gives only its own role', async () => {
    const user = await server.user({ [provider]: 'analyst', [c.id]: 'viewer' });
    await admin.put(users, { user_id: user.id, customers: [a.id] });
    await c.agent.report(findingBy('locker'));
    const [{ entity_id }] = await user.in(c.id).get('/alerts');
    expect((await user.in(c.id).refusal('POST', '/alerts/dismiss', { entity_id })).code).toBe(
      'role_required',
    );
    expect(
      (await user.refusal('POST', '/alerts/dismiss?scope=managed', { entity_id })).status,
    ).toBe(404);
    expect((await user.in(c.id).refusal('GET', '/process-list/hidden')).code).toBe(
      'provider_required',
    );
    const footprint = await admin.get(`/organization/${c.id}/user/${user.id}/footprint`);
    expect(footprint.keeps_access_through).toBeNull();
  });
});

test('subscriptions that are open when a limit narrows are retired, and hear no more', async () => {
  const user = await server.user({ [provider]: 'analyst' });
  const { live } = server.running.services;
  for (const [kept, lost] of [
    [[a, b], c],
    [[a], b],
  ] as [Customer[], Customer][]) {
    const open = [await subscribe(user), await subscribe(user.in(lost.id))];
    await admin.put(users, { user_id: user.id, customers: kept.map(({ id }) => id) });
    for (const subscriber of open) await subscriber.hears('retired');

    const anew = await subscribe(user);
    for (const { id } of [lost, a]) live.hint('update', 'crash_log', id, []);
    await anew.getsHint({ kind: 'crash_log', organization_id: a.id });
    const heard = [...open, anew].flatMap(({ hints }) => hints);
    expect(
      heard.filter(({ kind }) => kind === 'crash_log').map((hint) => hint.organization_id),
    ).toEqual([a.id]);
  }
  const last = await subscribe(user);
  await admin.delete(users, { user_id: user.id });
  await last.hears('retired');
});

test("they are no assignee of other customers, and are not in those customers' access exports", async () => {
  const user = await analystOf(a, b);
  for (const [{ id, agent }, isTheirs] of [
    [a, true],
    [c, false],
  ] as const) {
    await agent.report(findingBy('locker'));
    const assignees = await admin.in(id).get('/alerts/assignees');
    expect(assignees.some(({ entity_id }) => entity_id === user.id)).toBe(isTheirs);
    const [{ entity_id }] = await admin.in(id).get('/alerts');
    const assigned = await admin.call('POST', '/alerts/assign?scope=managed', {
      entity_ids: [entity_id],
      user_id: user.id,
    });
    expect(assigned.status).toBe(isTheirs ? 200 : 400);
    const exported = await admin.download(`/organization/${id}/access_export`);
    expect([exported.includes(user.email), exported.includes('Bakery')]).toEqual([isTheirs, false]);
  }
  expect(await admin.download(`/organization/${provider}/access_export`)).toContain(
    'Provider (analyst, limited to Aviary, Bakery)',
  );
});

test("a channel mails them only their customers' alerts, and its log shows them only those", async () => {
  const [user, desk] = [await analystOf(a), newAddress()];
  await admin.put(CHANNELS, { kind: 'mail', addresses: [user.email, desk], all_customers: true });
  for (const { agent } of [c, a]) {
    await agent.report(findingBy('locker'));
    await server.inbox.next(desk);
  }
  expect(server.inbox.mails.filter(({ to }) => to === user.email)).toMatchObject([
    { subject: expect.stringMatching(/^Aviary/) },
  ]);
  await eventually(async () =>
    expect(await admin.get(DELIVERIES)).toMatchObject([
      { status: 'sent', detail: null },
      { status: 'sent', detail: `Not sent to ${user.email}: limited to other customers.` },
    ]),
  );
  expect(await user.get(DELIVERIES)).toMatchObject([{ organization_name: 'Aviary' }]);
  expect(await user.get(`${DELIVERIES}/count`)).toEqual({ total: 1 });
});

test('what the provider keeps for all customers tells them nothing of the others, and is not theirs to change', async () => {
  const [user, colleague] = [await analystOf(a), await analystOf(a, c)];
  expect((await rowOf(colleague.email, user)).customers).toEqual([a.id]);

  const forAll = { path: '/opt/backup', all_customers: true };
  const { entity_id } = await admin.put('/process-list/allow', forAll);
  for (const { agent } of [a, c]) await agent.report(findingBy('backup'));
  expect(await admin.get('/process-list')).toMatchObject([{ hit_count: 2 }]);
  expect(await user.get('/process-list')).toMatchObject([{ hit_count: 1 }]);
  for (const [method, path, body] of [
    ['PUT', '/process-list/allow', { ...forAll, path: '/opt/other' }],
    ['POST', '/process-list/preview', forAll],
    ['PUT', '/process-list/allow', { entity_id, path: '/opt/other' }],
    ['DELETE', '/process-list', { entity_id }],
  ] as const)
    expect((await user.refusal(method, path, body)).code).toBe('customers_limited');
  await user.in(a.id).put('/process-list/allow', { path: '/opt/other', hidden: true });

  const rule = { kind: 'rule', hostnames: ['*'], shared: true };
  const { entity_id: hostgroup_id } = await admin.post('/hostgroup', { name: 'All', ...rule });
  for (const { id } of [a, c]) await admin.in(id).put('/settings', { settings: { decoys: true } });
  for (const query of ['layer=provider', `hostgroup_id=${hostgroup_id}`]) {
    const { settings } = await user.get(`/settings?${query}`);
    expect(settings.find(({ key }) => key === 'decoys')).toMatchObject({
      override_count: 1,
      overrides: [{ name: 'Aviary' }],
    });
  }
  for (const place of [{ layer: 'provider' }, { hostgroup_id }]) {
    const settings = { ...place, settings: { alert_only_mode: false } };
    expect(await user.post('/settings/preview', { settings })).toMatchObject([{ host_count: 1 }]);
  }
  expect(await user.get('/hostgroup')).toMatchObject([{ members: 1 }]);
  expect(await user.post('/hostgroup/preview', rule)).toMatchObject({ total: 1 });

  for (const [name, query] of [
    ['Severe', 'severity=high'],
    ['Theirs', `organization_id=${a.id}`],
    ['Clinic', `organization_id=${c.id}`],
  ])
    await admin.post('/saved_views', { screen: 'alerts', name, query, shared: true });
  expect(await user.get('/saved_views?screen=alerts')).toMatchObject([
    { name: 'Severe' },
    { name: 'Theirs' },
  ]);
  await move(c, null);
  expect(await admin.download('/audit_logs/export')).toContain('Clinic');
  expect(await user.download('/audit_logs/export?scope=managed')).not.toMatch(
    new RegExp(`Clinic|${c.id}`),
  );
});

// Last, since it moves the clock past every session's end.
test('a deleted customer returns to a limit when it is restored, and erasing it widens nothing', async () => {
  const user = await analystOf(a);
  await admin.delete(`/organization/${a.id}`);
  expect(await admin.put(users, { user_id: user.id, role: 'viewer' })).toMatchObject({
    customers: [],
  });
  expect(await reach(user)).toEqual(['Provider']);
  await admin.post(`/organization/${a.id}/restore`);
  expect(await reach(user)).toEqual(['Aviary', 'Provider']);

  await admin.delete(`/organization/${a.id}`);
  server.advance(31 * DAY);
  await eraseDeleted(server.running.services);
  expect(await reach(await server.signIn(user.email))).toEqual(['Provider']);
});
