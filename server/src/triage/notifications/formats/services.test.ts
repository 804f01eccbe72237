import { MINUTE, SECOND } from '../../../core/time';
import { findingBy } from '../../../testing/agent';
import { eventually } from '../../../testing/eventually';
import { useFollowers } from '../../../testing/followers';
import { useServer } from '../../../testing/harness';
import { serve } from '../../../testing/outside/http';
import { startPagerDuty } from '../../../testing/outside/pagerduty';
import { startTeams } from '../../../testing/outside/teams';
import { CHANNELS } from '../../../testing/triage';
import { releaseWaiting } from '../queue';

const server = useServer({ REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1/32' });
const hooks = useFollowers(server);
const { add, attack, pass, settled } = hooks;
const press = ({ entity_id }) =>
  server.owner.in(hooks.customer.id).post(`${CHANNELS}/test`, { entity_id });

describe('PagerDuty', () => {
  const routing_key = 'a1'.repeat(16);
  let pager: Awaited<ReturnType<typeof startPagerDuty>>;
  beforeEach(async () => void (pager = await startPagerDuty(routing_key, () => server.now)));
  afterEach(() => pager.stop());
  const channel = (choices = {}) =>
    add({ kind: 'pagerduty', url: pager.url, routing_key, ...choices });
  const actions = () => pager.events.map(({ event_action }) => event_action);

  test('an incident is triggered, acknowledged and resolved under one key', async () => {
    const { analyst, id } = hooks.customer;
    await channel({ incident_events: ['spreading', 'contained'] });
    const long = { name: '😀'.repeat(600) };
    const path = await attack({ severity: 'critical' }, long);
    await attack({}, long, await server.agent(id, 'h1'));
    await pass(20 * SECOND);
    await settled();
    const { entity_id: dedup_key, hosts } = await analyst.get(path);
    expect(pager.alerts).toEqual([{ dedup_key, status: 'triggered' }]);
    expect(pager.events[1]).toMatchObject({
      payload: { severity: 'critical', group: 'Clinic', custom_details: { host_count: 2 } },
      links: [{ href: `${server.url}${path}?org=${id}` }],
    });

    const agent_ids = hosts.map(({ agent_id }) => agent_id);
    await analyst.post(`${path}/checklist`, { agent_ids, step: 'contained', done: true });
    await settled();
    expect(pager.alerts).toEqual([{ dedup_key, status: 'acknowledged' }]);
    await analyst.post(`${path}/close`, { verdict: 'test' });
    await settled();
    expect(pager.alerts).toEqual([{ dedup_key, status: 'resolved' }]);
    expect(actions()).toEqual(['trigger', 'trigger', 'acknowledge', 'resolve']);
  });

  test('a trigger that is throttled is not overtaken by its resolve', async () => {
    await channel();
    pager.failures.push(429);
    const path = await attack();
    await hooks.logShows([{ status: 'retrying' }]);
    await hooks.customer.analyst.post(`${path}/close`, { verdict: 'test' });
    await settled();
    expect([actions(), pager.alerts]).toMatchObject([
      ['trigger', 'resolve'],
      [{ status: 'resolved' }],
    ]);
  });

  test('a test says what PagerDuty answered, and the key is never shown or sent elsewhere', async () => {
    const made = await channel({ routing_key: ` ${'b'.repeat(32)}\n` });
    expect(await press(made)).toMatchObject({
      status: 'failed',
      detail: expect.stringContaining('HTTP 400. Check the integration key'),
    });
    const { entity_id } = made;
    const mended = await add({ entity_id, routing_key });
    expect(await press(made)).toMatchObject({ status: 'sent' });
    expect(pager.alerts).toHaveLength(1);
    expect(JSON.stringify([mended, await server.auditTrail(entity_id)])).not.toContain(routing_key);
    await expect(add({ entity_id, url: hooks.url })).rejects.toThrow('Enter the key again');
  });

  test("it needs a key and follows incidents, and without an address has PagerDuty's own", async () => {
    const paused = { kind: 'pagerduty', enabled: false };
    await expect(add(paused)).rejects.toThrow('Enter the key of an Events API v2 integration');
    await expect(add({ ...paused, routing_key: 'u+short' })).rejects.toThrow('32 letters');
    await expect(add({ ...paused, routing_key, follows: 'alerts' })).rejects.toThrow(
      'PagerDuty follows incidents',
    );
    expect(await add({ ...paused, routing_key })).toMatchObject({
      follows: 'incidents',
      url_host: 'events.pagerduty.com',
    });
  });
});

describe('Teams', () => {
  let teams: Awaited<ReturnType<typeof startTeams>>;
  beforeEach(async () => void (teams = await startTeams(() => server.now)));
  afterEach(() => teams.stop());
  const runsOf = (card) => card.body.flatMap(({ inlines }) => inlines);

  test("an incident is a card in which an endpoint's text is no Markdown and no function", async () => {
    await add({ kind: 'teams', url: teams.url, follows: 'incidents' });
    const name = '[bank](https://a.example) {{{DATE(2026-01-01T00:00:00Z)}}';
    const path = await attack({}, {}, await server.agent(hooks.customer.id, name));
    await settled();
    const [card] = teams.cards;
    expect(new Set(runsOf(card).map(({ type }) => type))).toEqual(new Set(['TextRun']));
    expect(runsOf(card).map(({ text }) => text)).toContain(
      'First host: [bank](https://a.example) { { {DATE(2026-01-01T00:00:00Z)}}',
    );
    expect(card.actions).toMatchObject([{ url: `${server.url}${path}?org=${hooks.customer.id}` }]);
  });

  test('a digest of the longest texts fits', async () => {
    await add({ kind: 'teams', url: teams.url });
    const agent = await server.agent(hooks.customer.id, '語'.repeat(250));
    const long = (n: number) => findingBy(`p${n}`, { summary: '語'.repeat(1000) });
    await agent.report(long(0));
    await agent.report(...Array.from({ length: 12 }, (_, n) => long(n + 1)));
    server.advance(5 * MINUTE);
    await releaseWaiting(server.running.services);
    await hooks.logShows([{ status: 'sent' }, { status: 'sent' }]);
    expect(Math.max(...teams.cards.map(({ body }) => body.length))).toBe(12);
  });

  test('what is throttled comes later, and a wrong address says what to check', async () => {
    const channel = await add({ kind: 'teams', url: teams.url, follows: 'incidents' });
    for (let n = 0; n < 4; n++) await press(channel);
    await attack();
    await eventually(async () =>
      expect((await hooks.log())[0]).toMatchObject({ detail: expect.stringContaining('429') }),
    );
    server.advance(SECOND);
    await settled();
    expect(teams.cards).toHaveLength(5);
    await add({ entity_id: channel.entity_id, url: teams.url.replace('right', 'ri') });
    expect((await press(channel)).detail).toContain('HTTP 401. Check that the workflow is on');
  });
});

test.each(['teams', 'pagerduty'])('%s is kept from private addresses', async (kind) => {
  const routing_key = kind === 'pagerduty' ? 'a'.repeat(32) : undefined;
  const receiver = await serve(() => ({}), '127.0.0.2');
  const sent = await press(await add({ kind, routing_key, url: receiver.url })).finally(
    receiver.stop,
  );
  expect(sent).toMatchObject({ status: 'failed', detail: expect.stringContaining('private') });
});
