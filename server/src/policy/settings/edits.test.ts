import type { Client } from '../../testing/client';
import { useServer } from '../../testing/harness';
import { groupsInOrder } from '../editing/stored-groups';

const server = useServer();

const read = async (caller: Client, key: string, place = {}) =>
  (await caller.get(`/settings?${new URLSearchParams(place)}`)).settings.find(
    (each) => each.key === key,
  );
const setting = (data: object, revision?: number) => ({ command_type: 'setting', data, revision });

async function fleet() {
  const providerId = await server.organization('Provider', 'mssp');
  const { id, agent } = await server.customer('Client', providerId);
  const [provider, admin] = [server.owner.in(providerId), server.owner.in(id)];
  const group = await admin.post('/hostgroup', { name: 'All', hostnames: ['*'] });
  return { id, agent, provider, admin, hostgroup_id: group.entity_id as string };
}

test('in every layer, of two saves from one reading only one is taken', async () => {
  const { agent, provider, admin, hostgroup_id } = await fleet();
  const put = (caller: Client, place: object) => (value: string[], revision?: number) =>
    caller.put('/settings', { ...place, settings: { exclusions: value }, revision });
  const send = (to: string) => (value: string[], revision?: number) =>
    admin.post(`/command/${to}`, setting({ key: 'exclusions', value }, revision));
  const layers = [
    [provider, { layer: 'provider' }, put(provider, { layer: 'provider' })],
    [admin, {}, put(admin, {})],
    [admin, {}, send('organization')],
    [admin, { hostgroup_id }, put(admin, { hostgroup_id })],
    [admin, { agent_id: agent.id }, send(agent.id)],
  ] as const;

  for (const [index, [caller, place, save]] of layers.entries()) {
    const { revision } = await read(caller, 'exclusions', place);
    await admin.put('/settings', { settings: { decoys: index % 2 === 0 } });
    const lists = [[`/a${index}`], [`/b${index}`]];
    const saves = await Promise.allSettled(lists.map((list) => save(list, revision)));
    const taken = lists.filter((_list, at) => saves[at].status === 'fulfilled');
    expect(taken).toEqual([(await read(caller, 'exclusions', place)).value]);
    expect(saves).toContainEqual({
      status: 'rejected',
      reason: expect.objectContaining({ message: expect.stringMatching(/409.*while you were/) }),
    });
    await save([`/c${index}`]);
    expect((await read(caller, 'exclusions', place)).value).toEqual([`/c${index}`]);
  }
  const { revision } = await read(admin, 'sensitivity', { agent_id: agent.id });
  await admin.put('/settings', { settings: { sensitivity: 'low' } });
  const stale = setting({ key: 'sensitivity', value: 'high' }, revision);
  expect((await admin.refusal('POST', `/command/${agent.id}`, stale)).message).toMatch(/^Someone/);
  const two = { settings: { decoys: true, sensitivity: 'low' }, revision: 1 };
  expect(await admin.refusal('PUT', '/settings', two)).toMatchObject({ field: 'revision' });
});

test("entries are added to, and taken off, each host's own list", async () => {
  const { id, agent, admin } = await fleet();
  const other = await server.agent(id, 'web-01');
  const send = (to: { id: string }, data: object) => admin.post(`/command/${to.id}`, setting(data));
  await admin.put('/settings', { settings: { exclusions: ['*.tmp'] } });
  await send(agent, { key: 'exclusions', value: ['/own', '/old'] });

  for (const each of [agent, other]) await send(each, { key: 'exclusions', remove: ['/old'] });
  expect((await read(admin, 'exclusions', { agent_id: other.id })).source).toBe('organization');
  for (const each of [agent, other]) await send(each, { key: 'exclusions', add: ['/new'] });
  expect((await agent.poll()).policy.exclusions).toEqual(['/own', '/new']);
  expect((await other.poll()).policy.exclusions).toEqual(['*.tmp', '/new']);

  for (const [data, field] of [
    [{ key: 'watch_folders', remove: ['/home', '/srv', '/var/www'] }, 'data.remove'],
    [{ key: 'watch_folders', add: ['srv'] }, 'data.add.0'],
    [{ key: 'exclusions', add: ['/a'], value: [] }, 'data.value'],
    [{ key: 'exclusions' }, 'data.value'],
  ] as const)
    expect(await admin.refusal('POST', `/command/${agent.id}`, setting(data))).toMatchObject({
      status: 400,
      field,
    });
});

