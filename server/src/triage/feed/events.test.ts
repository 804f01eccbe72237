/** Each change to an alert, an incident or a command is in the feed, with what was true then. */
import { MINUTE, HOUR } from '../../core/time';
import { expireCommands } from '../../fleet/commands/endings';
import { findingBy } from '../../testing/agent';
import { follow } from '../../testing/feed';
import { useServer } from '../../testing/harness';
import { hit } from '../../testing/incidents';

const server = useServer();
const typesOf = (events: { type: string }[]) => events.map(({ type }) => type);

async function customer() {
  const made = await server.customer();
  return { ...made, news: follow(await server.key(made.id, 'read')) };
}

test('an alert from its opening to its reopening, with one event for a batch of findings', async () => {
  const { id, analyst, agent, news } = await customer();
  await agent.report(findingBy('locker'), findingBy('locker'));
  const [opened] = await analyst.get('/alerts');
  const { entity_id } = opened;
  await agent.report(findingBy('locker'), findingBy('locker'), findingBy('locker'));
  await agent.report(findingBy('locker', { severity: 'critical' }));
  await analyst.post('/alerts/assign', { entity_ids: [entity_id], user_id: analyst.id });
  await analyst.post('/alerts/note', { entity_ids: [entity_id], note: 'Calling them' });
  for (let times = 0; times < 2; times++)
    await analyst.post('/alerts/dismiss', { entity_id, verdict: 'benign' });
  await analyst.post('/alerts/reopen', { entity_id });

  const events = await news('alert.');
  expect(events[0]).toEqual({
    id: expect.any(String),
    cursor: expect.any(String),
    type: 'alert.opened',
    organization_id: id,
    at: server.now.toISOString(),
    actor_name: null,
    description: null,
    note: null,
    data: opened,
  });
  expect(events.slice(1)).toMatchObject([
    { type: 'alert.updated', data: { count: 5, severity: 'high' } },
    { type: 'alert.severity_raised', data: { count: 6, severity: 'critical' } },
    { type: 'alert.assigned', data: { assignee_id: analyst.id } },
    { type: 'alert.noted', note: 'Calling them', actor_name: expect.stringContaining('Test') },
    { type: 'alert.dismissed', data: { dismissed: true, verdict: 'benign' } },
    { type: 'alert.reopened', data: { dismissed: false } },
  ]);
  expect(events.at(-1).data).toEqual(await analyst.get(`/alerts/grouped/${entity_id}`));
});

test('a split, a bulk dismissal and the allow-list', async () => {
  const { analyst, agent, news } = await customer();
  await agent.report(findingBy('a'), findingBy('a'), findingBy('a'), findingBy('b'));
  const entity_ids = (await news('alert.')).map(({ data }) => data.entity_id as string);
  await analyst.post('/alerts/dismiss-multiple', {
    entity_ids,
    seen_counts: { [entity_ids[0]]: 1 },
  });
  const [rest] = await analyst.get('/alerts');
  await analyst.put('/process-list/allow', { path: '/opt/a' });
  expect(await news('alert.')).toMatchObject([
    { type: 'alert.split', data: { id: entity_ids[0], count: 1 } },
    { type: 'alert.opened', data: { id: rest.id, count: 2 } },
    { type: 'alert.dismissed', data: { id: entity_ids[0] } },
    { type: 'alert.dismissed', data: { id: entity_ids[1] } },
    { type: 'alert.allowed', data: { id: rest.id, dismissed: true } },
  ]);
});

test('a change that is refused leaves no event', async () => {
  const { analyst, agent, news } = await customer();
  await agent.report(findingBy('a'));
  const [{ data }] = await news('incident.');
  const split = await analyst.refusal('POST', `/incidents/${data.entity_id}/split`, {
    agent_ids: [agent.id],
  });
  expect(split.code).toBe('nothing_left');
  expect(await news()).toEqual([]);
});

