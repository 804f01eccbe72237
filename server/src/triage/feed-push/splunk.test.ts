import { MINUTE } from '../../core/time';
import { aFinding, findingBy } from '../../testing/agent';
import { eventually } from '../../testing/eventually';
import { destinationBecomes, DESTINATIONS, readAll } from '../../testing/feed';
import { useServer } from '../../testing/harness';
import { serve } from '../../testing/outside/http';
import { startSplunk } from '../../testing/outside/splunk';

const server = useServer({ REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1/32' });
const CAUGHT_UP = { lag: { events_behind: 0, oldest_at: null }, last_error: null };
let splunk: Awaited<ReturnType<typeof startSplunk>>;
beforeEach(async () => void (splunk = await startSplunk()));
afterEach(() => splunk.stop());

const received = () => [...new Set(splunk.indexed.map(({ event }) => event.metadata.uid))];
const idsOf = (events: { id: string }[]) => events.map(({ id }) => id);

/** With events for these programs waiting, and a destination that has yet to be turned on. */
async function waiting(programs: string[], settings = {}) {
  const { id, agent } = await server.customer();
  const admin = await server.key(id, 'manage', 'read');
  const { entity_id } = await admin.put(DESTINATIONS, {
    ...splunk.settings,
    enabled: false,
    ...settings,
  });
  await agent.report(...programs.map((name) => findingBy(name)));
  await admin.get('/incidents');
  const change = (changes: object) => admin.put(DESTINATIONS, { entity_id, ...changes });
  return { id, admin, entity_id, change, events: await readAll(admin) };
}

test("a provider's destination gets its customers' new events as OCSF, in order", async () => {
  const provider = await server.organization('Provider', 'mssp');
  const { id, agent, analyst } = await server.customer('Clinic', provider);
  const [admin, stranger] = [server.owner.in(provider), await server.customer()];
  await analyst.post(`/command/${agent.id}`, { command_type: 'run_drill' });
  const [earlier] = await readAll(analyst);
  await admin.put(DESTINATIONS, { ...splunk.settings, index: 'security', all_customers: true });

  await stranger.agent.report(aFinding());
  await agent.report(aFinding());
  const [[alert], [incident]] = [await analyst.get('/alerts'), await analyst.get('/incidents')];
  const command = await analyst.post(`/command/${agent.id}`, { command_type: 'restart' });
  await analyst.post(`/incidents/${incident.entity_id}/close`, { verdict: 'true_positive' });
  const events = await readAll(analyst, earlier.cursor);
  await destinationBecomes(admin, CAUGHT_UP);

  expect(splunk.indexed.map(({ event }) => event.metadata.uid)).toEqual(idsOf(events));
  expect(splunk.indexed[0]).toMatchObject({
    time: +server.now / 1000,
    index: 'security',
    sourcetype: 'redoubt:ocsf',
  });
  expect(splunk.indexed.map(({ event }) => event)).toMatchObject([
    {
      type_uid: 200401,
      metadata: { event_code: 'alert.opened', tenant_uid: id },
      finding_info: { uid: alert.id },
    },
    { type_uid: 200501, status_id: 1, finding_info_list: [{ uid: incident.entity_id }] },
    { type_uid: 700199, category_uid: 7, command_uid: command.entity_id, status: 'pending' },
    { type_uid: 200403, verdict_id: 2 },
    { type_uid: 200503, status_id: 5, verdict_id: 2 },
  ]);
});

test('an outage shows as lag and as a task, and nothing is lost', async () => {
  const { id, admin, change, events } = await waiting(['a', 'b']);
  splunk.isBusy = true;
  await change({ enabled: true });
  await destinationBecomes(admin, { last_error: expect.stringContaining('503: Server is busy') });
  server.advance(5 * MINUTE);
  expect(await admin.get(DESTINATIONS)).toMatchObject([
    { lag: { events_behind: events.length, oldest_at: events[0].at, oldest_age_seconds: 300 } },
  ]);
  expect(JSON.stringify(await server.owner.in(id).get('/overview'))).toContain('Server is busy');

  splunk.isBusy = false;
  server.advance(MINUTE);
  await destinationBecomes(admin, { ...CAUGHT_UP, failing_since: null });
  expect(received()).toEqual(idsOf(events));
});

test('a wrong index skips nothing, and mending it resumes at once', async () => {
  const { admin, change, events } = await waiting(['a'], { index: 'missing' });
  await change({ enabled: true });
  await destinationBecomes(admin, {
    last_error: expect.stringContaining('Incorrect index'),
    refused_count: 0,
  });
  await change({ index: '' });
  await destinationBecomes(admin, CAUGHT_UP);
  expect(received()).toEqual(idsOf(events));
});

test('an event that is refused for good is replaced by a notice, and counted', async () => {
  const { admin, change, events } = await waiting(['a', 'b', 'poison', 'c', 'd']);
  splunk.refuses = (line) => line.includes('/opt/poison');
  splunk.maxContentLength = 4000;
  await change({ enabled: true });
  const { id } = events[2];
  await destinationBecomes(admin, {
    ...CAUGHT_UP,
    refused_count: 1,
    last_refusal: expect.stringContaining(id),
  });
  expect(received()).toEqual(idsOf(events));
  expect(splunk.indexed.find(({ event }) => event.metadata.uid === id).event).toMatchObject({
    class_uid: 0,
    message: expect.stringMatching(/refused.*Invalid data format/),
  });
});

test('a receiver that refuses everything is an outage, and not a reason to skip', async () => {
  const { admin, change, events } = await waiting(['a']);
  splunk.refuses = () => true;
  await change({ enabled: true });
  await destinationBecomes(admin, {
    last_error: expect.stringContaining('Invalid data format'),
    refused_count: 0,
    lag: { events_behind: events.length },
  });
});

test('with indexer acknowledgement, events are delivered only once it has come', async () => {
  const { admin, change, events } = await waiting(['a']);
  splunk.acknowledgement = 'waiting';
  await change({ enabled: true });
  await eventually(() => expect(splunk.requests).toContain('/services/collector/ack'));
  expect(await admin.get(DESTINATIONS)).toMatchObject([{ lag: { events_behind: events.length } }]);
  splunk.acknowledgement = 'confirming';
  await destinationBecomes(admin, CAUGHT_UP);
});

test('a paused destination, and one of a deleted organization, get nothing while another is pushed', async () => {
  const [paused, deleted, running] = [
    await waiting(['a']),
    await waiting(['b']),
    await waiting(['c']),
  ];
  await server.owner.delete(`/organization/${deleted.id}`);
  await server.database.unscoped
    .updateTable('feed_destinations')
    .set({ enabled: true })
    .where('id', '=', deleted.entity_id)
    .execute();
  await running.change({ enabled: true });
  await destinationBecomes(running.admin, CAUGHT_UP);
  expect(received()).toEqual(idsOf(running.events));
  expect(await paused.admin.get(DESTINATIONS)).toMatchObject([{ lag: { events_behind: 2 } }]);
});

test('a test says what happened', async () => {
  const { admin, entity_id, change } = await waiting(['a']);
  const { token, address } = splunk.settings;
  const tried = async (changes: object) => {
    await change({ ...splunk.settings, ...changes });
    return admin.post(`${DESTINATIONS}/test`, { entity_id });
  };
  const failed = (part: string) => ({ delivered: false, detail: expect.stringContaining(part) });
  expect(await tried({ address: `${address}/services/collector/event` })).toEqual({
    delivered: true,
    detail: null,
  });
  expect(splunk.indexed).toMatchObject([{ event: { metadata: { event_code: 'feed.test' } } }]);
  expect(await tried({ token: `not-${token}` })).toEqual(failed('403: Invalid token'));
  expect(await tried({ ca_certificate: '' })).toEqual(failed('unknown authority'));

  const [page, forbidden] = [
    await serve(() => 'Sign in'),
    await serve(() => ({ code: 0 }), '127.0.0.2'),
  ];
  try {
    expect(await tried({ address: page.url })).toEqual(
      failed('not as an HTTP Event Collector does'),
    );
    expect(await tried({ address: forbidden.url })).toEqual(failed('is a private address'));
  } finally {
    await Promise.all([page.stop(), forbidden.stop()]);
  }
});
