import { sql } from 'kysely';
import { DAY, HOUR, MINUTE } from '../../core/time';
import { AGENT_VERSION } from '../../installation';
import { applyRetention } from '../../operations/retention/retention';
import { aFinding } from '../../testing/agent';
import type { Client } from '../../testing/client';
import { useServer } from '../../testing/harness';
import { UPGRADABLE } from '../../testing/rollouts';
import { subscribe } from '../../testing/subscriber';
import { noteSilentAgents } from '../agent-queries/silence';
import { advanceRollouts } from './worker';

// Each test says when the worker runs.
jest.mock('../../operations/serve/housekeeping', () => ({ startHousekeeping: () => () => {} }));
// Packing this machine's Node takes seconds, and no agent here asks for it.
jest.mock('../downloads/runtime', () => ({ portableNode: () => undefined }));

const server = useServer();
const round = () => advanceRollouts(server.running.services);

let provider: string, admin: Client & { id: string }, path: string;
let hosts: Record<string, Awaited<ReturnType<typeof aHost>>>;

async function aHost(organizationId: string, name: string) {
  const agent = await server.agent(organizationId, name);
  let version = UPGRADABLE.version;
  const poll = (status = {}) => agent.poll({ ...UPGRADABLE, version, ...status });
  await poll();
  async function finish(state: 'done' | 'failed') {
    const [{ id }] = (await poll()).commands;
    if (state === 'done') version = AGENT_VERSION;
    await poll({ results: [{ id, state, message: `It is ${state}.` }] });
  }
  return { ...agent, poll, finish };
}

async function customerWith(...names: string[]) {
  const id = await server.organization(`Customer of ${names[0]}`, 'client', provider);
  for (const name of names) hosts[name] = await aHost(id, name);
  return id;
}

async function start(body = {}) {
  const { entity_id } = await admin.post('/rollouts?scope=managed', { wait_minutes: 0, ...body });
  path = `/rollouts/${entity_id}`;
  await round();
  return entity_id as string;
}

const hostsPath = () => `/rollouts/hosts?scope=managed&rollout_id=${path.split('/')[2]}`;
const read = () => admin.get(`${path}?scope=managed`);
const rows = () => admin.get(hostsPath());
const inState = async (state: string): Promise<string[]> =>
  (await admin.get(`${hostsPath()}&state=${state}`)).map((row) => row.hostname).sort();
const reasons = async () =>
  Object.fromEntries((await rows()).map((row) => [row.hostname, row.reason]));

async function finishAll(state: 'done' | 'failed' = 'done') {
  for (const name of await inState('upgrading')) await hosts[name].finish(state);
  await round();
}

/** Lets time go by, with every host online but those named. */
async function pass(milliseconds: number, ...offline: string[]) {
  server.advance(milliseconds);
  for (const [name, host] of Object.entries(hosts)) if (!offline.includes(name)) await host.poll();
  await round();
}

beforeEach(async () => {
  await sql`delete from rollouts`.execute(server.database.unscoped);
  await server.signInOwner();
  provider = await server.organization('Provider', 'mssp');
  admin = await server.user({ [provider]: 'admin' });
  hosts = {};
});

test('the preview says who is in which stage, and who is left out and why', async () => {
  const [a, b] = [await customerWith('a1', 'a2', 'a3'), await customerWith('b1', 'b2')];
  await (await server.agent(a, 'current')).poll({ ...UPGRADABLE, version: AGENT_VERSION });
  await server.agent(a, 'no-permission');
  await hosts.b1.report(aFinding());
  const preview = (body: object) =>
    admin.post('/rollouts/preview?scope=managed', { stages: [40, 100], ...body });

  const spread = await preview({});
  expect(spread).toMatchObject({
    version: AGENT_VERSION,
    refusal: null,
    included: 5,
    not_ready: 1,
    stages: [
      { hosts: 2, organizations: 2 },
      { hosts: 3, organizations: 2 },
    ],
  });
  expect(spread.hosts.at(-1)).toMatchObject({
    hostname: 'b1',
    stage: 2,
    reason: expect.stringMatching(/open alert/),
  });
  expect((await preview({ show: 'left_out' })).hosts).toMatchObject([
    { hostname: 'no-permission', reason: expect.stringContaining('--allow-upgrade') },
    { hostname: 'current', reason: expect.stringContaining('not older') },
  ]);
  const inTurn = await preview({ order: 'by_customer' });
  expect(inTurn.hosts.map((row) => row.hostname)).toEqual(['b2', 'a1', 'a2', 'a3', 'b1']);
  await admin.in(a).put('/agents', { entity_id: hosts.a2.id, add_tags: ['pilot'] });
  expect(await preview({ tag: 'Pilot' })).toMatchObject({ included: 1, stages: [{ hosts: 1 }] });
  expect(await preview({ organization_ids: [b] })).toMatchObject({ included: 2, left_out: [] });
  for (const stages of [[50], [50, 10, 100], []])
    expect(await admin.refusal('POST', '/rollouts', { stages })).toMatchObject({
      status: 400,
      field: 'stages',
    });
});