test('an incident from its opening to its reopening', async () => {
  const { id, analyst, agent, news } = await customer();
  const report = (host: typeof agent) => host.report(hit(server, 1, { name: 'locker' }));
  await report(agent);
  const [opened] = await analyst.get('/incidents');
  const path = `/incidents/${opened.entity_id}`;
  const next = () => news('incident.');
  expect((await next()).map(({ type, data }) => [type, data])).toEqual([
    ['incident.opened', opened],
  ]);

  const second = await server.agent(id, 'second');
  await report(second);
  expect(await next()).toMatchObject([{ type: 'incident.spreading', data: { host_count: 2 } }]);
  await report(second);
  expect(await next()).toEqual([]);
  await second.report(hit(server, 1, { name: 'other' }));
  expect(await next()).toMatchObject([{ type: 'incident.updated', data: { alert_count: 3 } }]);

  await analyst.post(`${path}/acknowledge`, {});
  await analyst.post(`${path}/notes`, { note: 'On it' });
  expect(await next()).toMatchObject([
    { type: 'incident.acknowledged', data: { state: 'acknowledged' } },
    { type: 'incident.noted', note: 'On it' },
  ]);

  const part = await analyst.post(`${path}/split`, { agent_ids: [second.id] });
  expect(await next()).toMatchObject([
    { type: 'incident.opened', data: part },
    { type: 'incident.split', data: { number: 1, host_count: 1 } },
    { type: 'incident.split', data: { number: 2 } },
  ]);
  await analyst.post(`${path}/merge`, { incident_ids: [part.entity_id] });
  expect(await next()).toMatchObject([
    {
      type: 'incident.merged_away',
      data: { number: 2, state: 'merged', merged_into: opened.entity_id },
    },
    { type: 'incident.merged', data: { number: 1, host_count: 2 } },
    { type: 'incident.spreading', data: { number: 1 } },
  ]);

  const tick = { agent_ids: [agent.id, second.id], step: 'contained' };
  await analyst.post(`${path}/checklist`, { ...tick, done: true });
  await analyst.post(`${path}/checklist`, { ...tick, done: false });
  await analyst.post(`${path}/close`, { verdict: 'true_positive' });
  await analyst.post(`${path}/reopen`, {});
  expect((await next()).map(({ type, data }) => `${type} ${data.state}`)).toEqual([
    'incident.ticked contained',
    'incident.contained contained',
    'incident.unticked acknowledged',
    'incident.uncontained acknowledged',
    'incident.closed closed',
    'incident.reopened acknowledged',
  ]);

  const admin = server.owner.in(id);
  const { targets } = await admin.get('/incidents/targets');
  targets[opened.severity].contain += 1;
  for (let times = 0; times < 2; times++) await admin.put('/incidents/targets', { targets });
  const [now] = await analyst.get('/incidents');
  expect((await next()).map(({ type, data }) => [type, data])).toEqual([['incident.updated', now]]);
});

test('a command is sent, delivered once, run and done, and its output stays out', async () => {
  const { analyst, agent, news } = await customer();
  await agent.poll();
  const sent = await analyst.post(`/command/${agent.id}`, { command_type: 'collect_diagnostics' });
  const result = (state: string) => ({
    results: [{ id: sent.entity_id, state, message: 'Gathered', output: { large: true } }],
  });
  for (const poll of [{}, {}, result('running'), result('done'), result('done')])
    await agent.poll(poll);
  const events = await news();
  expect(typesOf(events)).toEqual([
    'command.sent',
    'command.delivered',
    'command.running',
    'command.done',
  ]);
  expect(events[0].data).toEqual(sent);
  expect(events[3].data).toEqual((await analyst.get('/commands'))[0]);
});

test('every other ending of a command', async () => {
  const { id, agent, news } = await customer();
  const admin = server.owner.in(id);
  const send = (command_type: string, data?: object) =>
    admin.post(`/command/${agent.id}`, { command_type, data });
  const endings = async () =>
    (await news()).map(({ type, data }) => (data.result ? `${type}: ${data.result}` : type));

  await admin.post('/commands/cancel', { entity_id: (await send('restart')).entity_id });
  expect(await endings()).toEqual([
    'command.sent',
    expect.stringMatching(/^command.cancelled: Cancelled by/),
  ]);

  await send('setting', { key: 'decoys', value: true });
  await send('setting', { key: 'decoys', value: false });
  const { policy_version } = await agent.poll();
  await agent.poll({ policy_version });
  expect(await endings()).toEqual([
    'command.sent',
    'command.cancelled: A later value took its place.',
    'command.sent',
    'command.done: In force on the host.',
  ]);

  await admin.post('/command/organization', { command_type: 'isolate' });
  expect(typesOf(await news())).toEqual(['command.sent', 'command.failed']);

  await send('restart');
  server.advance(HOUR + MINUTE);
  for (let times = 0; times < 2; times++) await expireCommands(server.running.services);
  expect(await endings()).toEqual([
    'command.sent',
    expect.stringMatching(/^command.expired: The agent did not poll/),
  ]);

  await server.signInOwner();
  await server.owner.in(id).post(`/command/${agent.id}`, { command_type: 'restart' });
  await server.owner.in(id).put('/agents', { entity_id: agent.id, revoked: true });
  expect(await endings()).toEqual(['command.sent', 'command.cancelled: The agent was revoked.']);
});
