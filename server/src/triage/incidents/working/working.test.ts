import { DAY, MINUTE } from '../../../core/time';
import { applyRetention } from '../../../operations/retention/retention';
import { useServer } from '../../../testing/harness';
import { customerWith, hit, hostSets, TARGETS } from '../../../testing/incidents';

const server = useServer();
const CRITICAL = { severity: 'critical' };

async function outbreak(count = 2, providerId?: string, changes = {}) {
  const customer = await customerWith(server, count, providerId);
  for (const host of customer.hosts)
    await host.report(hit(server, 1, { user: 'CORP\\alice' }, changes));
  return { ...customer, path: await customer.only() };
}

const seenIn = ({ hosts }) =>
  Object.fromEntries(
    hosts.flatMap(({ alerts }) => alerts.map(({ entity_id, count }) => [entity_id, count])),
  );
const kindsIn = ({ history }) => history.map(({ kind }) => kind);

test('the banner shows while a critical incident is not acknowledged, and again when one becomes critical', async () => {
  const { analyst, hosts, path } = await outbreak();
  const banner = () => analyst.get('/incidents/banner');
  expect(await banner()).toEqual({ total: 0 });
  const [first] = await Promise.all([1, 2].map(() => analyst.post(`${path}/acknowledge`)));
  expect(first).toMatchObject({ state: 'acknowledged', due_for: 'contain' });
  expect(kindsIn(await analyst.get(path))).toEqual(['acknowledged']);

  server.advance(MINUTE);
  await hosts[0].report(hit(server, 0, {}, CRITICAL));
  expect(await banner()).toEqual({
    total: 1,
    to: path,
    message: 'Critical incident at Customer, on 2 hosts: not acknowledged',
  });
  expect(await analyst.post(`${path}/acknowledge`)).toMatchObject({
    acknowledged_at: first.acknowledged_at,
  });
  expect(await banner()).toEqual({ total: 0 });
});

test("a provider's targets give the time left, by which the list is sorted", async () => {
  const provider = await server.organization('Provider', 'mssp');
  const admin = await server.user({ [provider]: 'admin' });
  const low = await outbreak(1, provider, { severity: 'low' });
  server.advance(10 * MINUTE);
  const high = await outbreak(1, provider);
  const critical = await outbreak(1, provider, CRITICAL);
  const order = async () =>
    (await admin.get('/incidents?scope=managed')).map(({ severity }) => severity);
  expect(await order()).toEqual(['critical', 'high', 'low']);

  const { revision } = await admin.get('/incidents/targets');
  await admin.put('/incidents/targets', { targets: TARGETS, revision });
  expect(await order()).toEqual(['critical', 'low', 'high']);
  expect(await high.analyst.get(high.path)).toMatchObject({
    due_for: 'acknowledge',
    due_at: new Date(server.now.getTime() + 5 * MINUTE).toISOString(),
  });
  await critical.analyst.post(`${critical.path}/checklist`, {
    agent_ids: [critical.hosts[0].id],
    step: 'contained',
    done: true,
  });
  expect(await order()).toEqual(['low', 'high', 'critical']);

  expect(await low.analyst.get('/incidents/targets')).toMatchObject({
    targets: TARGETS,
    organization_id: provider,
  });
  const put = (client, body) => client.refusal('PUT', '/incidents/targets', body);
  expect(await put(admin, { targets: TARGETS, revision })).toMatchObject({ status: 409 });
  expect(await put(admin.in(low.id), { targets: TARGETS })).toMatchObject({
    status: 409,
    message: 'Provider sets the targets for Customer',
  });
  expect(
    await put(admin, { targets: { ...TARGETS, low: { acknowledge: 9, contain: 8 } } }),
  ).toMatchObject({ status: 400, field: 'targets.low.contain' });
});

