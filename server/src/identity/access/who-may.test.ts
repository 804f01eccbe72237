import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { aFinding, introduction } from '../../testing/agent';
import { EVERYONE, LIMITED_TO_OTHERS, LIMITED_TO_OURS, OUTSIDERS } from '../../testing/callers';
import type { Client } from '../../testing/client';
import { feedRequest, fillFeedTables } from '../../testing/feed';
import { commandOf, fillFleetTables, fleetRequest } from '../../testing/fleet';
import { useServer } from '../../testing/harness';
import { insertIdentityProvider } from '../../testing/identity-provider';
import { incidentRequest } from '../../testing/incidents';
import { overviewRequest } from '../../testing/overview';
import { aPng } from '../../testing/png';
import { fillPolicyTables, policyRequest } from '../../testing/policies';
import { subscribe } from '../../testing/subscriber';
import { CHANNELS, DELIVERIES, fillTriageTables, triageRequest } from '../../testing/triage';
import { WHO_MAY } from '../../testing/who-may';

const server = useServer({ REDOUBT_SIGNUP_ENABLED: 'true' });

/** In the name of our organization and of everything in it. */
const MARK = 'ours-alone';
const callers: Record<string, Client> = {};
const homes: Record<string, string> = {};
const ours = {} as Record<
  'id' | 'provider' | 'alert' | 'incident' | 'agent' | 'key' | 'user' | 'session' | 'channel',
  string
>;
let logo: string;
let triage: Awaited<ReturnType<typeof fillTriageTables>>;
let policies: Awaited<ReturnType<typeof fillPolicyTables>>;
let identityProvider: string;
let destination: string;

beforeAll(async () => {
  ours.provider = await server.organization('Provider', 'mssp');
  ours.id = await server.organization(`Ours, ${MARK}`, 'client', ours.provider);
  const sibling = await server.organization('Sibling', 'client', ours.provider);
  const rival = await server.organization('Rival', 'mssp');
  // What the provider keeps for all its customers comes to name ours.
  const provider = server.owner.in(ours.provider);
  await provider.put(CHANNELS, {
    kind: 'mail',
    addresses: ['desk@example.com'],
    all_customers: true,
    // Only ours reports a wiper, so every delivery is about it.
    variants: ['wiper'],
  });
  await provider.post('/saved_views', {
    screen: 'alerts',
    name: MARK,
    query: `organization_id=${ours.id}`,
    shared: true,
  });
  const agent = await server.agent(ours.id, `${MARK}-host`);
  await agent.report(aFinding(), aFinding({ variant: 'wiper' }));
  expect(await provider.get(DELIVERIES)).toMatchObject([{ organization_id: ours.id }]);
  await fillFleetTables(server, ours.id, agent);
  const bystander = await server.user({ [ours.id]: 'analyst' });
  Object.assign(callers, {
    anonymous: server.anonymous,
    viewer: await server.user({ [ours.id]: 'viewer' }),
    analyst: await server.user({ [ours.id]: 'analyst' }),
    admin: await server.user({ [ours.id]: 'admin' }),
    'another client': await server.user({ [sibling]: 'admin' }),
    'managing provider': await server.user({ [ours.provider]: 'admin' }),
    'another provider': await server.user({ [rival]: 'admin' }),
    [LIMITED_TO_OURS]: await server.limitedUser(ours.provider, 'analyst', [ours.id]),
    'analyst limited to another': await server.limitedUser(ours.provider, 'analyst', [sibling]),
    'viewer limited to none': await server.limitedUser(ours.provider, 'viewer', []),
    platform: await server.signIn('owner@example.com'),
    "another client's key": await server.key(
      sibling,
      'enroll',
      'ingest',
      'read',
      'write',
      'manage',
    ),
    "provider's manage key": await server.key(ours.provider, 'manage'),
    'publish key': await server.publishKey('mf-notes'),
    agent: agent.client,
    "another client's agent": (await server.agent(sibling)).client,
  });
  for (const scope of ['enroll', 'ingest', 'read', 'write', 'manage'] as const)
    callers[`${scope} key`] = await server.key(ours.id, scope);
  for (const name of OUTSIDERS) homes[name] = name === 'another provider' ? rival : sibling;
  for (const name of LIMITED_TO_OTHERS) homes[name] = ours.provider;
  Object.assign(ours, {
    agent: agent.id,
    user: bystander.id,
    session: (await bystander.get('/sessions'))[0].entity_id,
    alert: (await bystander.get('/alerts/grouped/paginated'))[0].entity_id,
    incident: (await bystander.get('/incidents'))[0].entity_id,
    key: (await server.owner.post(`/organization/${ours.id}/api_keys`, { label: MARK })).entity_id,
    channel: (await bystander.get('/live/channel')).channel,
  });
  triage = await fillTriageTables(server, ours.id, agent, MARK);
  policies = await fillPolicyTables(server, ours.id, agent, MARK);
  destination = await fillFeedTables(server, ours.id, MARK);
  logo = await aPng('logo');
  identityProvider = await insertIdentityProvider(server, ours.id);
  // So that no task is left to change our rows later.
  await bystander.get('/incidents');
  await bystander.get('/events');
});

