import { Client } from '../../testing/client';
import { useServer } from '../../testing/harness';
import { CHANNELS } from '../../testing/triage';

const server = useServer();
const keysOf = (id: string) => `/organization/${id}/api_keys`;
const usersOf = (id: string) => `/organization/${id}/user`;

async function aProvider() {
  const id = await server.organization('Provider', 'mssp');
  const admin = await server.user({ [id]: 'admin' });
  const { secret, entity_id: keyId } = await admin.post(keysOf(id), {
    label: 'Onboarding',
    scopes: ['manage'],
  });
  const key = new Client(server, secret);
  const { entity_id: customer } = await key.post('/organization', { organization_name: 'Clinic' });
  return { id, admin, key, keyId, customer };
}

async function setUp(key: Client, customer: string) {
  await key.post(usersOf(customer), { email: 'invited@example.com', role: 'admin' });
  await key.post(keysOf(customer), { label: 'Fleet' });
  await key.in(customer).put(CHANNELS, { kind: 'mail', addresses: ['outside@example.com'] });
}
const SET_UP = ['api_key', 'invitation', 'mail_recipient'];
const kindsOf = ({ items }) =>
  items.filter((item) => item.organization_name === 'Clinic').map(({ kind }) => kind);

test('it takes on a customer of its own provider only, and the trail names it', async () => {
  const { id, key, keyId, customer } = await aProvider();
  expect(await server.auditTrail(customer)).toMatchObject([
    {
      action: 'organization.created',
      actor_kind: 'key',
      actor_id: keyId,
      actor_name: 'API key Onboarding',
    },
  ]);

  const rival = await server.organization('Rival', 'mssp');
  for (const wider of [
    { organization_type: 'mssp' },
    { organization_type: 'superadmin' },
    { managed_by: rival },
  ]) {
    expect(
      await key.refusal('POST', '/organization', { organization_name: 'New', ...wider }),
    ).toMatchObject({ status: 403 });
    expect(
      await key.refusal('PUT', '/organization', { entity_id: customer, ...wider }),
    ).toMatchObject({ status: 403 });
  }
  expect(await key.refusal('DELETE', `/organization/${id}`)).toMatchObject({ status: 403 });
});

test('it handles only keys that enrol or ingest', async () => {
  const { id, admin, key, keyId } = await aProvider();
  const wider = await admin.post(keysOf(id), {
    label: 'Wider',
    scopes: ['enroll', 'read'],
    status: 'inactive',
  });
  const own = await key.post(keysOf(id), { label: 'Narrow', scopes: ['enroll', 'ingest'] });

  for (const body of [
    ...['read', 'write', 'manage'].flatMap((scope) => [
      { label: 'New', scopes: ['enroll', scope] },
      { entity_id: own.entity_id, scopes: [scope] },
    ]),
    { entity_id: wider.entity_id, status: 'active' },
    { entity_id: wider.entity_id, scopes: ['enroll'] },
    { parentId: wider.entity_id },
    { entity_id: keyId, expires_at: null },
  ])
    expect(await key.refusal('POST', keysOf(id), body)).toMatchObject({ code: 'scope_forbidden' });
  expect(await key.refusal('DELETE', keysOf(id), wider)).toMatchObject({ code: 'scope_forbidden' });
  expect(await key.get(keysOf(id))).toMatchObject([{ label: 'Narrow' }]);
  await key.delete(keysOf(id), own);
});

test('the platform has no such key, also where its provider becomes one', async () => {
  const body = { label: 'All', scopes: ['manage'] };
  expect(await server.owner.refusal('POST', keysOf(server.platformId), body)).toMatchObject({
    status: 400,
    field: 'scopes',
  });

  const id = await server.organization('Provider', 'mssp');
  const key = await server.key(id, 'manage');
  await server.owner.put('/organization', { entity_id: id, organization_type: 'superadmin' });
  expect(await key.refusal('GET', '/organization/all')).toMatchObject({ code: 'scope_required' });
});

test('with write too, it is still no admin on the routes of that scope', async () => {
  const { id } = await server.customer();
  const key = await server.key(id, 'manage', 'write');
  expect(
    await key.refusal('POST', '/command/organization', { command_type: 'isolate' }),
  ).toMatchObject({ code: 'role_required' });
});

test('it gets no invitation link and no Slack hook, and revokes no footprint', async () => {
  const { admin, key, customer } = await aProvider();
  const invited = await key.post(usersOf(customer), { email: 'new@example.com' });
  const again = { user_id: invited.entity_id };
  expect(invited.invitation_link).toBeUndefined();
  expect((await key.post(`${usersOf(customer)}/resend`, again)).invitation_link).toBeUndefined();
  expect((await admin.post(`${usersOf(customer)}/resend`, again)).invitation_link).toContain(
    'token=',
  );

  await admin.put('/organization', {
    entity_id: customer,
    slack_hook_url: `${server.url}/hook-secret`,
  });
  const answers = [
    await key.get('/organization/all'),
    await key.put('/organization', { entity_id: customer }),
  ];
  expect(JSON.stringify(answers)).not.toContain('hook-secret');
  expect(
    await key.refusal('DELETE', usersOf(customer), { ...again, revoke_footprint: true }),
  ).toMatchObject({ status: 403 });
});

test("what it set up is in its maker's footprint and its provider's, also once it is deleted", async () => {
  const { id, admin, key, keyId, customer } = await aProvider();
  await setUp(key, customer);
  const footprints = async () => [
    kindsOf(await server.owner.get(`${usersOf(id)}/${admin.id}/footprint`)),
    kindsOf(await server.owner.get(`/organization/${customer}/provider_footprint`)),
  ];
  expect(await footprints()).toEqual([SET_UP, SET_UP]);
  await admin.delete(keysOf(id), { entity_id: keyId });
  expect(await footprints()).toEqual([SET_UP, SET_UP]);
});

test('deleting it can end what it set up, and nothing else', async () => {
  const { id, admin, key, keyId, customer } = await aProvider();
  await setUp(key, customer);
  await admin.post(usersOf(customer), { email: 'other@example.com' });
  await admin.delete(keysOf(id), { entity_id: keyId, revoke_footprint: true });

  expect(await admin.get(usersOf(customer))).toMatchObject([{ email: 'other@example.com' }]);
  expect(await admin.get(keysOf(customer))).toMatchObject([{ status: 'inactive' }]);
  expect(await admin.in(customer).get(CHANNELS)).toMatchObject([{ addresses: [], enabled: false }]);
});