test('it goes stage by stage, waits in between, survives a restart, and sends each command once', async () => {
  const a = await customerWith('a1', 'a2', 'a3');
  await customerWith('b1', 'b2');
  const listener = await subscribe(await server.user({ [a]: 'viewer' }));
  const id = await start({ stages: [40, 100], wait_minutes: 30, at_once: 2 });
  await listener.getsHint({ kind: 'rollout', organization_id: a });
  expect(await inState('upgrading')).toEqual(['a1', 'b1']);

  await finishAll();
  await pass(29 * MINUTE);
  expect(await read()).toMatchObject({
    stage: 1,
    hosts: { upgraded: 2, upgrading: 0 },
    next_stage_at: expect.any(String),
  });
  await server.restart();
  server.advance(MINUTE);
  for (const host of Object.values(hosts)) await host.poll();
  await Promise.all([round(), round(), round()]);
  expect(await read()).toMatchObject({ stage: 2, hosts: { upgrading: 2, waiting: 1 } });
  await finishAll();
  await finishAll();

  expect(await read()).toMatchObject({ state: 'done', stages: [{ upgraded: 2 }, { upgraded: 3 }] });
  expect(await admin.get('/commands/count?scope=managed')).toMatchObject({ total: 5 });
  expect((await server.auditTrail(id)).map((entry) => entry.action)).toEqual([
    'rollout.started',
    'rollout.finished',
  ]);
  server.advance(200 * DAY);
  await applyRetention(server.running.services);
  expect(await server.database.unscoped.selectFrom('rollout_hosts').selectAll().execute()).toEqual(
    [],
  );
});

test('a failure halts it and recalls what was not fetched; an admin retries the host or leaves it', async () => {
  await customerWith('a', 'b', 'c');
  await start({ stages: [60, 100] });
  await hosts.a.finish('failed');
  await round();
  expect(await read()).toMatchObject({ state: 'halted', hosts: { failed: 1, waiting: 2 } });
  expect((await hosts.b.poll()).commands ?? []).toEqual([]);
  expect((await rows())[0]).toMatchObject({ hostname: 'a', reason: 'It is failed.' });
  expect(await admin.refusal('POST', `${path}/resume`, {})).toMatchObject({
    code: 'failures_undecided',
  });
  const halts = async () =>
    (await admin.get('/overview'))
      .flatMap((row) => row.tasks)
      .filter((task) => task.key === `halted_rollout:${path.split('/').at(-1)}`);
  expect(await halts()).toMatchObject([{ reason: 'More upgrades have failed than it allows.' }]);

  await admin.post(`${path}/resume`, { failed: 'retry' });
  expect(await halts()).toEqual([]);
  await round();
  expect(await inState('upgrading')).toEqual(['a', 'b']);
  await finishAll('failed');
  await admin.post(`${path}/resume`, { failed: 'leave' });
  await round();
  // The first stage has shown nothing yet, so it is given another host.
  expect(await read()).toMatchObject({ state: 'running', stage: 1, hosts: { upgrading: 1 } });
  await finishAll();
  expect(await read()).toMatchObject({ state: 'done', hosts: { failed: 2, upgraded: 1 } });
});

test('it halts only past the failures that it allows, and an agent that never answers is one', async () => {
  await customerWith('a', 'b', 'c');
  await start({ stages: [100], at_once: 1, allowed_failures: 1 });
  await finishAll('failed');
  expect(await read()).toMatchObject({ state: 'running' });
  expect((await hosts.b.poll()).commands).toHaveLength(1);
  await pass(HOUR, 'b');
  expect(await read()).toMatchObject({ state: 'halted', hosts: { failed: 2, waiting: 1 } });
  expect((await reasons()).b).toContain('no result');
});

