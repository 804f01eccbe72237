import { STAGED_ORGANIZATION_LIMIT } from '@redoubt/shared-contracts/limits';
import { sql } from 'kysely';
import { DAY } from '../../core/time';
import { eraseDeleted } from '../../tenancy/organizations/deletion';
import { TestServer, useServer } from '../../testing/harness';
import { anInstallation, aRelease } from '../../testing/releases';
import { subscribe } from '../../testing/subscriber';

const { packageRoot, installShell, bundle } = anInstallation();
const server = useServer({}, { packageRoot });
let provider: string, clinic: string, bakery: string;

const publish = (name: string, version: string, organizations?: string[], changes = {}) =>
  server.owner.post('/remotes', { ...aRelease(name, version, changes), organizations });
const stage = (name: string, version: string, organizations: string[], seen?: object) =>
  server.owner.post('/remotes/stage', { name, version, organizations, seen });
const promote = (name: string, version: string) =>
  server.owner.post('/remotes/promote', { name, version });
const rollBack = (name: string, fields = {}) =>
  server.owner.post('/remotes/rollback', { name, ...fields });
const listed = async (name: string, version: string) =>
  (await server.owner.get('/remotes')).find((row) => row.name === name && row.version === version);
const at = (path: string) => ({
  views: [{ id: 'main', title: 'Main', path, layout: 'main', audience: 'member' }],
});

/** The version that a tab in each organization runs. */
async function versionsIn(name: string, ...organizations: string[]) {
  const { remotes } = await (await fetch(`${server.url}/config.json`)).json();
  const staged = (await server.owner.get('/remotes/staged')).find(
    ({ remote }) => remote.name === name,
  );
  const forEveryone = remotes.find((remote) => remote.name === name);
  return organizations.map(
    (id) => (staged?.organization_ids.includes(id) ? staged.remote : forEveryone)?.version,
  );
}

beforeAll(async () => {
  provider = await server.organization('Provider', 'mssp');
  clinic = await server.organization('Clinic', 'client', provider);
  bakery = await server.organization('Bakery', 'client', provider);
});
beforeEach(() => installShell('1.0.0'));

test('a staged release reaches exactly its organizations, and each caller learns only of their own', async () => {
  const [nurse, baker] = [
    await server.user({ [clinic]: 'viewer' }),
    await server.user({ [bakery]: 'viewer' }),
  ];
  const listener = await subscribe(nurse);
  expect(await publish('mf-only', '1.0.0', ['clinic', provider])).toEqual({
    name: 'mf-only',
    previous: null,
    current: null,
    staged: {
      version: '1.0.0',
      organizations: [
        { entity_id: clinic, name: 'Clinic' },
        { entity_id: provider, name: 'Provider' },
      ],
    },
  });
  await listener.getsHint({ kind: 'release' });
  expect(await versionsIn('mf-only', clinic, provider, bakery)).toEqual([
    '1.0.0',
    '1.0.0',
    undefined,
  ]);
  const [{ remote, organization_ids }] = await nurse.get('/remotes/staged');
  expect(organization_ids).toEqual([clinic]);
  expect(await (await fetch(server.url + remote.entry)).text()).toBe('// 1.0.0');
  expect(await baker.get('/remotes/staged')).toEqual([]);

  await server.restart({ REDOUBT_ENFORCE_ADMIN_MFA: 'true' });
  // The tab of a user who has yet to enrol goes on to the console without asking again.
  expect(await server.owner.get('/remotes/staged')).toMatchObject([{ remote }]);
  await server.restart();
  expect(await rollBack('mf-only')).toMatchObject({ current: null, withdrawn: '1.0.0' });
  expect(await nurse.get('/remotes/staged')).toEqual([]);
});

test('it is restaged, promoted and rolled back, and each step is audited', async () => {
  bundle('mf-way', '1.0.0');
  await publish('mf-way', '1.1.0', [clinic]);
  await publish('mf-way', '1.0.1');
  await stage('mf-way', '1.1.0', [bakery]);
  expect(await versionsIn('mf-way', clinic, bakery)).toEqual(['1.0.1', '1.1.0']);
  await rollBack('mf-way');
  expect(await versionsIn('mf-way', clinic, bakery)).toEqual(['1.0.1', '1.0.1']);
  await stage('mf-way', '1.1.0', [clinic]);
  expect(await promote('mf-way', '1.1.0')).toEqual({
    name: 'mf-way',
    previous: '1.0.1',
    current: '1.1.0',
  });
  expect(await versionsIn('mf-way', clinic, bakery)).toEqual(['1.1.0', '1.1.0']);
  await expect(stage('mf-way', '1.1.0', [clinic])).rejects.toThrow('for everyone already');
  await expect(stage('mf-way', '1.0.0', [clinic])).rejects.toThrow('is the bundled release');
  expect(await rollBack('mf-way')).toMatchObject({ current: '1.0.1' });
  expect((await server.owner.get('/audit_logs?log_type=release_update')).slice(0, 4)).toMatchObject(
    [
      { action: 'remote.rolled_back' },
      { action: 'remote.promoted', before: { staged: '1.1.0' }, after: { release: '1.1.0' } },
      { action: 'remote.staged', after: { staged: '1.1.0', organizations: ['Clinic'] } },
      { action: 'remote.unstaged', before: { organizations: ['Bakery'] } },
    ],
  );
});

