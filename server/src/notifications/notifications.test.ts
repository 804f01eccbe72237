import { createHmac } from 'node:crypto';
import { sql } from 'kysely';
import type { Host } from '../agents/lock';
import { storeFindings } from '../alerts/ingest';
import { aFinding, findingBy } from '../testing/agent';
import { eventually } from '../testing/eventually';
import type { Customer } from '../testing/harness';
import { serve } from '../testing/outside/http';
import { newAddress, useSignInServer } from '../testing/sign-in';
import { CHANNELS, DELIVERIES } from '../testing/triage';
import { MINUTE } from '../time';
import { notifyOfSilence, releaseDigests } from './notify';

const server = useSignInServer();
let receiver: Awaited<ReturnType<typeof serve>>;
let posts: { path: string; headers: object; body: string }[];
let statuses: number[];
let provider: string, customer: Customer;

beforeAll(async () => {
  receiver = await serve(({ url, request, body, response }) => {
    posts.push({ path: url.pathname, headers: request.headers, body });
    response.statusCode = statuses.shift() ?? 200;
  });
});
afterAll(() => receiver.stop());
beforeEach(async () => {
  [posts, statuses] = [[], []];
  provider = await server.organization('Provider', 'mssp');
  customer = await server.customer('Clinic', provider);
});

const add = (channel: object, owner = customer.id) => server.owner.in(owner).put(CHANNELS, channel);
const webhook = (choices = {}, owner?: string) =>
  add({ kind: 'webhook', url: `${receiver.url}/hook`, ...choices }, owner);
const log = (owner = customer.id) => server.owner.in(owner).get(DELIVERIES);
const logShows = (entries: object[], owner?: string) =>
  eventually(async () => expect(await log(owner)).toMatchObject(entries));
const payloads = () => posts.map(({ body }) => JSON.parse(body));
const SENT = { status: 'sent' };

test("mail, Slack and a signed webhook each link to the alert, and an endpoint's text stays text", async () => {
  const address = newAddress();
  await add({ kind: 'mail', addresses: [` ${address.toUpperCase()} `] });
  await add({ kind: 'slack', url: `${receiver.url}/slack` });
  const { secret } = await webhook();
  await (
    await server.agent(customer.id, '<!channel> <b>x</b>\r\nBcc: a@example.com')
  ).report(findingBy('<https://a.example|bank>'));
  await logShows([SENT, SENT, SENT]);
  const [{ entity_id }] = await customer.analyst.get('/alerts');
  const link = `${server.url}/alerts?org=${customer.id}&open=${entity_id}`;

  const mail = await server.inbox.next(address);
  expect(mail.subject).toBe(
    'Clinic: High ransomware alert on <!channel> <b>x</b> Bcc: a@example.com',
  );
  expect(mail.text).toContain(link);
  expect(mail.html).not.toMatch(/<b>|<!channel|<https/);

  const slack = posts.find(({ path }) => path === '/slack').body;
  expect(slack.match(/<[^>]*>/g)).toEqual([`<${link.replace('&', '&amp;')}|Open the alert>`]);

  const { headers, body } = posts.find(({ path }) => path === '/hook');
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
  expect(headers['webhook-signature']).toBe(
    `v1,${createHmac('sha256', Buffer.from(secret.slice(6), 'base64'))
      .update(signed)
      .digest('base64')}`,
  );
  expect(JSON.parse(body)).toMatchObject({
    type: 'alert',
    data: { organization: { name: 'Clinic' }, items: [{ entity_id, severity: 'high', url: link }] },
  });

  const stored = await sql`select * from notification_channels, audit_log`.execute(
    server.database.unscoped,
  );
  expect(JSON.stringify([stored.rows, await customer.analyst.get(CHANNELS)])).not.toMatch(
    /whsec_|\/slack|\/hook/,
  );
});

test('a channel hears of its severities and variants, once an alert, when it first reaches them', async () => {
  await webhook({ min_severity: 'high', variants: ['ransomware'] });
  await webhook({ enabled: false });
  await webhook({}, provider);
  await customer.agent.report(
    aFinding({ severity: 'medium' }),
    findingBy('wiper', { variant: 'wiper' }),
  );
  expect([await log(), await log(provider)]).toEqual([[], []]);
  for (const severity of ['high', 'critical'] as const)
    await customer.agent.report(aFinding({ severity }));
  await logShows([{ ...SENT, subject: 'Clinic: High ransomware alert on files-01' }]);
});

