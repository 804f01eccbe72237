import { exec } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sampleType } from '@redoubt/shared-contracts/notifications';
import { sql } from 'kysely';
import { PACKAGE_ROOT } from '../../../installation';
import { useFollowers } from '../../../testing/followers';
import { useServer } from '../../../testing/harness';
import { serve } from '../../../testing/outside/http';
import { CHANNELS } from '../../../testing/triage';

const server = useServer({ REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1/32' });
const hooks = useFollowers(server);
const { add, follower, attack, taken } = hooks;
const admin = () => server.owner.in(hooks.customer.id);
const preview = (template: string, sample?: string) =>
  admin().post(`${CHANNELS}/preview`, { template, sample });
const one = (text: string) => JSON.stringify({ a: text });

async function headersSent({ entity_id }) {
  await admin().post(`${CHANNELS}/test`, { entity_id });
  return hooks.posts.at(-1).headers;
}

test("a template shapes the signed body, and an endpoint's text stays one string", async () => {
  const template = JSON.stringify({
    title: 'On {{ data.incident.first_host }}',
    host: '{{ data.incident.first_host }}',
    hosts: '{{ data.incident.host_count }}',
    kinds: '{{ data.incident.variants }}',
    ticket: '{{ data.incident.ticket_url }}',
    status: "{% if type == 'incident.closed' %}solved{% else %}open{% endif %}",
    fixed: [1, true, null, ''],
  });
  const { secret } = await follower('desk', { template });
  const host = '", "admin": true, "x": "\\ {{ id }} {% x %}';
  await attack({}, {}, await server.agent(hooks.customer.id, host));
  await hooks.settled();
  const [{ headers, body }] = hooks.posts;
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
  const key = Buffer.from(secret.slice(6), 'base64');
  expect(headers['webhook-signature']).toBe(
    `v1,${createHmac('sha256', key).update(signed).digest('base64')}`,
  );
  expect(await taken('desk')).toEqual([
    {
      title: `On ${host}`,
      host,
      hosts: 1,
      kinds: ['ransomware'],
      ticket: null,
      status: 'open',
      fixed: [1, true, null, ''],
    },
  ]);
});

test("the manual's example opens a ticket, which works the incident and is solved", async () => {
  const manual = readFileSync(join(PACKAGE_ROOT, 'docs/paging.md'), 'utf8');
  const [template, script] = [...manual.matchAll(/```\w+\n([^`]*)```/g)].map(([, code]) => code);
  await follower('tickets', { template, all_customers: true }, hooks.provider);
  const path = await attack({ severity: 'critical' });
  const [ticket] = await taken('tickets');
  expect(ticket).toMatchObject({ hosts: 1, priority: 'urgent', status: 'open' });

  const { token } = await server.key(hooks.provider, 'write');
  const env = {
    PATH: process.env.PATH,
    CONSOLE: server.url,
    KEY: token,
    INCIDENT: ticket.external_id,
  };
  await promisify(exec)(`set -e\n${script}`, { env });
  expect(await taken('tickets')).toMatchObject(
    ['open', 'solved'].map((status) => ({ external_id: ticket.external_id, status })),
  );
  expect(await hooks.customer.analyst.get(path)).toMatchObject({
    ticket_url: 'https://tickets.example.com/SEC-101',
    history: ['closed', 'noted', 'acknowledged', 'ticket_linked'].map((kind) => ({ kind })),
  });
});

test('the preview has the names of a real message, for every sample, and sends nothing', async () => {
  for (const sample of sampleType.options)
    expect(await preview(one('{{ type }}'), sample)).toMatchObject({
      body: `{\n  "a": "${sample}"\n}`,
      error: null,
      unknown_names: [],
    });
  expect(hooks.posts).toEqual([]);

  await follower('desk');
  await attack();
  const names = ({ data, ...rest }) =>
    [rest, data, data.incident].map((part) => Object.keys(part).sort());
  expect(names(JSON.parse((await preview('')).body))).toEqual(names((await taken('desk'))[0]));
});

test('a name that a message lacks is pointed out, and nothing inherited can be reached', async () => {
  const template = JSON.stringify({
    a: '{{ data.incident.hosts }}',
    b: '{{ data.incident.account }} {{ data.incident.ticket_url }}',
    c: '{{ data.constructor }}{{ text.constructor.name }}{{ data.__proto__ }}',
  });
  const { body, unknown_names } = await preview(`\uFEFF${template}\r\n`);
  expect(JSON.parse(body)).toEqual({ a: null, b: 'backup ', c: '' });
  expect(unknown_names).toEqual([
    'data.incident.hosts',
    'data.constructor',
    'data.__proto__',
    'text.constructor.name',
  ]);
});

test.each([
  ['{"a": {{ type }}}', 'Put each {{ }} inside double quotes'],
  ['{"a": "b",}', 'It is not JSON'],
  [one('{{ type '), 'not closed'],
  [one('{% if type %}a'), 'not closed'],
  [one("{% include 'package.json' %}"), 'The tags are if, unless, case'],
  [one('{% for n in (1..9) %}{% endfor %}'), 'The tags are'],
  [one('{{ type | date }}'), 'The filters are append'],
  [one('{{ (1..5000000) | size }}'), 'more than 100,000 characters'],
  [JSON.stringify(Array(500).fill('{{ data }}')), 'more than 100,000 characters'],
])(
  'template %# is refused with its cause, in the preview and when saved',
  async (template, cause) => {
    expect(await preview(template)).toMatchObject({
      body: null,
      error: expect.stringContaining(cause),
    });
    await expect(follower('desk', { template })).rejects.toThrow(cause);
  },
);

test('secret headers are sent and never shown; they are kept, replaced and removed', async () => {
  const channel = await follower('desk', {
    headers: [
      { name: 'Authorization', value: ' Bearer s3cret\n' },
      { name: 'Content-Type', value: 'application/json-patch+json' },
    ],
  });
  const { entity_id } = channel;
  expect(await headersSent(channel)).toMatchObject({
    authorization: 'Bearer s3cret',
    'content-type': 'application/json-patch+json',
  });
  const headers = [{ name: 'authorization' }, { name: 'X-Token', value: 's3cret-2' }];
  expect(await add({ entity_id, headers, url: `${hooks.url}/moved` })).toMatchObject({
    header_names: ['authorization', 'X-Token'],
  });
  expect(await headersSent(channel)).toMatchObject({
    authorization: 'Bearer s3cret',
    'x-token': 's3cret-2',
    'content-type': 'application/json',
  });
  const stored =
    await sql`select * from notification_channels, audit_log where target_id = ${entity_id}`.execute(
      server.database.unscoped,
    );
  expect(stored.rows).not.toEqual([]);
  expect(JSON.stringify([stored.rows, await admin().get(CHANNELS)])).not.toContain('s3cret');

  const other = await serve(() => ({}));
  try {
    for (const kept of [{}, { headers }])
      await expect(add({ entity_id, url: other.url, ...kept })).rejects.toThrow('values again');
  } finally {
    await other.stop();
  }
  await add({ entity_id, headers: [] });
  expect(await headersSent(channel)).not.toHaveProperty('authorization');
});

test.each([
  [[{ name: 'Host', value: 'a' }], 'Host is set by the server'],
  [[{ name: 'Webhook-Signature', value: 'a' }], 'is set by the server'],
  [[{ name: 'X-A', value: 'a\r\nX-B: b' }], 'Enter one line'],
  [[{ name: 'X-A: a', value: 'a' }], 'without a colon'],
  [[{ name: 'X-A' }], 'Enter the value of X-A'],
  [['X-A', 'x-a'].map((name) => ({ name, value: 'a' })), 'x-a is there twice'],
])('the headers %j are refused', async (headers, cause) => {
  await expect(follower('desk', { headers })).rejects.toThrow(cause);
});
