import { HOUR, MINUTE } from '../../../core/time';
import { asSysmon, jsonLines, replacements } from '../../../intake/shipped-logs/testing/logs';
import { useServer } from '../../../testing/harness';
import { customerWith, hit } from '../../../testing/incidents';
import { aDamageReport, aRestoreReport, RESTORING } from '../../../testing/restores';
import { noteEndedIsolations } from '../containment';

const server = useServer();
const ABLE = {
  ...RESTORING,
  capabilities: [...RESTORING.capabilities, 'command:isolate', 'command:release'],
};
const UNKNOWN = { attribution: 'unknown', user: 'clerk' };

const poll = (host, status = {}) =>
  host.poll({ ...ABLE, sent_at: server.now.toISOString(), ...status });

/** Answers each waiting command, and gives those. */
async function answer(host, result = { state: 'done', message: 'Done.' }, status = {}) {
  const { commands = [] } = await poll(host);
  await poll(host, { results: commands.map(({ id }) => ({ id, ...result })), ...status });
  return commands;
}

async function attacked(...processes: object[]) {
  const customer = await customerWith(server, processes.length);
  for (const [n, host] of customer.hosts.entries()) {
    await poll(host);
    await host.report(hit(server, 1 - n / 100, { user: 'clerk', ...processes[n] }));
  }
  const path = await customer.only();
  const checklist = async () =>
    (await customer.analyst.get(path)).hosts.map(({ contained_by }) => contained_by.join());
  return { ...customer, path, checklist };
}

test('Contain reaches every host that can, lists the others, and follows their results', async () => {
  const { id, analyst, hosts, path, checklist } = await attacked({}, {}, {}, UNKNOWN);
  const shipper = await server.key(id, 'ingest');
  await shipper.post(
    '/ingest/sysmon',
    jsonLines(replacements(7, { at: server.now.getTime() }).map(asSysmon)),
  );

  const [sent] = await Promise.all([1, 2].map(() => analyst.post(`${path}/contain`)));
  expect(sent).toMatchObject({
    commands: { suspend: 3, isolate: 0 },
    left_out: [
      { hostname: 'h3', reason: expect.stringMatching(/only isolation/) },
      { hostname: 'WS-01', reason: expect.stringMatching(/monitor-only/) },
    ],
  });
  expect(await analyst.get('/commands/count')).toMatchObject({ total: 3 });
  expect(await checklist()).toEqual(['', '', '', '', '']);

  expect(await answer(hosts[0])).toMatchObject([{ type: 'suspend', data: { name: 'locker' } }]);
  await answer(hosts[1], { state: 'failed', message: 'Process 4 has already ended.' });
  await answer(hosts[2], { state: 'failed', message: 'It is never suspended.' });
  expect(await checklist()).toEqual(['suspended', 'ended', '', '', '']);

  server.advance(MINUTE);
  expect(await analyst.post(`${path}/contain`, { isolate: { minutes: 30 } })).toMatchObject({
    commands: { suspend: 1, isolate: 4 },
  });
  await answer(hosts[2], { state: 'done', message: 'Done.' });
  await answer(hosts[3], undefined, { isolated_for_ms: 30 * MINUTE });
  const { hosts: rows } = await analyst.get(path);
  server.advance(MINUTE);
  const ticked = await analyst.post(`${path}/checklist`, {
    agent_ids: [rows[4].agent_id],
    step: 'contained',
    done: true,
  });
  expect(await checklist()).toEqual(['suspended', 'ended', 'suspended', 'isolated', 'tick']);
  expect(ticked).toMatchObject({
    state: 'contained',
    contained_at: server.now.toISOString(),
    due_at: null,
  });

  server.advance(HOUR);
  await noteEndedIsolations(server.running.services);
  expect(await analyst.get(path)).toMatchObject({ state: 'acknowledged', contained_host_count: 4 });
});

test('isolation does not contain a process that still runs', async () => {
  const { analyst, hosts, checklist } = await attacked({});
  await analyst.post(`/command/${hosts[0].id}`, { command_type: 'isolate' });
  await answer(hosts[0], undefined, { isolated_for_ms: HOUR });
  expect(await checklist()).toEqual(['']);
});

test("the agent's own suspension contains a host until it is resumed, or writes again", async () => {
  const { analyst, hosts, only } = await customerWith(server, 1);
  const finding = hit(server, 0, {}, { response: { action: 'suspended' } });
  await hosts[0].report(finding);
  const path = await only();
  expect(await analyst.get(path)).toMatchObject({
    state: 'new',
    contained_at: server.now.toISOString(),
    responses: [{ command_type: 'suspend', actor_name: null }],
  });

  for (const [command_type, contained_host_count] of [
    ['resume', 0],
    ['suspend', 1],
  ]) {
    server.advance(MINUTE);
    await analyst.post(`/command/${hosts[0].id}`, { command_type, data: finding.process });
    await answer(hosts[0]);
    expect(await analyst.get(path)).toMatchObject({ contained_host_count });
  }
  server.advance(MINUTE);
  await hosts[0].report(hit(server, 0, finding.process));
  expect(await analyst.get(path)).toMatchObject({
    contained_at: null,
    hosts: [{ running_processes: 1 }],
  });
});

