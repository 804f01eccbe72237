import { pollBody } from '@redoubt/shared-contracts/agent-protocol';
import { aFinding, introduction } from '../../testing/agent';
import { useServer } from '../../testing/harness';
import { takeRoutinePolls } from './routine-polls';

const server = useServer();

test("one transaction takes two customers' routine polls, and leaves every other to be taken alone", async () => {
  const [one, other] = [await server.customer(), await server.customer()];
  await server.owner.in(other.id).post('/command/organization', {
    command_type: 'setting',
    data: { key: 'sensitivity', value: 'high' },
  });
  const names = ['quiet', 'alerted', 'commanded', 'revoked', 'restarted', 'copied', 'foreign'];
  const requests = [];
  for (const name of names) {
    const organizationId = name === 'foreign' ? other.id : one.id;
    const agent = await server.agent(organizationId, name);
    const { policy } = await agent.poll({ poll_number: 1 });
    if (name === 'alerted') await agent.report(aFinding());
    if (name === 'commanded')
      await one.analyst.post(`/command/${agent.id}`, { command_type: 'restart' });
    if (name === 'revoked')
      await server.owner.in(one.id).put('/agents', { entity_id: agent.id, revoked: true });
    const poll = pollBody.parse({
      ...introduction(`${name}\0`),
      stream: name === 'restarted' ? crypto.randomUUID() : agent.stream,
      poll_number: name === 'copied' ? 1 : 2,
      sent_at: server.now.toISOString(),
      policy_version: name === 'foreign' ? 'old' : policy.version,
      coverage: { sensor: 'folder-watch', folders: [], problems: [] },
    });
    requests.push({
      caller: { kind: 'agent', organizationId, agentId: agent.id },
      poll,
      mayWait: true,
    });
  }

  const { services } = server.running;
  expect(await takeRoutinePolls(services, [...requests, { ...requests[0] }])).toMatchObject([
    { hold: { urgent: false } },
    { hold: { urgent: true } },
    undefined,
    undefined,
    { hold: { urgent: false } },
    undefined,
    { pending: { offer: { core: { policy: { sensitivity: 'high' } } } } },
    undefined,
  ]);
  const hosts = await one.analyst.get('/agents?search=%EF%BF%BD');
  expect(hosts.map(({ hostname }) => hostname)).toEqual([
    'alerted\uFFFD',
    'quiet\uFFFD',
    'restarted\uFFFD',
  ]);
  // Its number has been noted, so the same poll again shows a copied machine.
  expect(await takeRoutinePolls(services, [requests[0], requests[4]])).toEqual([
    undefined,
    undefined,
  ]);
});

test('first polls share a transaction, end the held poll of the run before, and drop runs of a day ago', async () => {
  const { id } = await server.customer();
  const agents = [await server.agent(id, 'one'), await server.agent(id, 'other')];
  const { services } = server.running;
  const requestOf = (agent, stream: string, poll_number: number) => ({
    caller: { kind: 'agent', organizationId: id, agentId: agent.id },
    poll: pollBody.parse({
      ...introduction('host'),
      stream,
      poll_number,
      sent_at: server.now.toISOString(),
      coverage: { sensor: 'folder-watch', folders: [], problems: [] },
    }),
    mayWait: false,
  });
  for (const agent of agents) await agent.poll({ poll_number: 1 });
  await server.database.unscoped
    .updateTable('agent_runs')
    .set({ last_poll: new Date(server.now.getTime() - 25 * 3_600_000) })
    .where('agent_id', '=', agents[1].id)
    .execute();
  const watch = services.heldPolls.watch(id, agents[0].id);
  const held = watch.hold({ ms: 20_000, urgent: true });

  const streams = agents.map(() => crypto.randomUUID());
  const polls = (number: number) => agents.map((agent, n) => requestOf(agent, streams[n], number));
  const taken = Array(2).fill({ pollSeconds: 30 });
  expect(await takeRoutinePolls(services, polls(1))).toMatchObject(taken);
  expect(await held).toBe('woken');
  watch.end();
  expect(await takeRoutinePolls(services, polls(2))).toMatchObject(taken);
  const runs = await server.database.unscoped
    .selectFrom('agent_runs')
    .select(['stream', 'poll_number'])
    .where(
      'agent_id',
      'in',
      agents.map((agent) => agent.id),
    )
    .execute();
  expect(Object.fromEntries(runs.map((run) => [run.stream, run.poll_number]))).toEqual({
    [agents[0].stream]: 1,
    [streams[0]]: 2,
    [streams[1]]: 2,
  });
  // The run before has come back, which may be a clone.
  expect(await takeRoutinePolls(services, [requestOf(agents[0], agents[0].stream, 2)])).toEqual([
    undefined,
  ]);
});