test('a new agent that crashes or falls silent during the wait has failed', async () => {
  await customerWith('a', 'b', 'c');
  await start({ stages: [60, 100], wait_minutes: 30 });
  await finishAll();
  server.advance(11 * MINUTE);
  await hosts.a.poll();
  await hosts.a.crash({ message: 'Crashed', version: AGENT_VERSION });
  await noteSilentAgents(server.running.services);
  await round();
  expect(await read()).toMatchObject({ state: 'halted' });
  expect(await reasons()).toMatchObject({
    a: expect.stringContaining('crashed'),
    b: expect.stringContaining('silent'),
  });
});

test('hosts that are offline or under attack hold up no stage, and get their turn or are skipped', async () => {
  const id = await customerWith('away', 'gone', 'hit', 'well');
  await start({ stages: [25, 100], offline_hours: 2 });
  await hosts.hit.report(aFinding());
  await pass(2 * MINUTE, 'away', 'gone');
  expect(await inState('upgrading')).toEqual(['well']);
  await finishAll();
  expect(await read()).toMatchObject({ state: 'running', skip_rest_at: expect.any(String) });
  expect(await reasons()).toMatchObject({
    away: expect.stringContaining('offline'),
    hit: expect.stringContaining('open alert'),
  });

  const [{ entity_id }] = await admin.in(id).get('/alerts');
  await admin.in(id).post('/alerts/dismiss', { entity_id });
  await pass(MINUTE, 'gone');
  await finishAll();
  await finishAll();
  expect(await inState('upgraded')).toEqual(['away', 'hit', 'well']);
  await pass(2 * HOUR, 'gone');
  expect(await read()).toMatchObject({ state: 'done', hosts: { skipped: 1 } });
});

