import { createHmac } from 'node:crypto';
import { sql } from 'kysely';
import { MINUTE } from '../../core/time';
import { aFinding, findingBy } from '../../testing/agent';
import { newAddress, useSignInServer } from '../../testing/sign-in';
import { CHANNELS } from '../../testing/triage';
import { SENT, useWebhooks } from '../../testing/webhooks';
import { releaseWaiting } from './queue';
import { notifyOfSilence } from './silence';

const server = useSignInServer();
const hooks = useWebhooks(server);
const { add, webhook, log, logShows, payloads } = hooks;

test("mail, Slack and a signed webhook each link to the alert, and an endpoint's text stays text", async () => {
  const address = newAddress();
  await add({ kind: 'mail', addresses: [` ${address.toUpperCase()} `] });
  await add({ kind: 'slack', url: `${hooks.url}/slack` });
  const { secret } = await webhook();
  await (
    await server.agent(hooks.customer.id, '<!channel> <b>x</b>\r\nBcc: a@example.com')
  ).report(findingBy('<https://a.example|bank>'));
  await logShows([SENT, SENT, SENT]);
  const [{ entity_id }] = await hooks.customer.analyst.get('/alerts');
  const link = `${server.url}/alerts?org=${hooks.customer.id}&open=${entity_id}`;

  const mail = await server.inbox.next(address);
  expect(mail.subject).toBe(
    'Clinic: High ransomware alert on <!channel> <b>x</b> Bcc: a@example.com',
  );
  expect(mail.text).toContain(link);
  expect(mail.html).not.toMatch(/<b>|<!channel|<https/);

  const slack = hooks.posts.find(({ path }) => path === '/slack').body;
  expect(slack.match(/<[^>]*>/g)).toEqual([`<${link.replace('&', '&amp;')}|Open the alert>`]);

  const { headers, body } = hooks.posts.find(({ path }) => path === '/hook');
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
  expect(JSON.stringify([stored.rows, await hooks.customer.analyst.get(CHANNELS)])).not.toMatch(
    /whsec_|\/slack|\/hook/,
  );
});

test('a channel hears of its severities and variants, once an alert, when it first reaches them', async () => {
  await webhook({ min_severity: 'high', variants: ['ransomware'] });
  await webhook({ enabled: false });
  await webhook({}, hooks.provider);
  await hooks.customer.agent.report(
    aFinding({ severity: 'medium' }),
    findingBy('wiper', { variant: 'wiper' }),
  );
  expect([await log(), await log(hooks.provider)]).toEqual([[], []]);
  for (const severity of ['high', 'critical'] as const)
    await hooks.customer.agent.report(aFinding({ severity }));
  await logShows([{ ...SENT, subject: 'Clinic: High ransomware alert on files-01' }]);
});

test('a failure is in the log, and is tried again under the same id unless that cannot help', async () => {
  await webhook();
  hooks.statuses = [503];
  await hooks.customer.agent.report(aFinding());
  await logShows([
    { status: 'retrying', attempts: 1, detail: expect.stringContaining('HTTP 503') },
  ]);
  await logShows([{ ...SENT, attempts: 2, detail: null }]);
  expect(hooks.posts[1].headers['webhook-id']).toBe(hooks.posts[0].headers['webhook-id']);

  hooks.statuses = [410];
  await hooks.customer.agent.report(findingBy('worse', { severity: 'critical' }));
  await logShows([{ status: 'failed', attempts: 1 }, SENT]);
});

test('the test button says at once how it went', async () => {
  const channel = await webhook();
  const press = () => server.owner.in(hooks.customer.id).post(`${CHANNELS}/test`, channel);
  expect([await press(), payloads()]).toMatchObject([SENT, [{ type: 'test' }]]);
  hooks.statuses = [500];
  expect(await press()).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('HTTP 500'),
  });
});

test("an organization's Slack hook is used as soon as it is given", async () => {
  await server.owner.put('/organization', {
    entity_id: hooks.customer.id,
    slack_hook_url: `${hooks.url}/own`,
  });
  await hooks.customer.agent.report(aFinding());
  await logShows([SENT]);
  expect(hooks.posts).toMatchObject([{ path: '/own' }]);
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
    [{ kind: 'webhook', url: hooks.url, variants: [] }, 'variants'],
    [{ kind: 'webhook', url: hooks.url, all_customers: true }, 'all_customers'],
  ] as const) {
    expect(
      await server.owner.in(hooks.customer.id).refusal('PUT', CHANNELS, channel),
    ).toMatchObject({
      status: 400,
      field,
    });
  }
  expect(await hooks.customer.analyst.get(CHANNELS)).toEqual([]);
});

const mailsTo = (address: string) => server.inbox.mails.filter(({ to }) => to === address);

test('only a recipient who was refused for now is tried again, and one refused for good is named', async () => {
  const [taken, busy, unknown] = [newAddress(), 'night@bücher.example', newAddress()];
  server.inbox.refuseOnce(busy);
  server.inbox.refuseAlways(unknown);
  await add({ kind: 'mail', addresses: [taken, busy, unknown] });
  await hooks.customer.agent.report(aFinding());
  await logShows([
    {
      status: 'retrying',
      sent_to: [taken],
      detail: expect.stringContaining(`${busy} for now (451`),
    },
  ]);
  await logShows([
    {
      status: 'failed',
      attempts: 2,
      detail: `The mail server refused ${unknown} for good (550 No such user). Sent to ${taken}, ${busy}.`,
    },
  ]);
  expect([taken, busy, unknown].map((address) => mailsTo(address).length)).toEqual([1, 1, 0]);
});

