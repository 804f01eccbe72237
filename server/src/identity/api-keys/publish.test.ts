import { Client } from '../../testing/client';
import { useServer } from '../../testing/harness';
import { anInstallation, aRelease } from '../../testing/releases';

const { packageRoot, installShell, bundle } = anInstallation();
const server = useServer({}, { packageRoot });

const PUBLISHING = { label: 'Pipeline', scopes: ['publish'], remotes: ['mf-ours'] };
const keysOf = (id = server.platformId) => `/organization/${id}/api_keys`;

beforeAll(() => installShell('1.0.0'));

test('a key ships its own remotes, under its own name, and no other', async () => {
  bundle('mf-theirs', '1.0.0');
  const clinic = await server.organization('Clinic');
  const key = await server.publishKey('mf-ours');
  const calls = (name: string): [string, object][] => [
    ['/remotes', { ...aRelease(name, '2.0.0'), organizations: ['Clinic'] }],
    ['/remotes/stage', { name, version: '2.0.0', organizations: [clinic, server.platformId] }],
    ['/remotes/promote', { name, version: '2.0.0' }],
    ['/remotes/rollback', { name }],
  ];
  for (const [path, body] of calls('mf-ours')) await key.post(path, body);
  for (const [path, body] of calls('mf-theirs'))
    expect(await key.refusal('POST', path, body)).toMatchObject({ code: 'remote_forbidden' });
  await expect(key.get('/remotes/failures?name=mf-theirs&version=1.0.0')).rejects.toThrow('403');
  expect(await key.get('/remotes')).toMatchObject([
    { name: 'mf-ours', published_by: 'API key Pipeline' },
  ]);
  for (const path of [keysOf(), '/agents', '/organization/all'])
    await expect(key.get(path)).rejects.toThrow('403');

  await server.owner.post(keysOf(), { entity_id: key.id, remotes: ['mf-theirs'] });
  expect(await key.get('/remotes')).toMatchObject([{ name: 'mf-theirs' }]);
  expect((await server.auditTrail(key.id)).at(-1)).toMatchObject({
    before: { remotes: ['mf-ours'] },
    after: { remotes: ['mf-theirs'] },
  });
});

test('an admin of the superadmin organization can stop one, and do nothing else with it', async () => {
  const admin = await server.user({ [server.platformId]: 'admin' });
  const key = await server.publishKey('mf-ours');
  const [own, theirs] = [
    { entity_id: (await admin.post(keysOf(), { label: 'Own' })).entity_id },
    { entity_id: key.id },
  ];
  const refuse = async (body: object) =>
    expect((await admin.refusal('POST', keysOf(), body)).message).toMatch('Only a platform admin');
  await refuse(PUBLISHING);
  await refuse({ ...own, ...PUBLISHING });
  await refuse({ ...theirs, remotes: ['mf-ours', 'mf-auth'] });
  await refuse({ ...theirs, status: 'inactive', remotes: ['mf-auth'] });
  await refuse({ ...theirs, scopes: ['read'], remotes: [] });
  await refuse({ ...theirs, expires_at: '2999-01-01T00:00:00Z' });
  await expect(admin.post(keysOf(), { ...PUBLISHING, parentId: key.id })).rejects.toThrow('400');
  expect(await admin.post(keysOf(), { ...PUBLISHING, parentId: own.entity_id })).toMatchObject({
    scopes: ['enroll'],
  });

  await admin.post(keysOf(), { ...theirs, status: 'inactive' });
  await expect(key.get('/remotes')).rejects.toThrow('inactive');
  await refuse({ ...theirs, status: 'active' });
  await server.owner.post(keysOf(), { ...theirs, status: 'active' });
  expect((await key.call('GET', '/remotes')).status).toBe(200);
});

test('the scope stands alone, on a new key of the superadmin organization that names a remote', async () => {
  const provider = await server.organization('Provider', 'mssp');
  const older = await server.key(server.platformId, 'read');
  for (const [path, fields, message] of [
    [keysOf(provider), {}, 'of the superadmin organization'],
    [keysOf(), { scopes: ['publish', 'read'] }, 'no other scope'],
    [keysOf(), { remotes: [] }, 'at least one remote'],
    [keysOf(), { remotes: ['*'] }, 'such as mf-wiper'],
    [keysOf(), { scopes: ['read'] }, 'Only the publish scope'],
    [keysOf(), { entity_id: older.id }, 'cannot gain or lose'],
  ] as const)
    await expect(server.owner.post(path, { ...PUBLISHING, ...fields })).rejects.toThrow(message);
  const manager = await server.key(provider, 'manage');
  await expect(manager.post(keysOf(provider), PUBLISHING)).rejects.toThrow('403');
  await expect(older.get('/remotes')).rejects.toThrow('lacks the publish scope');
});

test('a key stops when its maker is no longer a platform admin', async () => {
  const maker = await server.user({ [server.platformId]: 'admin' });
  const users = server.database.unscoped.updateTable('users');
  await users.set({ email_verified: true }).where('id', '=', maker.id).execute();
  await server.restart({ REDOUBT_PLATFORM_ADMINS: maker.email });
  const { entity_id, secret } = await maker.post(keysOf(), PUBLISHING);
  const key = new Client(server, secret);
  await key.post('/remotes', aRelease('mf-ours', '3.0.0'));

  await server.restart();
  const blocked = { status: 403, code: 'key_blocked' };
  expect(await key.refusal('POST', '/remotes', aRelease('mf-ours', '3.0.1'))).toMatchObject(
    blocked,
  );
  expect(await server.owner.get(keysOf())).toContainEqual(
    expect.objectContaining({ entity_id, is_blocked: true }),
  );

  await server.restart({ REDOUBT_PLATFORM_ADMINS: maker.email });
  await server.owner.delete(`/organization/${server.platformId}/user`, { user_id: maker.id });
  expect(await key.refusal('GET', '/remotes')).toMatchObject(blocked);
  await server.owner.post(keysOf(), { entity_id, status: 'inactive' });
  expect(
    await server.owner.refusal('POST', keysOf(), { entity_id, status: 'active' }),
  ).toMatchObject(blocked);
});