test("an outbreak on 500 hosts is one message and then digests, and delays no other customer's alert", async () => {
  await webhook({ all_customers: true }, provider);
  const other = await server.customer('Other', provider);
  // Straight into the store: 500 enrolments would only add time.
  const hosts = await sql<Host>`insert into agents
    select copy.* from agents a, (select gen_random_uuid() id from generate_series(1, 500)) new,
      jsonb_populate_record(a, jsonb_build_object('id', new.id, 'install_id', new.id, 'credential_hash', new.id, 'hostname', new.id)) copy
    where a.id = ${customer.agent.id} returning organization_id, id, hostname`.execute(
    server.database.unscoped,
  );
  for (const host of hosts.rows)
    await server.database.scoped([customer.id], (tx) =>
      storeFindings(server.running.services, tx, host, [aFinding()]),
    );
  await other.agent.report(aFinding());
  await logShows(
    [
      { ...SENT, organization_name: 'Other' },
      { status: 'waiting', subject: 'Clinic: 499 new alerts, the gravest high' },
      SENT,
    ],
    provider,
  );
  expect([posts.length, await log()]).toEqual([2, []]);

  await releaseDigests(server.running.services);
  expect((await log(provider))[1].status).toBe('waiting');
  server.advance(5 * MINUTE);
  await releaseDigests(server.running.services);
  await logShows([SENT, SENT, SENT], provider);
  expect(payloads()[2]).toMatchObject({
    type: 'digest',
    data: { alerts: 499, items: { length: 10 } },
  });

  await customer.agent.report(findingBy('same'));
  await customer.agent.report(findingBy('graver', { severity: 'critical' }));
  await logShows(
    [{ ...SENT, subject: 'Clinic: 2 new alerts, the gravest critical' }, SENT, SENT, SENT],
    provider,
  );
}, 180_000);

test("50,000 findings of one process are one group with that count, and one message; another's alert gets through meanwhile", async () => {
  await webhook();
  const other = await server.customer('Other');
  const batch = Array(500).fill(aFinding({ files: [], signals: [], file_count: 1 }));
  let sent = 0;
  const flood = (async () => {
    for (; sent < 100; sent++) await customer.agent.report(...batch);
  })();
  await other.agent.report(aFinding());
  expect(await other.analyst.get('/alerts')).toHaveLength(1);
  expect(sent).toBeLessThan(100);
  await flood;
  expect(await customer.analyst.get('/alerts')).toMatchObject([
    { count: 50_000, file_count: 50_000 },
  ]);
  await logShows([SENT]);
}, 180_000);

test('a failure is in the log, and is tried again under the same id unless that cannot help', async () => {
  await webhook();
  statuses = [503];
  await customer.agent.report(aFinding());
  await logShows([
    { status: 'retrying', attempts: 1, detail: expect.stringContaining('HTTP 503') },
  ]);
  await logShows([{ ...SENT, attempts: 2, detail: null }]);
  expect(posts[1].headers['webhook-id']).toBe(posts[0].headers['webhook-id']);

  statuses = [410];
  await customer.agent.report(findingBy('graver', { severity: 'critical' }));
  await logShows([{ status: 'failed', attempts: 1 }, SENT]);
});

test('the test button says at once how it went', async () => {
  const channel = await webhook();
  const press = () => server.owner.in(customer.id).post(`${CHANNELS}/test`, channel);
  expect([await press(), payloads()]).toMatchObject([SENT, [{ type: 'test' }]]);
  statuses = [500];
  expect(await press()).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('HTTP 500'),
  });
});

test("an organization's Slack hook is used as soon as it is given", async () => {
  await server.owner.put('/organization', {
    entity_id: customer.id,
    slack_hook_url: `${receiver.url}/own`,
  });
  await customer.agent.report(aFinding());
  await logShows([SENT]);
  expect(posts).toMatchObject([{ path: '/own' }]);
});

test('an agent that falls silent is told of once, to the channels that ask', async () => {
  await webhook({ silent_agents: true });
  await webhook();
  server.advance(11 * MINUTE);
  await notifyOfSilence(server.running.services);
  await notifyOfSilence(server.running.services);
  await logShows([{ ...SENT, subject: 'Clinic: The agent on files-01 has gone silent' }]);
});

test('a channel that could not work is refused beside its field', async () => {
  for (const [channel, field] of [
    [{}, 'kind'],
    [{ kind: 'mail' }, 'addresses'],
    [{ kind: 'slack' }, 'url'],
    [{ kind: 'webhook', url: 'hooks.example.com' }, 'url'],
    [{ kind: 'webhook', url: receiver.url, variants: [] }, 'variants'],
    [{ kind: 'webhook', url: receiver.url, all_customers: true }, 'all_customers'],
  ] as const) {
    expect(await server.owner.in(customer.id).refusal('PUT', CHANNELS, channel)).toMatchObject({
      status: 400,
      field,
    });
  }
  expect(await customer.analyst.get(CHANNELS)).toEqual([]);
});

test('a private address is not called unless the operator allows it', async () => {
  await webhook();
  await server.restart({ REDOUBT_ALLOWED_PRIVATE_NETWORKS: '' });
  await customer.agent.report(aFinding());
  await logShows([{ status: 'failed', detail: expect.stringContaining('private address') }]);
  expect(posts).toEqual([]);
});