/** A well-formed call, about `organization` and the things in `ids`, named in every place that could take them. */
async function send(route: string, caller: Client, organization: string, ids = ours) {
  const [method, pattern] = route.split(' ');
  const thing =
    {
      '/alerts': ids.alert,
      '/incidents': ids.incident,
      '/sessions': ids.session,
      '/commands': commandOf(ids.agent),
    }[/^\/\w+/.exec(pattern)[0]] ?? ids.key;
  const values = {
    id: organization,
    entity_id: thing,
    user_id: ids.user,
    agent_id: ids.agent,
    restore_id: ids.alert,
    token: 'token',
    uidb: 'uidb',
    provider: 'google',
  };
  const query = new URLSearchParams({
    organization_id: organization,
    scope: 'managed',
    agent_id: ids.agent,
    group_id: ids.alert,
    screen: 'alerts',
    month: '2026-01',
  });
  const body = {
    ...introduction(),
    ...{
      organization_id: organization,
      entity_id: pattern === '/organization' ? organization : thing,
      user_id: ids.user,
    },
    ...{
      managed_by: method === 'POST' ? ours.provider : undefined,
      organization_name: method === 'POST' ? 'New' : undefined,
    },
    ...{
      email: `${randomUUID()}@example.com`,
      role: 'viewer',
      text: 'nobody',
      label: 'Label',
      file: logo,
      is_employee: true,
      require_mfa: false,
    },
    ...{
      issuer: 'ftp://127.0.0.1',
      client_id: 'id',
      domains: [],
      identity_provider_id: pattern === '/oauth/test' ? identityProvider : randomUUID(),
    },
    ...{
      code: 'code',
      redirect_uri: server.url,
      code_verifier: 'v'.repeat(43),
      socket_id: '1.1',
      channel_name: ours.channel,
    },
    ...{
      install_id: randomUUID(),
      agent_id: ids.agent,
      stream: randomUUID(),
      reports: [{ seq: 1, kind: 'finding', data: aFinding() }],
    },
    ...fleetRequest(route, ids.agent),
    ...triageRequest(route, ids.alert, ids === ours ? triage : undefined),
    ...incidentRequest(route, ids.agent),
    ...overviewRequest(route),
    ...feedRequest(route, ids === ours ? destination : undefined),
    ...policyRequest(route, ids.agent, ids === ours ? policies : undefined),
  };
  const response = await fetch(
    `${server.url}/api${pattern.replace(/\{(\w+)\}/g, (_all, name) => values[name])}?${query}`,
    {
      method,
      headers: {
        'content-type': 'application/json',
        'x-organization-id': organization,
        ...(caller.token && { authorization: `Bearer ${caller.token}` }),
      },
      body: method === 'GET' ? undefined : JSON.stringify(body),
    },
  );
  return { status: response.status, text: await response.text() };
}

/** Every row of ours, in every table that has any. Using a key or a session is no change to it. */
async function everythingOfOurs() {
  const db = server.database.unscoped;
  const tables = await sql<{ table_name: string }>`select table_name from information_schema.columns
    where column_name = 'organization_id' and table_schema = 'public' order by 1`.execute(db);
  const sources = [
    ...tables.rows.map(({ table_name }) => [table_name, 'organization_id', ours.id]),
    ['organizations', 'id', ours.id],
    ['users', 'id', ours.user],
    ['sessions', 'id', ours.session],
  ];
  const found = {};
  for (const [table, column, id] of sources) {
    const rows =
      await sql`select (to_jsonb(t) - 'last_used_at')::text as row from ${sql.table(table)} t where ${sql.ref(column)} = ${id} order by 1`.execute(
        db,
      );
    found[table] = rows.rows;
  }
  return found;
}

