import { createHmac } from 'node:crypto';
import { sql } from 'kysely';
import { aFinding, findingBy } from '../testing/agent';
import { newAddress, useSignInServer } from '../testing/sign-in';
import { CHANNELS } from '../testing/triage';
import { SENT, useWebhooks } from '../testing/webhooks';
import { MINUTE } from '../time';
import { notifyOfSilence } from './notify';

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
  await hooks.customer.agent.report(findingBy('graver', { severity: 'critical' }));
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

test('a private address is not called unless the operator allows it', async () => {
  await webhook();
  await server.restart({ REDOUBT_ALLOWED_PRIVATE_NETWORKS: '' });
  await hooks.customer.agent.report(aFinding());
  await logShows([{ status: 'failed', detail: expect.stringContaining('private address') }]);
  expect(hooks.posts).toEqual([]);
});
