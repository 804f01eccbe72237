import { NAMES_WRITERS } from '@redoubt/shared-contracts/agent-protocol';
import { DAY, HOUR, MINUTE } from '../../core/time';
import { AGENT_VERSION } from '../../installation';
import { asSysmon, started } from '../../intake/shipped-logs/testing/logs';
import { aFinding, findingBy } from '../../testing/agent';
import type { Client } from '../../testing/client';
import { useServer } from '../../testing/harness';
import { hit } from '../../testing/incidents';
import { commandsFor } from '../../testing/overview';
import { CHANNELS } from '../../testing/triage';
import { useWebhooks } from '../../testing/webhooks';

const server = useServer({ REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1/32' });
const hooks = useWebhooks(server);

const WHOLE = { sensor: 'fanotify', folders: ['/srv'], problems: [] };
const HEALTHY = { capabilities: [NAMES_WRITERS], coverage: WHOLE, version: AGENT_VERSION };

async function tasksFor(client: Client) {
  const rows = await client.get('/overview');
  return rows
    .flatMap(({ organization_id, organization_name, tasks }) =>
      tasks.map((task) => ({ ...task, organization_id, organization_name })),
    )
    .sort((one, other) => one.rank - other.rank);
}

async function host(id: string, name: string, status = {}) {
  const agent = await server.agent(id, name);
  const { policy_version } = await agent.poll({ ...HEALTHY, ...status });
  await agent.poll({ ...HEALTHY, ...status, policy_version });
  return agent;
}

async function laterBy(milliseconds: number) {
  server.advance(milliseconds);
  await server.signInOwner();
}

test('what to do is ranked across customers, and each link leads to just the hosts that it counts', async () => {
  const { provider, customer } = hooks;
  const bakery = await server.organization('Bakery', 'client', provider);
  await (await server.key(bakery, 'ingest')).post('/ingest/sysmon', asSysmon(started('a.exe')));
  await host(bakery, 'gone');
  await host(bakery, 'lost');
  await laterBy(61 * MINUTE);

  await server.owner.in(bakery).put('/settings', { settings: { alert_only_mode: false } });
  await host(bakery, 'whole');
  await host(bakery, 'old', { version: '1.0.9' });
  await host(bakery, 'not-root', { capabilities: [] });
  const problem = { cause: 'Full', cure: 'Make room' };
  await host(bakery, 'gap', { coverage: { ...WHOLE, problems: [problem] } });
  const store = { used_bytes: 0, held_bytes: 0, budget_bytes: 0 };
  await host(bakery, 'full', { copies: { ...store, state: 'unavailable', problem } });

  const drilled = await server.agent(bakery, 'drilled');
  await commandsFor(server, drilled);
  await server.owner.in(bakery).post(`/command/${drilled.id}`, { command_type: 'run_drill' });
  const [{ id }] = await commandsFor(server, drilled);
  await drilled.poll({ ...HEALTHY, results: [{ id, state: 'failed', message: 'Not detected.' }] });

  await customer.agent.poll(HEALTHY);
  await customer.agent.report(hit(server, 0, {}, { severity: 'critical' }));
  const channel = await hooks.webhook({ label: 'Tickets' }, bakery);
  hooks.statuses = [404];
  await server.owner.in(bakery).post(`${CHANNELS}/test`, channel);

  const analyst = await server.user({ [provider]: 'analyst' });
  const tasks = await tasksFor(analyst);
  expect(tasks.map((task) => [task.rank, task.organization_name, task.title])).toEqual([
    [1, 'Clinic', 'Incident #1, locker on files-01'],
    [2, 'Bakery', '2 hosts are not reporting'],
    [3, 'Bakery', 'Sysmon has gone silent'],
    [4, 'Bakery', 'A drill failed on 1 host'],
    [5, 'Bakery', 'The channel "Tickets" is failing'],
    [6, 'Bakery', '1 host has lost coverage'],
    [7, 'Bakery', '1 host cannot stop an attack'],
    [8, 'Bakery', '1 host cannot keep copies of files'],
    [9, 'Bakery', '1 agent is old'],
  ]);
  expect(tasks.slice(0, 5).map((task) => task.reason)).toEqual([
    'Nobody has acknowledged it: 15 minutes left.',
    'No alert can arrive from gone and 1 other.',
    expect.stringMatching(/^No event has come from its 1 host since .* UTC\.$/),
    'drilled: Not detected.',
    expect.stringMatching(/^Its last message failed: .* answered HTTP 404$/),
  ]);
  const listed = [];
  for (const { cure } of tasks.filter(({ cure }) => cure.path.startsWith('/agents?'))) {
    const rows = await analyst.in(bakery).get(cure.path);
    listed.push(rows.map((row) => (row.source === 'agent' ? row.hostname : row.source)).sort());
  }
  expect(listed.map(String)).toEqual([
    'gone,lost',
    'sysmon',
    'drilled',
    'gap',
    'not-root',
    'full',
    'old',
  ]);

  const [row] = await analyst.get('/overview');
  expect(row.hosts).toEqual({ protected: 3, alert_only: 3, monitor_only: 1, dark: 2 });
  for (const [state, total] of Object.entries(row.hosts))
    expect(await analyst.in(bakery).get(`/agents/count?protection=${state}`)).toEqual({ total });
  expect((await analyst.get('/overview?variant=wiper'))[0]).toMatchObject({
    variant: 'wiper',
    hosts: { protected: 0, alert_only: 6 },
  });

  const viewer = await server.user({ [bakery]: 'viewer' });
  expect(await viewer.get('/overview')).toMatchObject([{ organization_id: bakery }]);
  const kinds = async (client: Client) => (await tasksFor(client)).map((task) => task.kind);
  expect(await kinds(viewer)).not.toContain('failing_channel');
  await server.owner.in(bakery).post(`${CHANNELS}/test`, channel);
  expect(await kinds(analyst)).not.toContain('failing_channel');
});

test("incidents come in the order of their own list, and one customer's many do not bury another's", async () => {
  const { provider, customer } = hooks;
  const other = await server.customer('Other', provider);
  for (let n = 0; n < 5; n++) {
    const agent = await host(customer.id, `h${n}`);
    await agent.report(hit(server, 0, { name: `locker-${n}` }, { severity: 'high' }));
    server.advance(1000);
  }
  await other.agent.report(hit(server, 0, {}, { severity: 'medium' }));

  const analyst = await server.user({ [provider]: 'analyst' });
  const ids = (await analyst.get('/incidents?scope=managed')).map((each) => each.entity_id);
  const tasks = (await tasksFor(analyst)).slice(0, 5);
  expect(tasks.map((task) => task.key)).toEqual([
    ...[0, 1, 2, 5].map((index) => `incident:${ids[index]}`),
    'more_incidents',
  ]);
  expect(tasks[4]).toMatchObject({ title: '2 more incidents are open' });

  await analyst.in(other.id).post(`/incidents/${ids[5]}/acknowledge`);
  expect((await tasksFor(analyst))[3]).toMatchObject({
    reason: expect.stringMatching(/^1 host is not contained: .* left\.$/),
    cure: { label: 'Contain', path: `/incidents/${ids[5]}?org=${other.id}` },
  });
});

test('a task that is put off comes back on its day, or when it grows', async () => {
  const { provider, customer } = hooks;
  const staff = await server.key(provider, 'write');
  const own = await server.key(customer.id, 'write');
  const dark = async (client: Client) =>
    (await tasksFor(client)).find((task) => task.kind === 'dark_hosts');
  const task = { organization_id: customer.id, key: 'dark_hosts' };
  const putOff = (days: number) => ({
    ...task,
    until: new Date(+server.now + days * DAY),
    note: 'In the workshop',
  });
  await host(customer.id, 'old', { version: '1.0' });

  await staff.put('/overview/snooze', putOff(2));
  expect(await dark(staff)).toMatchObject({ rank: 2, snooze: { note: 'In the workshop' } });
  expect(await dark(own)).toMatchObject({ rank: 1, snooze: null });
  await own.delete('/overview/snooze', task);
  expect((await dark(staff)).snooze).not.toBeNull();

  // As many are dark as before, but not the same one.
  await customer.agent.poll(HEALTHY);
  await server.agent(customer.id, 'another');
  expect(await dark(staff)).toMatchObject({ title: '1 host is not reporting', snooze: null });

  await laterBy(HOUR);
  await staff.put('/overview/snooze', putOff(2));
  await laterBy(2 * DAY - 1);
  expect((await dark(staff)).snooze).not.toBeNull();
  server.advance(1);
  expect((await dark(staff)).snooze).toBeNull();

  for (const [body, refusal] of [
    [putOff(0), { status: 400, field: 'until' }],
    [putOff(367), { status: 400, field: 'until' }],
    [
      { ...putOff(1), key: 'cannot_keep' },
      { status: 409, code: 'task_gone' },
    ],
  ] as const)
    expect(await staff.refusal('PUT', '/overview/snooze', body)).toMatchObject(refusal);
});

test('an incident that is put off comes back when it spreads or gets more severe', async () => {
  const { id, agent, analyst } = hooks.customer;
  await agent.report(hit(server, 0, {}, { severity: 'medium' }));
  const first = async () => (await tasksFor(analyst)).find((task) => task.kind === 'incident');
  const body = { ...(await first()), until: new Date(+server.now + DAY) };

  for (const [by, severity] of [
    [agent, 'high'],
    [await server.agent(id, 'second'), 'high'],
  ] as const) {
    await analyst.put('/overview/snooze', body);
    expect((await first()).snooze).not.toBeNull();
    await by.report(hit(server, 0, {}, { severity }));
    expect(await first()).toMatchObject({ key: body.key, snooze: null });
  }
});

test("the last 30 days are the caller's own, without drills, and equal the queue's rows", async () => {
  const { id, agent } = hooks.customer;
  const key = await server.key(id, 'read');
  // 23:45 in Kolkata.
  server.now = new Date(`${new Date(+server.now + DAY).toISOString().slice(0, 10)}T18:15:00Z`);
  await agent.report(findingBy('too-early'));
  server.advance(30 * MINUTE);
  const first_day = new Date(+server.now + DAY).toISOString().slice(0, 10);
  await agent.report(findingBy('first'), aFinding({ drill: true }));
  await laterBy(29 * DAY);
  await agent.report(findingBy('last'), findingBy('wipe', { variant: 'wiper' }));

  const [{ alerts }] = await key.get('/overview?time_zone=Asia/Kolkata');
  expect(alerts).toEqual({
    first_day,
    total: 3,
    by_variant: { ransomware: 2, wiper: 1 },
    by_day: [1, ...Array(28).fill(0), 2],
  });
  const since = encodeURIComponent(`${first_day}T00:00:00+05:30`);
  expect(
    await key.get(`/alerts/grouped/count?dismissed=any&drill=false&first_seen_start=${since}`),
  ).toMatchObject({ total: 2 });
});