test('a release for everyone ends the staging, and says so', async () => {
  await publish('mf-fix', '2.0.0', [clinic]);
  expect(await publish('mf-fix', '1.0.1')).toMatchObject({ current: '1.0.1', withdrawn: '2.0.0' });
  expect(await versionsIn('mf-fix', clinic)).toEqual(['1.0.1']);
});

test('two clicks, or two admins, take one step', async () => {
  for (const version of ['1.0.0', '1.1.0']) await publish('mf-twice', version);
  await publish('mf-twice', '1.2.0', [clinic]);
  const twice = async (act: () => Promise<unknown>) =>
    (await Promise.allSettled([act(), act()])).map(({ status }) => status).sort();

  const seen = { current: '1.1.0', staged: '1.2.0', organization_ids: [clinic] };
  expect(await twice(() => rollBack('mf-twice', { seen }))).toEqual(['fulfilled', 'rejected']);
  await expect(promote('mf-twice', '1.2.0')).rejects.toThrow('1.1.0 is in use for everyone');
  await stage('mf-twice', '1.2.0', [bakery]);
  await expect(stage('mf-twice', '1.2.0', [provider], seen)).rejects.toThrow('The organizations');
  expect(await twice(() => promote('mf-twice', '1.2.0'))).toEqual(['fulfilled', 'fulfilled']);
  await expect(rollBack('mf-twice', { seen })).rejects.toThrow('changed since you looked');
  const promoted = { seen: { current: '1.2.0', staged: null } };
  expect(await twice(() => rollBack('mf-twice', promoted))).toEqual(['fulfilled', 'rejected']);
  expect(await versionsIn('mf-twice', clinic, bakery)).toEqual(['1.1.0', '1.1.0']);
});

test('routes are checked in every set that an organization gets', async () => {
  await publish('mf-left', '1.0.0', [clinic], at('/same'));
  await publish('mf-right', '1.0.0', [bakery], at('/same'));
  const inClinic = /does not fit what Clinic gets. Its route \/same already belongs to mf-left/;
  await expect(stage('mf-right', '1.0.0', [bakery, clinic])).rejects.toThrow(inClinic);
  await expect(promote('mf-right', '1.0.0')).rejects.toThrow(inClinic);
  await expect(publish('mf-third', '1.0.0', undefined, at('/same'))).rejects.toThrow(inClinic);

  // A route moves from one remote to another, in one organization.
  await publish('mf-from', '1.0.0', undefined, at('/moving'));
  await publish('mf-from', '2.0.0', [clinic]);
  await publish('mf-to', '1.0.0', [clinic], at('/moving'));
  expect(await listed('mf-to', '1.0.0')).toMatchObject({ misfit: null });
  await expect(rollBack('mf-from')).rejects.toThrow('already belongs to mf-to');
  await expect(stage('mf-from', '2.0.0', [bakery])).rejects.toThrow('already belongs to mf-to');
  await expect(promote('mf-to', '1.0.0')).rejects.toThrow('already belongs to mf-from');

  // An upgrade overtakes the first, and so leaves no room for the second.
  bundle('mf-from', '2.0.0', at('/moving'));
  expect(await versionsIn('mf-to', clinic)).toEqual([undefined]);
  expect(await listed('mf-to', '1.0.0')).toMatchObject({
    staged_for: null,
    misfit: expect.stringContaining('already belongs to mf-from'),
  });
  await publish('mf-from', '3.0.0');
  expect(await versionsIn('mf-to', clinic)).toEqual([undefined]);
});