test('each layer names what overrides it, unless it is locked', async () => {
  const { agent, provider, admin, hostgroup_id } = await fleet();
  const settings = { sensitivity: 'low' };
  await admin.put('/settings', { settings });
  await admin.put('/settings', { settings, hostgroup_id });
  await admin.post(`/command/${agent.id}`, setting({ key: 'sensitivity', value: 'high' }));
  await admin.put('/agents', { entity_id: agent.id, name: 'Archive' });
  const named = async (caller: Client, place = {}, key = 'sensitivity') =>
    (await read(caller, key, place)).overrides.map(({ name, value }) => `${name}: ${value}`);

  expect(await named(provider, { layer: 'provider' })).toEqual([
    'Client: low',
    'All: low',
    'Archive: high',
  ]);
  expect(await named(admin)).toEqual(['All: low', 'Archive: high']);
  expect(await named(admin, { hostgroup_id })).toEqual(['Archive: high']);
  expect(await named(admin, { agent_id: agent.id })).toEqual([]);
  expect(await named(admin, {}, 'decoys')).toEqual([]);
  await provider.put('/settings', { layer: 'provider', locks: { sensitivity: true } });
  expect(await named(admin)).toEqual([]);
});

test("a group's settings are not read again when another's change", async () => {
  const id = await server.organization('Groups');
  const admin = server.owner.in(id);
  const exclude = (hostgroup_id: string, name: string) =>
    admin.put('/settings', { hostgroup_id, settings: { exclusions: [name] } });
  const read = () => server.database.scoped([id], (tx) => groupsInOrder(tx, id));
  const [web, db] = [
    await admin.post('/hostgroup', { name: 'Web' }),
    await admin.post('/hostgroup', { name: 'Db' }),
  ];
  await exclude(web.entity_id, '*.log');
  const [before] = await read();
  await exclude(db.entity_id, '*.wal');
  const after = await read();
  expect(after[0].settings).toBe(before.settings);
  expect(after.map(({ settings }) => settings.exclusions)).toEqual([['*.log'], ['*.wal']]);
});

test("a group's members are read again when it is edited, and not when another is", async () => {
  const id = await server.organization('Members');
  const admin = server.owner.in(id);
  const read = () => server.database.scoped([id], (tx) => groupsInOrder(tx, id));
  await admin.post('/hostgroup', { name: 'Web', hostnames: ['web-*'] });
  const { entity_id } = await admin.post('/hostgroup', { name: 'Db', hostnames: ['db-*'] });
  const [before] = await read();
  await admin.put('/hostgroup', { entity_id, hostnames: ['sql-*'], priority: 1 });
  const after = await read();
  expect(after.map(({ hostnames }) => hostnames)).toEqual([['sql-*'], ['web-*']]);
  expect(after[1].hostnames).toBe(before.hostnames);
});

test('the members of an edit that was rolled back are not taken for those of the next', async () => {
  const id = await server.organization('Rehearsed');
  const admin = server.owner.in(id);
  const { entity_id } = await admin.post('/hostgroup', { name: 'Web', hostnames: ['web-*'] });
  const rehearsal = server.database.scoped([id], async (tx) => {
    await tx
      .updateTable('host_groups')
      .set((eb) => ({ hostnames: ['tried-*'], revision: eb('revision', '+', 1) }))
      .execute();
    expect(await groupsInOrder(tx, id, 'all')).toMatchObject([{ hostnames: ['tried-*'] }]);
    throw new Error('Rolled back');
  });
  await expect(rehearsal).rejects.toThrow('Rolled back');

  expect(await admin.put('/hostgroup', { entity_id, hostnames: ['www-*'] })).toMatchObject({
    hostnames: ['www-*'],
  });
  expect(await admin.get('/hostgroup')).toMatchObject([{ hostnames: ['www-*'] }]);
});