describe('suspending is not enough, and isolation completes it', () => {
  const CLIENT = { remote_client: { address: '192.0.2.7', user: 'clerk' } };
  test.each([
    [
      'for a guess',
      /only guesses/,
      ['locker'],
      () => [hit(server, 1, { attribution: 'probable' })],
    ],
    ["for a client's session", /connect again/, [], () => [hit(server, 1, {}, CLIENT)]],
    [
      'for 51 processes',
      /more processes/,
      [],
      () => Array.from({ length: 51 }, () => hit(server, 1)),
    ],
  ])('%s', async (_name, reason, guessed_programs, findings) => {
    const { analyst, hosts, only } = await customerWith(server, 1);
    await poll(hosts[0]);
    await hosts[0].report(...findings());
    const path = await only();
    expect((await analyst.get(path)).hosts).toMatchObject([{ guessed_programs }]);
    expect((await analyst.post(`${path}/contain`)).left_out[0].reason).toMatch(reason);
    while ((await answer(hosts[0])).length);
    expect(await analyst.get(path)).toMatchObject({
      state: 'acknowledged',
      hosts: [{ running_processes: 0 }],
    });
    await analyst.post(`${path}/contain`, { isolate: { minutes: 30 } });
    await answer(hosts[0], undefined, { isolated_for_ms: 30 * MINUTE });
    expect(await analyst.get(path)).toMatchObject({ state: 'contained' });
  });

  test('for a client that its agent had stopped, once it is resumed', async () => {
    const { analyst, hosts, only } = await customerWith(server, 1);
    const status = { capabilities: [...ABLE.capabilities, 'command:resume_client'] };
    await hosts[0].report(hit(server, 0, {}, { ...CLIENT, response: { action: 'suspended' } }));
    await poll(hosts[0], status);
    const path = await only();
    expect(await analyst.get(path)).toMatchObject({ contained_host_count: 1 });
    server.advance(MINUTE);
    await analyst.post(`/command/${hosts[0].id}`, {
      command_type: 'resume_client',
      data: CLIENT.remote_client,
    });
    await answer(hosts[0]);
    expect((await analyst.get(path)).hosts).toMatchObject([
      {
        contained_at: null,
        running_processes: 1,
        needs_isolation: expect.stringMatching(/connect again/),
      },
    ]);
  });
});

test('Contain does not cut a longer isolation short', async () => {
  const { analyst, hosts, path } = await attacked({});
  await poll(hosts[0], { isolated_for_ms: 24 * HOUR });
  const isolate = async (minutes: number) =>
    (await analyst.post(`${path}/contain`, { isolate: { minutes } })).commands.isolate;
  expect([await isolate(240), await isolate(2880)]).toEqual([0, 1]);
});

test('a tick holds for logs that come late, and not for what happens after it', async () => {
  const { analyst, hosts, path, checklist } = await attacked({});
  const tick = (done: boolean) =>
    analyst.post(`${path}/checklist`, { agent_ids: [hosts[0].id], step: 'contained', done });
  await tick(true);
  await tick(false);
  expect(await checklist()).toEqual(['']);
  await tick(true);
  server.advance(MINUTE);
  await hosts[0].report(hit(server, 0.5, { name: 'late' }));
  expect(await analyst.get(path)).toMatchObject({ state: 'contained' });
  await hosts[0].report(hit(server, 0, { name: 'again' }));
  expect(await analyst.get(path)).toMatchObject({
    state: 'acknowledged',
    hosts: [{ contained_at: null, ticks: {} }],
  });
});

test('a host that was removed is listed as out of reach, and a closed incident is not contained', async () => {
  const { id, analyst, hosts, path } = await attacked({}, {});
  await server.owner.in(id).put('/agents', { entity_id: hosts[1].id, removed: true });
  expect(await analyst.post(`${path}/contain`)).toMatchObject({
    host_count: 1,
    left_out: [{ hostname: 'h1', reason: 'The agent is revoked.' }],
  });
  await analyst.post(`${path}/close`, { verdict: 'benign' });
  expect(await analyst.refusal('POST', `${path}/contain`)).toMatchObject({
    status: 409,
    code: 'incident_closed',
  });
});

test("Restore takes in all of the incident's attacks on each host, and no other's", async () => {
  const { analyst, hosts } = await customerWith(server, 2);
  await poll(hosts[0]);
  async function attack(
    host,
    hoursAgo: number,
    name: string,
    copies: Record<string, string>,
    changes = {},
  ) {
    const report = aDamageReport(name, copies);
    await host.report(
      hit(
        server,
        hoursAgo,
        { name, user: 'clerk' },
        { attack_id: name, files: report.files, ...changes },
      ),
    );
    await host.damage(report);
  }
  await attack(hosts[0], 1, 'first', { '/a': 'kept', '/b': 'kept', '/large': 'too_large' });
  await attack(hosts[0], 1, 'second', { '/b': 'kept', '/c': 'kept' }, { variant: 'wiper' });
  await attack(hosts[1], 1, 'first', { '/a': 'off' });
  await attack(hosts[0], 100, 'unrelated', { '/a': 'kept', '/z': 'kept' });
  const [{ entity_id }] = await analyst.get('/incidents?sort_by=host_count');
  const path = `/incidents/${entity_id}`;
  expect(await analyst.get(`${path}/damage`)).toMatchObject({
    files: 5,
    restorable: 3,
    restored: 0,
  });

  expect(await analyst.post(`${path}/restore`)).toMatchObject({
    host_count: 1,
    left_out: [{ hostname: 'h1' }],
  });
  expect(await answer(hosts[0])).toMatchObject([
    { type: 'restore_files', data: { attack_ids: ['first', 'second'] } },
  ]);
  await hosts[0].restore(aRestoreReport('first', { '/a': 'restored', '/b': 'restored' }));
  await hosts[0].restore(aRestoreReport('second', { '/b': 'unchanged', '/c': 'restored' }));
  expect((await analyst.get(`${path}/damage`)).hosts).toContainEqual({
    agent_id: hosts[0].id,
    files: 4,
    restorable: 0,
    restored: 3,
  });
});