test('owner, summary and notes are kept and found, and a summary is not overwritten unseen', async () => {
  const { id, analyst, path } = await outbreak();
  const colleague = await server.user({ [id]: 'analyst' });
  const { revision } = await analyst.get(path);
  await analyst.put(path, { owner_id: colleague.id, summary: 'Waiting for the desk', revision });
  await colleague.post(`${path}/notes`, { note: '100% of the tapes are fine' });
  expect(await colleague.refusal('PUT', path, { summary: 'Mine', revision })).toMatchObject({
    status: 409,
    code: 'edited_meanwhile',
  });
  const viewer = await server.user({ [id]: 'viewer' });
  expect(await analyst.refusal('PUT', path, { owner_id: viewer.id })).toMatchObject({
    status: 400,
    field: 'owner_id',
  });

  const found = async (query: string) =>
    (await colleague.get(`/incidents/count?${encodeURI(query)}`)).total;
  for (const text of ['ALICE', 'corp\\alice', 'h1', 'locker', 'desk', '0% of'])
    expect([text, await found(`search=${text}`)]).toEqual([text, 1]);
  expect([await found('search=bob'), await found('owner=me'), await found('owner=nobody')]).toEqual(
    [0, 1, 0],
  );
  expect(await colleague.get('/incidents?search=%231')).toHaveLength(1);
});

describe('closing', () => {
  test('it dismisses the alerts of both queues, and Undo reopens just those', async () => {
    const { analyst, hosts, path } = await outbreak();
    await hosts[0].report(hit(server, 1, { name: 'eraser' }, { variant: 'wiper' }));
    const [earlier] = await analyst.get('/alerts');
    await analyst.post('/alerts/dismiss', { entity_id: earlier.id, verdict: 'true_positive' });
    await analyst.post(`${path}/acknowledge`);
    server.advance(1000);

    const seen_counts = seenIn(await analyst.get(path));
    const closed = await analyst.post(`${path}/close`, {
      verdict: 'test',
      note: 'An exercise',
      seen_counts,
    });
    expect(closed).toMatchObject({
      unseen: 0,
      incident: { state: 'closed', verdict: 'test', closed_by: 'Test User' },
    });
    expect(closed.alert_ids).toHaveLength(2);
    expect([
      await analyst.get('/incidents'),
      await analyst.get('/alerts'),
      await analyst.get('/wiper/alerts'),
    ]).toEqual([[], [], []]);
    expect(await analyst.refusal('POST', `${path}/close`, { verdict: 'benign' })).toMatchObject({
      status: 409,
    });

    for (const body of [{ alert_ids: closed.alert_ids }, {}]) {
      expect(await analyst.post(`${path}/reopen`, body)).toMatchObject({
        state: 'acknowledged',
        verdict: null,
        open_alert_count: 2,
      });
      server.advance(1000);
      await analyst.post(`${path}/close`, { verdict: 'test' });
    }
    expect(await analyst.get(`/alerts/grouped/${earlier.id}`)).toMatchObject({
      verdict: 'true_positive',
    });
  });

  test("of two people who close at once, one is refused, and the verdict is the other's", async () => {
    const { analyst, path } = await outbreak();
    const verdicts = ['true_positive', 'false_positive'];
    const answers = await Promise.allSettled(
      verdicts.map((verdict) => analyst.post(`${path}/close`, { verdict })),
    );
    const accepted = verdicts.filter((_, index) => answers[index].status === 'fulfilled');
    const { verdict, hosts } = await analyst.get(path);
    expect([verdict]).toEqual(accepted);
    expect(await analyst.get(`/alerts/grouped/${hosts[0].alerts[0].entity_id}`)).toMatchObject({
      verdict,
    });
  });

  test('the story and the indicators blame nothing that was judged harmless', async () => {
    const { analyst, hosts, only } = await customerWith(server, 2);
    for (const host of hosts) await host.report(hit(server, 1));
    await hosts[0].report(hit(server, 1, { name: 'syncer', user: 'alice' }));
    const path = await only();
    expect(await analyst.get(path)).toMatchObject({ program: 'locker', account: null });
    const noise = (await analyst.get('/alerts')).find((each) => each.process_name === 'syncer');
    await analyst.post('/alerts/dismiss', { entity_id: noise.id, verdict: 'false_positive' });
    const values = (await analyst.get(`${path}/indicators`)).map(({ value }) => value);
    expect(values.sort()).toEqual(['/tmp/locker', 'root']);
  });

  test('it never swallows an alert, or a finding, that arrived unseen', async () => {
    const { analyst, hosts, path } = await outbreak();
    const seen_counts = seenIn(await analyst.get(path));
    await hosts[0].report(hit(server, 0));
    await hosts[1].report(hit(server, 0, { name: 'other' }));
    expect(
      await analyst.post(`${path}/close`, { verdict: 'true_positive', seen_counts }),
    ).toMatchObject({
      unseen: 2,
      incident: { state: 'new', verdict: null, alert_count: 4, open_alert_count: 2 },
    });
    expect(await analyst.get('/alerts')).toMatchObject([{ count: 1 }, { count: 1 }]);
  });

  test('dismissing every alert closes it; a later alert opens another, and reopening makes them one', async () => {
    const { analyst, hosts, path } = await outbreak();
    const [one, other] = await analyst.get('/alerts');
    await analyst.post('/alerts/dismiss', { entity_id: one.id, verdict: 'true_positive' });
    expect(await analyst.get(path)).toMatchObject({ state: 'new' });
    await analyst.post('/alerts/dismiss', { entity_id: other.id, verdict: 'benign' });
    expect(await analyst.get(path)).toMatchObject({ state: 'closed', verdict: 'true_positive' });

    await hosts[0].report(hit(server, 0));
    expect(await analyst.get('/incidents')).toMatchObject([
      { number: 2, state: 'new', alert_count: 1 },
    ]);
    await analyst.post('/alerts/reopen', { entity_id: other.id });
    expect(await analyst.get('/incidents')).toMatchObject([
      { number: 1, alert_count: 3, open_alert_count: 2 },
    ]);
  });

  test('an alert that was judged harmless draws nothing in, and needs no containment', async () => {
    const { analyst, hosts, path } = await outbreak(2);
    const [noise] = await analyst.get('/alerts?hostname=h1');
    await analyst.post('/alerts/dismiss', { entity_id: noise.id, verdict: 'false_positive' });
    expect(await analyst.get(path)).toMatchObject({ contained_host_count: 1, contained_at: null });
    await hosts[1].report(hit(server, 0, { name: 'other' }));
    expect(await hostSets(analyst)).toEqual(['h0 h1', 'h1']);
  });
});