test('a test mail that one recipient did not get is no success', async () => {
  const addresses = [newAddress(), newAddress()];
  const channel = await add({ kind: 'mail', addresses, enabled: false });
  const press = () => server.owner.in(hooks.customer.id).post(`${CHANNELS}/test`, channel);
  server.inbox.refuseOnce(addresses[1]);
  expect([await press(), await press()]).toMatchObject([
    { status: 'failed', sent_to: [addresses[0]] },
    { ...SENT, sent_to: addresses, detail: null },
  ]);
});

test('a retry goes to no address that has been removed, and through no paused channel', async () => {
  const [removed, paused] = [newAddress(), newAddress()];
  const other = newAddress();
  const channels = [
    await add({ kind: 'mail', addresses: [other, removed] }),
    await add({ kind: 'mail', addresses: [paused] }),
  ];
  for (const address of [removed, paused]) server.inbox.refuseOnce(address);
  await hooks.customer.agent.report(aFinding());
  await logShows([{ status: 'retrying' }, { status: 'retrying' }]);
  await add({ entity_id: channels[0].entity_id, addresses: [other] });
  await add({ entity_id: channels[1].entity_id, enabled: false });
  await logShows([{ status: 'failed' }, { status: 'failed' }]);
  expect([other, removed, paused].map((address) => mailsTo(address).length)).toEqual([1, 0, 0]);
});

async function releaseDigest() {
  server.advance(5 * MINUTE);
  await releaseWaiting(server.running.services);
}

test('each line of a digest has the names that screens show, and its own link', async () => {
  const { id, agent, analyst } = hooks.customer;
  const address = newAddress();
  await add({ kind: 'mail', addresses: [address] });
  await add({ kind: 'slack', url: `${hooks.url}/slack` });
  await webhook();
  await analyst.put('/agents', { entity_id: agent.id, name: 'Reception' });
  await agent.report(findingBy('first'));
  await logShows([SENT, SENT, SENT]);
  const script = findingBy('bash');
  script.process.script = '/opt/tidy.sh';
  await agent.report(script, findingBy('eraser', { variant: 'wiper' }));
  await releaseDigest();
  await logShows(Array(6).fill(SENT));

  const [[ransomware], [wiper]] = [
    await analyst.get('/alerts?search=tidy'),
    await analyst.get('/wiper/alerts'),
  ];
  const links = [
    `${server.url}/alerts?org=${id}&open=${ransomware.id}`,
    `${server.url}/wiper/alerts?org=${id}&open=${wiper.id}`,
  ];
  const [, mail] = mailsTo(address);
  const [slack, hook] = ['/slack', '/hook'].map(
    (to) => hooks.posts.findLast(({ path }) => path === to).body,
  );
  for (const text of [mail.text, mail.html, slack])
    expect(text).toContain('alert on Reception: tidy.sh rewrote');
  for (const link of links) {
    expect(mail.text).toContain(link);
    expect(mail.html).toContain(`href="${link.replace('&', '&#38;')}"`);
    expect(slack).toContain(`<${link.replace('&', '&amp;')}|Open>`);
  }
  expect(JSON.parse(hook).data.items).toMatchObject(
    links.map((url) => ({ url, hostname: 'files-01', agent_name: 'Reception' })),
  );
});

test.each([
  ['is paused', { enabled: false }],
  ['no longer covers this customer', { all_customers: false }],
])('a digest is not sent once its channel %s', async (why, change) => {
  const { entity_id } = await webhook({ all_customers: true }, hooks.provider);
  for (const name of ['first', 'second']) await hooks.customer.agent.report(findingBy(name));
  await logShows([{ status: 'waiting' }, SENT], hooks.provider);
  await add({ entity_id, ...change }, hooks.provider);
  await releaseDigest();
  await logShows([{ status: 'failed', detail: `The channel ${why}` }, SENT], hooks.provider);
  expect(hooks.posts).toHaveLength(1);
});

test('an edit made from an older revision is refused, though not for a pause', async () => {
  const { entity_id, revision } = await webhook();
  await add({ entity_id, enabled: false });
  await add({ entity_id, revision, label: 'Theirs' });
  expect(
    await server.owner
      .in(hooks.customer.id)
      .refusal('PUT', CHANNELS, { entity_id, revision, label: 'Mine' }),
  ).toMatchObject({ status: 409, code: 'edited_meanwhile' });
  expect(await hooks.customer.analyst.get(CHANNELS)).toMatchObject([{ label: 'Theirs' }]);
});

test('a private address is not called unless the operator allows it', async () => {
  await webhook();
  await server.restart({ REDOUBT_ALLOWED_PRIVATE_NETWORKS: '' });
  await hooks.customer.agent.report(aFinding());
  await logShows([{ status: 'failed', detail: expect.stringContaining('private address') }]);
  expect(hooks.posts).toEqual([]);
});