test('after an upgrade, nobody gets a staged release that no longer fits', async () => {
  bundle('mf-aged', '1.0.0');
  await publish('mf-aged', '1.5.0', [clinic]);
  bundle('mf-aged', '1.2.0');
  expect(await versionsIn('mf-aged', clinic)).toEqual(['1.5.0']);
  installShell('2.0.0');
  expect(await versionsIn('mf-aged', clinic)).toEqual(['1.2.0']);
  await expect(promote('mf-aged', '1.5.0')).rejects.toThrow('none is staged');
});

test('organizations that are unknown, ambiguous, deleted or missing publish nothing', async () => {
  const twins = [
    await server.organization('Twin', 'client', provider),
    await server.organization('twin'),
  ];
  const gone = await server.organization('Gone');
  await server.owner.delete(`/organization/${gone}`);
  for (const [organizations, message] of [
    [['Nobody'], 'No organization has the name or id "Nobody"'],
    [['Twin'], twins[1]],
    [[gone], '"Gone" has been deleted'],
    [[], 'at least one organization'],
    [[' '], "Expected an organization's name"],
  ] as [string[], string][])
    await expect(publish('mf-lost', '1.0.0', organizations)).rejects.toThrow(message);
  expect(await listed('mf-lost', '1.0.0')).toBeUndefined();
});

test('an unknown slot and a staged mf-auth are published with a warning', async () => {
  const slots = ['alert.tab', 'moon.tab'].map((slot) => ({ slot, id: slot, title: 'Tab' }));
  const { warnings } = await publish('mf-slots', '1.0.0', undefined, { slots });
  expect(warnings).toEqual([expect.stringContaining('has no slot moon.tab')]);
  expect(await listed('mf-slots', '1.0.0')).toMatchObject({ current: true, warnings });

  const views = [
    ...['/login', '/terms', '/mfa', '/account'].map((path) => ({ ...at(path).views[0], id: path })),
    { id: 'update-password', title: 'Password', layout: 'dialog', audience: 'member' },
  ];
  expect((await publish('mf-auth', '9.0.0', [clinic], { views })).warnings).toEqual([
    expect.stringContaining('only the pages of signed-in users'),
  ]);
  expect(await promote('mf-auth', '9.0.0')).not.toHaveProperty('warnings');
});

// The embedded engine has one process.
if (globalThis.DATABASE_ENGINE === 'postgres')
  test('of two processes that stage one route for one organization, one is refused', async () => {
    const other = Object.assign(new TestServer({}, { packageRoot }), {
      storage: server.storage,
      now: server.now,
    });
    await other.start();
    const statuses = await Promise.all(
      [server, other].map(async ({ owner }, index) => {
        const release = aRelease(`mf-race${index}`, '1.0.0', at('/race'));
        return (await owner.call('POST', '/remotes', { ...release, organizations: [clinic] }))
          .status;
      }),
    ).finally(() => other.stop());
    expect(statuses.sort()).toEqual([200, 409]);
  });

test('a deleted organization drops out, returns with its restore, and never widens the staging', async () => {
  const brief = await server.organization('Brief');
  await publish('mf-brief', '1.0.0', [brief]);
  await server.owner.delete(`/organization/${brief}`);
  expect(await listed('mf-brief', '1.0.0')).toMatchObject({ staged_for: [] });
  await server.owner.post(`/organization/${brief}/restore`);
  expect(await versionsIn('mf-brief', brief)).toEqual(['1.0.0']);

  await server.owner.delete(`/organization/${brief}`);
  server.advance(31 * DAY);
  await server.signInOwner();
  await eraseDeleted(server.running.services);
  expect(await versionsIn('mf-brief', brief, clinic)).toEqual([undefined, undefined]);
  expect(await promote('mf-brief', '1.0.0')).toMatchObject({ current: '1.0.0' });
});

test('it is staged for as many organizations as the limit allows, and for no more', async () => {
  const { rows } = await sql<{ id: string }>`insert into organizations
    select (jsonb_populate_record(o, jsonb_build_object('id', copy_id, 'name', copy_id))).*
    from organizations o,
      (select gen_random_uuid() as copy_id from generate_series(1, ${STAGED_ORGANIZATION_LIMIT}::int)) copies
    where id = ${bakery} returning id`.execute(server.database.unscoped);
  const ids = rows.map(({ id }) => id);
  await publish('mf-wide', '1.0.0', ids);
  await stage('mf-wide', '1.0.0', ids, { current: null, staged: '1.0.0', organization_ids: ids });
  expect(new Set(await versionsIn('mf-wide', ...ids))).toEqual(new Set(['1.0.0']));
  await expect(stage('mf-wide', '1.0.0', [...ids, clinic])).rejects.toThrow('400 organizations');
});