test('parts that were split stay apart as alerts arrive, until they are merged', async () => {
  const { analyst, hosts, path } = await outbreak(3);
  await analyst.put(path, { summary: 'Of the first' });
  const part = await analyst.post(`${path}/split`, { agent_ids: [hosts[2].id] });
  expect(part).toMatchObject({ number: 2, first_host: 'h2' });
  await analyst.put(`/incidents/${part.entity_id}`, {
    summary: 'Of the second',
    owner_id: analyst.id,
  });
  for (const host of hosts)
    await host.report(hit(server, 0), hit(server, 0, { name: 'more', user: 'alice' }));
  expect(await hostSets(analyst)).toEqual(['h0 h1', 'h2']);

  const split = (agent_ids: string[]) => analyst.refusal('POST', `${path}/split`, { agent_ids });
  expect(await split([hosts[2].id])).toMatchObject({ status: 409, code: 'nothing_to_split' });
  expect(await split([hosts[0].id, hosts[1].id])).toMatchObject({
    status: 409,
    code: 'nothing_left',
  });

  const merges = await Promise.all([
    analyst.post(`${path}/merge`, { incident_ids: [part.entity_id] }),
    analyst.post(`/incidents/${part.entity_id}/merge`, { incident_ids: [path.split('/')[2]] }),
  ]);
  expect(merges[0].entity_id).toBe(merges[1].entity_id);
  const [merged] = await analyst.get('/incidents');
  expect(merged).toMatchObject({ alert_count: 6, owner_id: analyst.id });
  expect(merged.summary.split('\n\n').sort()).toEqual(['Of the first', 'Of the second']);
});

test('a split outlasts the merging of another part', async () => {
  const { analyst, hosts, path } = await outbreak(3);
  await analyst.post(`${path}/split`, { agent_ids: [hosts[2].id] });
  const part = await analyst.post(`${path}/split`, { agent_ids: [hosts[1].id] });
  await analyst.post(`${path}/merge`, { incident_ids: [part.entity_id] });
  for (const host of hosts) await host.report(hit(server, 0));
  expect(await hostSets(analyst)).toEqual(['h0 h1', 'h2']);
});

