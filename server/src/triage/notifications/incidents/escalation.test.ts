import { randomUUID } from 'node:crypto';
import { after, MINUTE } from '../../../core/time';
import { typesOf, useFollowers } from '../../../testing/followers';
import { TestServer, useServer } from '../../../testing/harness';
import { CHANNELS } from '../../../testing/triage';
import { tellDueFollowers } from './follow';

const SETTINGS = { REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1/32' };
const server = useServer(SETTINGS);
const hooks = useFollowers(server);
const { attack, pass, taken } = hooks;
const told = async (name: string) => typesOf(await taken(name));
const inMinutes = (minutes: number) => after(server.now, minutes * MINUTE).toISOString();

const follower = (name: string, choices = {}) =>
  hooks.follower(
    name,
    { all_customers: true, incident_events: ['opened', 'acknowledged', 'closed'], ...choices },
    hooks.provider,
  );
const change = (channel: object) => hooks.add(channel, hooks.provider);

/** The provider's desk, then its lead after 5 minutes, then its chief after 10 more. */
async function chain() {
  const lead = await follower('lead', { follows: 'escalations' });
  const chief = await follower('chief', { follows: 'escalations' });
  const escalation = [
    { after_minutes: 5, channel_id: lead.entity_id },
    { after_minutes: 10, channel_id: chief.entity_id },
  ];
  return { desk: await follower('desk', { escalation }), lead, chief };
}

test('each next channel is told in its time, and then follows the incident to its end', async () => {
  const { analyst } = hooks.customer;
  await chain();
  const path = await attack();
  expect(await analyst.get(path)).toMatchObject({ escalates_at: inMinutes(5) });
  await pass(5 * MINUTE - 1);
  expect(await told('lead')).toEqual([]);
  await pass(1);
  expect(await taken('lead')).toMatchObject([
    { type: 'incident.escalated', data: { escalation_step: 1 } },
  ]);
  expect(await analyst.get(path)).toMatchObject({ escalates_at: inMinutes(10) });
  expect(await told('chief')).toEqual([]);
  await pass(10 * MINUTE);
  await pass(60 * MINUTE);
  expect(await analyst.get(path)).toMatchObject({
    escalates_at: null,
    history: [2, 1].map((step) => ({
      kind: 'escalated',
      description: `Nobody had acknowledged it, so it was escalated (step ${step}).`,
    })),
  });

  await analyst.post(`${path}/acknowledge`);
  await analyst.post(`${path}/close`, { verdict: 'test' });
  await analyst.post(`${path}/reopen`);
  expect(await told('chief')).toEqual(['escalated', 'acknowledged', 'closed']);
  expect(await told('lead')).toEqual(['acknowledged', 'closed']);
});

test('acknowledging stops it, and an incident that then becomes critical starts it again', async () => {
  const { analyst } = hooks.customer;
  await chain();
  const path = await attack();
  await pass(4 * MINUTE);
  await analyst.post(`${path}/acknowledge`);
  await pass(20 * MINUTE);
  expect([await told('lead'), (await analyst.get(path)).escalates_at]).toEqual([[], null]);

  await attack({ severity: 'critical' });
  expect(await analyst.get(path)).toMatchObject({ state: 'new', escalates_at: inMinutes(5) });
  await pass(5 * MINUTE);
  expect(await told('desk')).toEqual(['opened', 'acknowledged', 'raised']);
  expect(await told('lead')).toEqual(['escalated']);
});

test('closing stops it too', async () => {
  await chain();
  await hooks.customer.analyst.post(`${await attack()}/close`, { verdict: 'test' });
  await pass(20 * MINUTE);
  expect([await told('desk'), await told('lead')]).toEqual([['opened', 'closed'], []]);
});

test('it survives a restart, and fires once however many servers look at once', async () => {
  await chain();
  await attack();
  await hooks.settled();
  await server.stop();
  server.advance(30 * MINUTE);
  await server.start();

  // The embedded database is one process's alone.
  const second = server.storage.DATABASE_URL && new TestServer(SETTINGS);
  if (second) await Object.assign(second, { storage: server.storage, now: server.now }).start();
  try {
    const servers = [server, second || server, server, second || server];
    await Promise.all(servers.map(({ running }) => tellDueFollowers(running.services)));
    expect([await told('lead'), await told('chief')]).toEqual([['escalated'], []]);
  } finally {
    if (second) await second.stop();
  }
  await pass(10 * MINUTE);
  expect([await told('lead'), await told('chief')]).toEqual([[], ['escalated']]);
});

test('a step whose channel is paused costs no time, and the history says so', async () => {
  const { lead } = await chain();
  await change({ entity_id: lead.entity_id, enabled: false });
  const path = await attack();
  await pass(5 * MINUTE);
  expect([await told('lead'), await told('chief')]).toEqual([[], ['escalated']]);
  expect((await hooks.customer.analyst.get(path)).history).toMatchObject([
    { description: expect.stringContaining('escalated (step 2)') },
    { description: expect.stringContaining('Step 1 of its escalation was skipped') },
  ]);
});

test('a change of the steps holds for incidents that are waiting, and a channel can remind itself', async () => {
  const { desk } = await chain();
  const path = await attack();
  const { entity_id } = desk;
  await change({ entity_id, escalation: [{ after_minutes: 2, channel_id: entity_id }] });
  await pass(0);
  expect(await hooks.customer.analyst.get(path)).toMatchObject({ escalates_at: inMinutes(2) });
  await change({ entity_id, enabled: false });
  expect(await hooks.customer.analyst.get(path)).toMatchObject({ escalates_at: null });
  await change({ entity_id, enabled: true });
  await pass(2 * MINUTE);
  expect(await told('desk')).toEqual(['opened', 'escalated']);
});

test('an escalation that could not work is refused, and its channels cannot be taken from it', async () => {
  const { desk, lead } = await chain();
  const own = await follower('own', { all_customers: false });
  const customers = await hooks.follower('customers');
  const to = ({ entity_id }, after_minutes = 5) => ({
    entity_id: desk.entity_id,
    escalation: [{ after_minutes, channel_id: entity_id }],
  });
  for (const [body, message] of [
    [to({ entity_id: randomUUID() }), 'The channel of step 1 was not found'],
    [to(customers), 'The channel of step 1 was not found'],
    [to(own), '"own" does not cover all customers'],
    [to(lead, 0), 'from 1 to 1440'],
    [{ entity_id: desk.entity_id, follows: 'alerts' }, 'Only a channel that follows incidents'],
    [{ entity_id: lead.entity_id, all_customers: false }, 'as a step of "desk"'],
    [{ entity_id: own.entity_id, incident_events: [] }, 'Choose something to be told of'],
  ] as const)
    await expect(change(body)).rejects.toThrow(message);

  const remove = ({ entity_id }) => server.owner.in(hooks.provider).delete(CHANNELS, { entity_id });
  await expect(remove(lead)).rejects.toThrow('"lead" is a step in the escalation of "desk"');
  const spare = await follower('spare');
  const race = await Promise.allSettled([change(to(spare)), remove(spare)]);
  expect(race.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
});