test('a host is in one rollout at a time; pausing and cancelling can be asked twice', async () => {
  const id = await customerWith('a', 'b');
  const begin = () => admin.call('POST', '/rollouts?scope=managed', { stages: [100] });
  const answers = await Promise.all([begin(), begin()]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  const { entity_id } = answers.find(({ status }) => status === 200).body.data;
  path = `/rollouts/${entity_id}`;
  await round();
  const [{ id: begun }] = (await hosts.a.poll()).commands;

  for (const act of ['pause', 'pause']) await admin.post(`${path}/${act}`);
  await round();
  expect(await read()).toMatchObject({ state: 'paused', hosts: { upgrading: 1, waiting: 1 } });
  expect((await admin.in(id).get('/events')).at(-1)).toMatchObject({
    type: 'command.cancelled',
    data: { hostname: 'b', result: 'The rollout was paused.' },
  });
  for (const act of ['cancel', 'cancel']) await admin.post(`${path}/${act}`);
  expect(await admin.refusal('POST', `${path}/resume`, {})).toMatchObject({
    code: 'rollout_ended',
  });
  expect(await admin.in(id).post('/rollouts/preview', {})).toMatchObject({ included: 1 });
  await hosts.a.poll({ results: [{ id: begun, state: 'done' }] });
  await round();
  expect(await read()).toMatchObject({ state: 'cancelled', hosts: { upgraded: 1, skipped: 1 } });
  expect((await server.auditTrail(entity_id)).map((entry) => entry.action)).toEqual([
    'rollout.started',
    'rollout.paused',
    'rollout.cancelled',
  ]);
});

test('hosts that leave, alone or with their customer, are skipped and sent nothing', async () => {
  const stays = await customerWith('first', 'removed', 'by-hand');
  const [deleted, released] = [await customerWith('deleted'), await customerWith('released')];
  const { entity_id } = await admin.post('/rollouts?scope=managed', { stages: [100] });
  path = `/rollouts/${entity_id}`;
  await admin.in(stays).put('/agents', { entity_id: hosts.removed.id, removed: true });
  await hosts['by-hand'].poll({ version: AGENT_VERSION });
  await server.owner.delete(`/organization/${deleted}`);
  await server.owner.put('/organization', { entity_id: released, managed_by: null });
  await round();

  expect(await reasons()).toEqual({
    first: null,
    removed: 'The host was removed.',
    'by-hand': expect.stringContaining('not older'),
  });
  expect(await server.owner.in(released).get(hostsPath())).toMatchObject([
    { state: 'skipped', command_id: null },
  ]);
  await finishAll();
  expect(await read()).toMatchObject({ state: 'done' });
});

test('a host that was upgraded by hand a moment before its turn is skipped, and halts nothing', async () => {
  await customerWith('a', 'b');
  await start({ stages: [50, 100] });
  await hosts.b.poll({ version: AGENT_VERSION });
  await finishAll();
  await round();
  expect(await read()).toMatchObject({ state: 'done', hosts: { upgraded: 1, skipped: 1 } });
});

test('it halts when its admin is one no longer, and goes on in the name of whoever resumes it', async () => {
  await customerWith('a', 'b');
  await start({ stages: [50, 100] });
  const successor = await server.user({ [provider]: 'admin' });
  await successor.put(`/organization/${provider}/user`, { user_id: admin.id, role: 'analyst' });
  await finishAll();
  expect(await read()).toMatchObject({
    state: 'halted',
    reason: expect.stringContaining('no longer an admin'),
    can_control: false,
  });
  await successor.post(`${path}/resume`, {});
  await round();
  const [{ command_id }] = await rows();
  expect(await server.auditTrail(command_id)).toMatchObject([{ actor_id: successor.id }]);
});

test('it is cancelled when the server offers a newer version, and halts on an older one', async () => {
  await customerWith('a');
  const setVersion = (version: string) =>
    server.database.unscoped.updateTable('rollouts').set({ version }).execute();
  expect(await admin.refusal('POST', '/rollouts', { version: '1.1' })).toMatchObject({
    code: 'version_changed',
  });
  await start();
  await setVersion('99');
  await round();
  expect(await read()).toMatchObject({ state: 'halted', reason: expect.stringContaining('older') });
  expect(await admin.refusal('POST', `${path}/resume`, {})).toMatchObject({
    code: 'version_changed',
  });
  await setVersion('1.1');
  await round();
  expect(await read()).toMatchObject({ state: 'cancelled', hosts: { skipped: 1 } });
});

test("a customer sees its own part of the provider's rollout, and cannot change it", async () => {
  const [ours, , outside] = [
    await customerWith('ours'),
    await customerWith('theirs'),
    await customerWith('outside'),
  ];
  await start({ agent_ids: [hosts.ours.id, hosts.theirs.id], stages: [100] });
  const customer = await server.user({ [ours]: 'admin' });
  expect(await customer.get('/rollouts?scope=managed')).toMatchObject([
    { hosts: { upgrading: 1 }, stages: [{ upgrading: 1 }], can_control: false },
  ]);
  expect(await customer.get(hostsPath())).toMatchObject([{ hostname: 'ours' }]);
  expect(await customer.get(`/rollouts/hosts/count?search=theirs`)).toEqual({ total: 0 });
  expect(await customer.refusal('POST', `${path}/cancel`)).toMatchObject({ status: 403 });

  const stranger = await server.user({ [outside]: 'admin' });
  expect(await stranger.get('/rollouts/count')).toEqual({ total: 0 });
  expect(await stranger.get(hostsPath())).toEqual([]);
  for (const [method, end] of [
    ['GET', ''],
    ['POST', '/pause'],
  ])
    expect(await stranger.refusal(method, `${path}${end}`)).toMatchObject({ status: 404 });
});

test('of a large fleet, running rollouts together have at most 200 hosts download', async () => {
  const customers = [await customerWith(), await server.organization('Second', 'client', provider)];
  await sql`insert into agents (organization_id, id, install_id, credential_hash, hostname, platform,
      system, architecture, version, capabilities, enrolled_at)
    select id, gen_random_uuid(), gen_random_uuid(), id::text || n, 'many-' || n, 'linux', '', 'x64', '1.0',
      ${JSON.stringify(UPGRADABLE.capabilities)}::text::jsonb, ${server.now}
    from generate_series(1, 5100) n, unnest(${customers}::uuid[]) id`.execute(
    server.database.unscoped,
  );
  for (const id of customers) await admin.in(id).post('/rollouts', { stages: [100], at_once: 200 });
  await round();
  await round();
  const half = { hosts: { upgrading: 100, waiting: 5000 } };
  expect(await admin.get('/rollouts?scope=managed')).toMatchObject([half, half]);
});
