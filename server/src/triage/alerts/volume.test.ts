import { sql } from 'kysely';
import type { Host } from '../../core/hosts/keys';
import { MINUTE } from '../../core/time';
import { storeFindings } from '../../intake/findings/store-findings';
import { aFinding, findingBy } from '../../testing/agent';
import { useServer } from '../../testing/harness';
import { SENT, useWebhooks } from '../../testing/webhooks';
import { releaseWaiting } from '../notifications/queue';
import { FINDINGS_PER_SLICE } from './finding-slices';

const server = useServer({ REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1' });
const hooks = useWebhooks(server);
const { webhook, log, logShows, payloads } = hooks;

test("an outbreak on 500 hosts is one message and then digests, and delays no other customer's alert", async () => {
  await webhook({ all_customers: true }, hooks.provider);
  const other = await server.customer('Other', hooks.provider);
  // Straight into the store: 500 enrolments would only add time.
  const hosts =
    await sql<Host>`insert into agents (organization_id, id, install_id, credential_hash, hostname,
      platform, system, architecture, version, capabilities, enrolled_at)
    select organization_id, new.id, new.id, new.id, new.id, platform, system, architecture, version, capabilities, enrolled_at
    from agents a, (select gen_random_uuid() id from generate_series(1, 500)) new
    where a.id = ${hooks.customer.agent.id} returning organization_id, id, hostname`.execute(
      server.database.unscoped,
    );
  for (const host of hosts.rows)
    await server.database.scoped([hooks.customer.id], (tx) =>
      storeFindings(server.running.services, tx, host, [aFinding()]),
    );
  await other.agent.report(aFinding());
  await logShows(
    [
      { ...SENT, organization_name: 'Other' },
      { status: 'waiting', subject: 'Clinic: 499 new alerts, the most severe high' },
      SENT,
    ],
    hooks.provider,
  );
  expect([hooks.posts.length, await log()]).toEqual([2, []]);

  await releaseWaiting(server.running.services);
  expect((await log(hooks.provider))[1].status).toBe('waiting');
  server.advance(5 * MINUTE);
  await releaseWaiting(server.running.services);
  await logShows([SENT, SENT, SENT], hooks.provider);
  expect(payloads()[2]).toMatchObject({
    type: 'digest',
    data: { alerts: 499, items: { length: 10 } },
  });

  await hooks.customer.agent.report(findingBy('same'));
  await hooks.customer.agent.report(findingBy('worse', { severity: 'critical' }));
  await logShows(
    [{ ...SENT, subject: 'Clinic: 2 new alerts, the most severe critical' }, SENT, SENT, SENT],
    hooks.provider,
  );
}, 900_000);

test("50,000 findings of one process are one group with that count, and one message; another's alert gets through meanwhile", async () => {
  await webhook();
  const other = await server.customer('Other');
  const batch = Array(500).fill(aFinding({ files: [], signals: [], file_count: 1 }));
  let sent = 0;
  const flood = (async () => {
    for (; sent < 100; sent++) await hooks.customer.agent.report(...batch);
  })();
  await other.agent.report(aFinding());
  expect(await other.analyst.get('/alerts')).toHaveLength(1);
  expect(sent).toBeLessThan(100);
  await flood;
  expect(await hooks.customer.analyst.get('/alerts')).toMatchObject([
    { count: 50_000, file_count: 50_000 },
  ]);
  await logShows([SENT]);
}, 900_000);

test('findings are ranked, and stopped alerts counted, across the slices in which they are read', async () => {
  const { agent, analyst } = hooks.customer;
  const marked = new Map([
    [1, 7],
    [FINDINGS_PER_SLICE, 9],
    [FINDINGS_PER_SLICE + 1, 6],
    [FINDINGS_PER_SLICE + 500, 8],
  ]);
  for (let first = 1; first <= FINDINGS_PER_SLICE + 500; first += 500) {
    const batch = Array.from({ length: 500 }, (_, n) => {
      const file_count = marked.get(first + n) ?? 1;
      const response = { action: file_count > 1 ? 'suspended' : 'none' };
      return aFinding({ files: [], signals: [], file_count, response });
    });
    await agent.report(...batch);
  }
  await agent.report(findingBy('other', { severity: 'critical', file_count: 5 }));
  const page = async (query) =>
    (await analyst.get(`/collapsed-alerts/paginated?sort_desc=true&per_page=3&${query}`)).map(
      ({ file_count }) => file_count,
    );
  expect(await page('sort_by=file_count')).toEqual([9, 8, 7]);
  expect(await page('sort_by=file_count&page=2')).toEqual([6, 5, 1]);
  expect(await page('sort_by=severity')).toEqual([5, 8, 1]);
  expect(await page('sort_by=severity&page=1000000')).toEqual([]);

  const month = server.running.services.now().toISOString().slice(0, 7);
  const { alerts } = await analyst.get(`/reports/monthly?month=${month}`);
  expect(alerts).toMatchObject({ total: 2, stopped: 1 });
});

test('25,000 matches are 25,000 rows, in the order of the screen', async () => {
  const { id, agent, analyst } = hooks.customer;
  await agent.report(aFinding());
  const db = server.database.unscoped;
  const [row] = await db
    .selectFrom('alert_groups')
    .selectAll()
    .where('organization_id', '=', id)
    .execute();
  const { serial, search_text, ...given } = row;
  const columns = sql.join(Object.keys(given).map((name) => sql.ref(name)));
  await sql`insert into alert_groups (${columns}) select ${columns} from (
      select copy.* from alert_groups g, generate_series(1, 25000) n,
        jsonb_populate_record(g, jsonb_build_object('id', gen_random_uuid(), 'file_count', 100 + n * 7919 % 1000)) copy
      where g.organization_id = ${id}) copies`.execute(db);
  const query = 'file_count_start=100&sort_by=file_count&sort_desc=false';
  const exported = (await analyst.download(`/alerts/export?${query}`))
    .trimEnd()
    .split('\r\n')
    .slice(1)
    .map((line) => line.split(',')[0]);
  expect([exported.length, new Set(exported).size]).toEqual([25_000, 25_000]);
  for (const page of [1, 21, 50]) {
    const shown = await analyst.get(`/alerts?${query}&per_page=500&page=${page}`);
    expect(exported.slice((page - 1) * 500, page * 500)).toEqual(shown.map((group) => group.id));
  }
  const selected = await analyst.get(`/alerts/grouped/matching?${query}`);
  expect(selected.map(({ entity_id }) => entity_id).sort()).toEqual(exported.toSorted());
});