// An outsider's own organization has agents, alerts and a trail too, and the catalogue is everyone's.
// A row of the overview has its organization's id, by which one of ours would be found.
const OWN_COUNTS = [
  'GET /agents/count',
  'GET /audit_logs/count',
  'GET /exec_script/count',
  'GET /overview',
];
const isRefused = ({ status }: { status: number }) => status === 401 || status === 403;
// These end what the others need.
const LAST = ['DELETE /organization/{id}', 'POST /logout'];
const routes = [...Object.keys(WHO_MAY).filter((route) => !LAST.includes(route)), ...LAST];

test('the table has exactly the routes of the OpenAPI document', async () => {
  const { paths } = await server.anonymous.get('/openapi.json');
  const described = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const twins = described.filter((route) => route.includes(' /wiper/') && !(route in WHO_MAY));
  expect([...Object.keys(WHO_MAY), ...twins].sort()).toEqual(described.sort());
  // A wiper route is its ransomware twin under another path, with the same callers and fields.
  for (const [path, methods] of Object.entries(paths).filter(
    ([each]) => each.startsWith('/wiper/') && !(`GET ${each}` in WHO_MAY),
  ))
    expect([path, methods]).toEqual([path, paths[path.slice('/wiper'.length)]]);
  expect(Object.keys(callers).sort()).toEqual(EVERYONE.toSorted());
});

test.each(EVERYONE)(
  '%s is refused where the table leaves them out, and changes nothing',
  async (name) => {
    const before = await everythingOfOurs();
    const admitted = [];
    for (const route of routes.filter((each) => !WHO_MAY[each].includes(name))) {
      const answer = await send(route, callers[name], ours.id);
      if (!isRefused(answer)) admitted.push(`${route}: ${answer.status} ${answer.text}`);
    }
    expect(admitted).toEqual([]);
    expect(await everythingOfOurs()).toEqual(before);
  },
);

test.each(OUTSIDERS)(
  '%s, naming our organization or our ids from within their own, learns and changes nothing',
  async (name) => {
    const before = await everythingOfOurs();
    const leaks = [];
    for (const route of routes.filter((each) => !LAST.includes(each))) {
      for (const organization of [ours.id, homes[name]]) {
        const { status, text } = await send(route, callers[name], organization);
        const counted = /"total":[1-9]/.test(text) && !OWN_COUNTS.includes(route);
        const named = [
          MARK,
          ours.id,
          ours.alert,
          ours.incident,
          ours.agent,
          ours.key,
          ours.user,
        ].some((secret) => text.includes(secret));
        if (status >= 500 || counted || named) leaks.push(`${route} as ${name}: ${status} ${text}`);
      }
    }
    expect(leaks).toEqual([]);
    expect(await everythingOfOurs()).toEqual(before);
  },
);

test("an outsider's live channel carries nothing of ours, and ours is closed to them", async () => {
  const listeners = OUTSIDERS.filter((name) => WHO_MAY['GET /user/organizations'].includes(name));
  const inside = await subscribe(callers[LIMITED_TO_OURS].in(ours.provider));
  const outside = await Promise.all(
    listeners.map((name) => subscribe(callers[name].in(homes[name]))),
  );
  const { live } = server.running.services;
  live.hint('update', 'alert', ours.id, [ours.alert]);
  await inside.getsHint({ organization_id: ours.id });
  // Hints arrive in order, so none about ours can follow these.
  for (const name of listeners) live.hint('update', 'saved_view', homes[name], []);
  for (const subscriber of outside) await subscriber.getsHint({ kind: 'saved_view' });
  expect(JSON.stringify(outside.map(({ hints }) => hints))).not.toContain(ours.id);

  const { channel: whole } = await callers['managing provider'].get('/live/channel');
  for (const name of listeners) {
    for (const channel_name of [ours.channel, whole, inside.channelName]) {
      const answer = await callers[name].call('POST', '/live/auth', {
        socket_id: '1.1',
        channel_name,
      });
      expect([name, channel_name, answer.status]).toEqual([name, channel_name, 403]);
    }
  }
});

test.each(routes)('%s lets in whoever the table names', async (route) => {
  // Things that do not exist, so that being let in destroys nothing.
  const absent = {
    ...ours,
    alert: randomUUID(),
    incident: randomUUID(),
    agent: randomUUID(),
    key: randomUUID(),
    user: randomUUID(),
    session: randomUUID(),
  };
  const refused = [];
  for (const name of WHO_MAY[route]) {
    const answer = await send(route, callers[name], ours.id, absent);
    if (isRefused(answer) || answer.status >= 500)
      refused.push(`${name}: ${answer.status} ${answer.text}`);
    if (route === 'DELETE /organization/{id}')
      await server.owner.post(`/organization/${ours.id}/restore`);
  }
  expect(refused).toEqual([]);
});