test('a target that was missed stays missed in a merge', async () => {
  const { analyst, hosts } = await customerWith(server, 2);
  await hosts[0].report(hit(server, 0, { name: 'a' }, CRITICAL));
  const [late] = await analyst.get('/incidents');
  server.advance(40 * MINUTE);
  await analyst.post(`/incidents/${late.entity_id}/acknowledge`);
  await hosts[1].report(hit(server, 0, { name: 'b' }, CRITICAL));
  const [newer] = await analyst.get('/incidents?state=new');
  expect(
    await analyst.post(`/incidents/${newer.entity_id}/merge`, { incident_ids: [late.entity_id] }),
  ).toMatchObject({ acknowledge_due_at: late.acknowledge_due_at });
});

test("only a provider's staff see the program at other customers, whose incidents cannot be merged", async () => {
  const provider = await server.organization('Provider', 'mssp');
  const [ours, sibling] = [await outbreak(1, provider), await outbreak(2, provider)];
  await outbreak(1, await server.organization('Rival', 'mssp'));
  const staff = (await server.user({ [provider]: 'analyst' })).in(ours.id);
  const both = await server.user({ [ours.id]: 'admin', [sibling.id]: 'admin' });
  expect(await staff.get(`${ours.path}/elsewhere`)).toMatchObject([
    { organization_id: sibling.id, program: 'locker', host_count: 2 },
  ]);
  expect(await both.in(ours.id).get(`${ours.path}/elsewhere`)).toEqual([]);
  const incident_ids = [sibling.path.split('/')[2]];
  expect(
    await staff.in(provider).refusal('POST', `${ours.path}/merge?scope=managed`, { incident_ids }),
  ).toMatchObject({ status: 404 });

  await sibling.analyst.post(`${sibling.path}/close`, { verdict: 'true_positive' });
  expect(await staff.get(`${ours.path}/elsewhere`)).toEqual([]);
});

test('the monthly report counts an outbreak once, and gives the times against the targets', async () => {
  const { analyst, hosts, path } = await outbreak(3, undefined, CRITICAL);
  const month = server.now.toISOString().slice(0, 7);
  server.advance(20 * MINUTE);
  await analyst.post(`${path}/checklist`, {
    agent_ids: hosts.map(({ id }) => id),
    step: 'contained',
    done: true,
  });
  await analyst.post(`${path}/close`, { verdict: 'true_positive' });
  const report = await analyst.get(`/reports/monthly?month=${month}&time_zone=UTC`);
  expect(report.alerts.by_verdict.true_positive).toBe(3);
  expect(report.incidents).toEqual({
    ...{ total: 1, open: 0, confirmed: 1, alerts_without_incident: 0 },
    by_severity: [
      {
        ...{ severity: 'critical', total: 1 },
        acknowledge: { target_minutes: 15, met: 0, missed: 1, median_ms: 20 * MINUTE },
        contain: { target_minutes: 60, met: 1, missed: 0, median_ms: 20 * MINUTE },
      },
    ],
  });
});

test('an incident goes with the last of its alerts, and its number is not given again', async () => {
  const { id, analyst, hosts, path } = await outbreak();
  const [one, other] = await analyst.get('/alerts');
  await server.owner.in(id).put('/settings', { settings: { keep_dismissed_alerts_days: 1 } });
  const reader = await server.key(id, 'write');
  for (const [alert, left] of [
    [one, [{ alert_count: 1, first_host: other.hostname }]],
    [other, []],
  ]) {
    await reader.post('/alerts/dismiss', { entity_id: alert.id });
    await reader.get(path);
    server.advance(2 * DAY);
    await applyRetention(server.running.services);
    expect(await reader.get('/incidents?state=new&state=closed')).toMatchObject(left);
  }
  await hosts[0].report(hit(server, 0));
  expect(await reader.get('/incidents')).toMatchObject([{ number: 2 }]);
});
