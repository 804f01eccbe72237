import { hostname } from 'node:os';
import { DAY, HOUR, MINUTE } from '../../core/time';
import { startRealAgent } from '../../operations/demo/real-agent';
import { aFinding } from '../../testing/agent';
import { eventually } from '../../testing/eventually';
import { useServer, type Customer } from '../../testing/harness';
import { commandsFor } from '../../testing/overview';
import { scratchFolder } from '../../testing/run';
import { SENT, useWebhooks } from '../../testing/webhooks';
import { startDueDrills } from './schedule';

const server = useServer({ REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1/32' });
const hooks = useWebhooks(server);

const pass = () => startDueDrills(server.running.services);
const owner = () => server.owner.in(hooks.customer.id);
const poll = (status = {}, agent = hooks.customer.agent) => commandsFor(server, agent, status);
const drillFinding = (changes = {}) =>
  aFinding({ drill: true, started_at: server.now.toISOString(), ...changes });

async function schedule(drill_interval_days: number) {
  const body = { layer: 'provider', settings: { drill_interval_days } };
  await server.owner.in(hooks.provider).put('/settings', body);
  await pass();
}

async function laterBy(milliseconds: number) {
  server.advance(milliseconds);
  await server.signInOwner();
}

/** Lets a whole interval go by, and answers with the drills that the agent is then sent. */
async function nextDrills() {
  await laterBy(DAY);
  await poll();
  await Promise.all([pass(), pass()]);
  return poll();
}

function end(
  commands: { id: string }[],
  state: string,
  message: string,
  agent?: Customer['agent'],
) {
  return poll({ results: commands.map(({ id }) => ({ id, state, message })) }, agent);
}

test('a scheduled drill that passes pages nobody, leaves no open alert, and shows in the report', async () => {
  await hooks.webhook();
  await schedule(1);
  const drills = await nextDrills();
  expect(drills.map(({ type, data }) => [type, data.kind])).toEqual([
    ['run_drill', 'ransomware'],
    ['run_drill', 'wiper'],
  ]);

  await hooks.customer.agent.report(drillFinding());
  const late = drillFinding({ variant: 'wiper' });
  await end(drills, 'done', 'Detected.');
  await laterBy(3 * HOUR);
  await hooks.customer.agent.report(late);

  for (const prefix of ['', '/wiper']) {
    expect(await owner().get(`${prefix}/alerts/grouped/paginated?dismissed=any`)).toMatchObject([
      { drill: true, dismissed: true, dismissed_by: 'Drill schedule' },
    ]);
  }
  expect(await hooks.log()).toEqual([]);
  const month = new Date(+server.now - 3 * HOUR).toISOString().slice(0, 7);
  expect((await owner().get(`/reports/monthly?month=${month}`)).drills).toEqual({
    passed: 2,
    failed: 0,
    hosts: 1,
    hosts_failing: 0,
  });

  await hooks.customer.agent.report(drillFinding());
  await hooks.logShows([{ subject: 'Clinic: Drill: High ransomware alert on files-01' }]);
});

test('a real attack during a scheduled drill is told of, and stays open', async () => {
  await hooks.webhook();
  await schedule(1);
  const drills = await nextDrills();
  await hooks.customer.agent.report(drillFinding(), drillFinding({ drill: false }));
  await end(drills, 'done', 'Detected.');

  expect(await owner().get('/alerts/grouped/paginated')).toMatchObject([{ drill: false }]);
  await hooks.logShows([{ subject: 'Clinic: High ransomware alert on files-01' }]);
});

test('one that fails is told of once, and stands until a drill of that variant passes', async () => {
  await hooks.webhook({ variants: ['wiper'], min_severity: 'critical' });
  await schedule(1);
  const drills = await nextDrills();
  await end(drills, 'failed', 'Not detected.');
  await end(drills, 'failed', 'Not detected.');

  await hooks.logShows([{ ...SENT, subject: 'Clinic: A wiper drill failed on files-01' }]);
  expect(hooks.payloads()).toMatchObject([
    { type: 'failed_drill', data: { failed_drills: 1, items: [{ summary: 'Not detected.' }] } },
  ]);

  const failing = [];
  for (const kind of ['ransomware', 'wiper']) {
    server.advance(10_000);
    const body = { command_type: 'run_drill', data: { kind } };
    await owner().post(`/command/${hooks.customer.agent.id}`, body);
    await end(await poll(), 'done', 'Detected.');
    failing.push((await owner().get('/agents/count?condition=failed_drill')).total);
  }
  expect(failing).toEqual([1, 0]);
  const month = server.now.toISOString().slice(0, 7);
  expect((await owner().get(`/reports/monthly?month=${month}`)).drills).toMatchObject({
    passed: 2,
    failed: 2,
    hosts_failing: 0,
  });
});

test('a host that is away or under attack has its turn later, and a drill without a result is sent again', async () => {
  const sent = async () => (await owner().get('/commands/count')).total;
  await schedule(1);
  await laterBy(DAY);
  await pass();
  expect(await sent()).toBe(0);

  await hooks.customer.agent.report(aFinding());
  for (const [wait, total] of [
    [0, 0],
    [61 * MINUTE, 2],
    [61 * MINUTE, 2],
    [61 * MINUTE, 4],
  ]) {
    await laterBy(wait);
    await poll();
    await pass();
    expect(await sent()).toBe(total);
  }

  await schedule(0);
  expect(await nextDrills()).toEqual([]);
});

test('drills are spread over the interval, once for each host, and a backlog goes a few at a time', async () => {
  const { id } = hooks.customer;
  const agents = [hooks.customer.agent];
  for (let n = 1; n < 40; n++) agents.push(await server.agent(id, `h${n}`));
  await server.owner.put('/organization', { entity_id: id, variants: ['ransomware'] });
  await schedule(1);

  async function round(wait: number) {
    server.advance(wait);
    await Promise.all(agents.map((agent) => poll({}, agent)));
    await pass();
    const drilled = await Promise.all(
      agents.map(async (agent) => {
        const commands = await poll({}, agent);
        if (commands.length) await end(commands, 'done', 'Detected.', agent);
        return commands.map(() => agent.id);
      }),
    );
    return drilled.flat();
  }

  const rounds = [];
  for (let n = 0; n < 6; n++) rounds.push(await round(4 * HOUR));
  expect(rounds.flat().sort()).toEqual(agents.map((agent) => agent.id).sort());
  expect(Math.max(...rounds.map((ids) => ids.length))).toBeLessThan(25);

  expect(await round(5 * DAY)).toHaveLength(25);
  expect(await round(0)).toHaveLength(15);
  await server.signInOwner();
});

test('a real agent passes both of its scheduled drills, one after the other, and nobody is paged', async () => {
  await hooks.webhook();
  const key = await server.key(hooks.customer.id, 'enroll');
  const agent = startRealAgent(scratchFolder(), server.url, key.token);
  try {
    const real = `/agents?search=${hostname()}&status=online`;
    await eventually(async () => expect((await owner().get(real))[0].coverage).not.toBeNull());
    await schedule(1);
    await server.database.unscoped
      .updateTable('drill_schedules')
      .set({ due_at: server.now })
      .where('agent_id', '=', (await owner().get(real))[0].entity_id)
      .execute();
    await pass();

    await eventually(async () =>
      expect(await owner().get('/commands?state=done&state=failed')).toHaveLength(2),
    );
    const done = { state: 'done', created_by: 'Drill schedule' };
    expect(await owner().get('/commands')).toMatchObject([done, done]);
  } finally {
    await agent.stop();
  }
  for (const prefix of ['', '/wiper']) {
    expect(await owner().get(`${prefix}/alerts/grouped/paginated?dismissed=any`)).toMatchObject([
      { drill: true, dismissed: true },
    ]);
  }
  expect(await hooks.log()).toEqual([]);
}, 900_000);
