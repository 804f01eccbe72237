/**
 * Calls every operation of the OpenAPI document with values made from its own schemas. None may
 * fail the server. For a longer search, set PROPERTY_RUNS and PROPERTY_SEED.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { restoreReport } from '@redoubt/shared-contracts/copies';
import { damageReport } from '@redoubt/shared-contracts/damage-report';
import { finding } from '@redoubt/shared-contracts/findings';
import fc from 'fast-check';
import { z } from 'zod';
import { PACKAGE_ROOT } from '../../installation';
import { aFinding } from '../../testing/agent';
import { commandOf, fillFleetTables } from '../../testing/fleet';
import { PASSWORD, useServer } from '../../testing/harness';
import { fillPolicyTables } from '../../testing/policies';
import { textOf, valuesOf, type Schema, type Usual } from '../../testing/schema-values';
import { fillTriageTables } from '../../testing/triage';

const RUNS = {
  numRuns: Number(process.env.PROPERTY_RUNS ?? 10),
  seed: Number(process.env.PROPERTY_SEED ?? 19),
  endOnFailure: true,
  includeErrorInReport: true,
};
const text = z.string();
const crash = z.object({ cause: text, message: text, stack: text, occurred_at: z.iso.datetime() });
const REPORTS = { finding, damage: damageReport, restore: restoreReport, crash };

const server = useServer({ REDOUBT_SIGNUP_ENABLED: 'true' });

/** A customer with one of everything. */
async function furnish() {
  await server.signInOwner();
  const { id, analyst, agent } = await server.customer(`Customer ${crypto.randomUUID()}`);
  await agent.report(aFinding({ attack_id: 'a' }), aFinding({ variant: 'wiper' }));
  await fillFleetTables(server, id, agent);
  const things = {
    ...(await fillTriageTables(server, id, agent)),
    ...(await fillPolicyTables(server, id, agent)),
  };
  const owner = server.owner.in(id);
  const alertIn = async (prefix: string) => (await owner.get(`${prefix}/alerts`))[0].entity_id;
  const key = await server.key(id, 'enroll', 'ingest');
  await agent.poll();
  // The first pattern that fits "path field" gives the id.
  const ids: [RegExp, string][] = [
    [/ (agent_ids?|agents)$|agents.* entity_ids?$/, agent.id],
    [/ (organization_id|managed_by)$|^\/organization\S* id$|^\/organization entity_id$/, id],
    [/ (user_id|assignee.*)$/, analyst.id],
    [/ hostgroup_ids?$|hostgroup/, things.group],
    [/^\/wiper\S* alert_id$|^\/wiper\/\S*alerts/, await alertIn('/wiper')],
    [/ alert_id$|alerts/, await alertIn('')],
    [/command|poll/, commandOf(agent.id)],
    [/process-list/, things.entry],
    [/saved_views/, things.view],
    [/notification/, things.channel],
    [/script_policy/, things.rule],
    [/api_keys/, key.id],
  ];
  return { id, owner, key, agent, ids, user: (await server.user({ [id]: 'viewer' })).in(id) };
}
type World = Awaited<ReturnType<typeof furnish>>;
let world: World;

/** Whether the callers still get in, which a call may rightly have ended. */
async function isIntact({ owner, user, agent }: World) {
  const answers = await Promise.all([
    owner.call('GET', '/alerts/count'),
    owner.call('GET', '/wiper/alerts/count'),
    user.call('GET', '/alerts/count'),
    agent.client.call('POST', '/agent/v1/check', {}),
  ]);
  return answers.every(({ status }) => status === 200);
}

function usualFor(path: string): Usual {
  const usual: Usual = (name, schema) => {
    const [, id] = world.ids.find(([pattern]) => pattern.test(`${path} ${name}`)) ?? [];
    if (id && schema.format === 'uuid')
      return fc.oneof({ weight: 9, arbitrary: fc.constant(id) }, fc.uuid({ version: 4 }));
    if (name === 'attack_id') return fc.constantFrom('a', '\0');
    if (name === 'stream') return fc.uuid({ version: 4 });
    if (name === 'password') return fc.constantFrom(PASSWORD, `${PASSWORD}\0`, '\ud800'.repeat(8));
    if (name !== 'reports') return undefined;
    // The document leaves a report's data open, for later agents' sake.
    const kinds = Object.entries(REPORTS).map(([kind, data]) =>
      fc.record({
        seq: fc.integer({ min: 1 }),
        kind: fc.constant(kind),
        data: valuesOf(z.toJSONSchema(data, { io: 'input' }) as Schema, usual),
      }),
    );
    return fc.oneof(...kinds);
  };
  return usual;
}

function requestsTo(path: string, { parameters = [], requestBody }) {
  const part = (place: string) => {
    const own = parameters.filter((parameter) => parameter.in === place);
    return valuesOf(
      {
        type: 'object',
        properties: Object.fromEntries(own.map(({ name, schema }) => [name, schema])),
        required: own.filter(({ required }) => required).map(({ name }) => name),
      },
      usualFor(path),
    );
  };
  const body = requestBody?.content['application/json'].schema;
  const encode = (value: unknown) => encodeURIComponent(String(value).toWellFormed());
  return fc
    .tuple(
      part('path'),
      part('query'),
      body ? valuesOf(body, usualFor(path)) : fc.constant(undefined),
    )
    .map(([inPath, inQuery, given]) => {
      const query = Object.entries(inQuery ?? {}).flatMap(([name, value]) =>
        [value]
          .flat()
          .map(
            (each) =>
              `${encode(name)}=${encode(typeof each === 'object' ? textOf(each).slice(0, 99) : each)}`,
          ),
      );
      return {
        url: `${path.replace(/{(\w+)}/g, (_, name) => encode(inPath?.[name] ?? 'none'))}?${query.join('&')}`,
        given,
      };
    });
}

/** So that these do not depend on the seed. */
function nulInEachParameter(path: string, { parameters = [] }) {
  return parameters
    .filter(
      ({ schema, in: place }) =>
        place === 'query' &&
        (schema.items ?? schema).type === 'string' &&
        !schema.enum &&
        !schema.format,
    )
    .map(({ name }) => [
      { url: `${path.replace(/{\w+}/g, world.id)}?${name}=a%00`, given: undefined },
    ]);
}

function callerFor(description: string) {
  if (description.includes('enrolled agent')) return world.agent.client;
  if (/^Who may call it: an API key/.test(description)) return world.key;
  return /signed-in user(\.|, but)/.test(description) ? world.user : world.owner;
}

const { paths } = JSON.parse(
  readFileSync(join(PACKAGE_ROOT, 'compatibility/openapi.json'), 'utf8'),
);
// The reads see what the writes have stored, and nothing is deleted before both have had it.
const operations = ['post', 'put', 'get', 'delete'].flatMap((method) =>
  Object.keys(paths)
    .filter((path) => paths[path][method])
    .map((path) => [method.toUpperCase(), path]),
);
const succeeded = new Set<string>();

beforeAll(async () => {
  world = await furnish();
});

test.each(operations)(
  '%s %s',
  async (method, path) => {
    const operation = paths[path][method.toLowerCase()];
    const { token, headers } = callerFor(operation.description);
    const holds = fc.asyncProperty(requestsTo(path, operation), async ({ url, given }) => {
      const response = await fetch(`${server.url}/api${url}`, {
        method,
        headers: {
          ...headers,
          authorization: `Bearer ${token}`,
          'content-type': 'application/json',
        },
        body: given === undefined ? undefined : textOf(given),
      });
      const answer = await response.text();
      if (response.ok) succeeded.add(`${method} ${path}`);
      expect({ status: response.status, answer }).not.toMatchObject({ status: 500 });
      // It names the field, or has a code for its cause.
      if (response.status === 400) expect(answer).toMatch(/"(field|code)":|"message":"body: /);
    });
    try {
      const examples = nulInEachParameter(path, operation);
      await fc.assert(holds, { ...RUNS, examples, numRuns: RUNS.numRuns + examples.length });
    } finally {
      await server.database.unscoped.deleteFrom('attempts').execute();
      if (method !== 'GET' && !(await isIntact(world))) world = await furnish();
    }
  },
  900_000,
);

test('all methods were tried, and most operations got past their checks', () => {
  expect(operations).toHaveLength(Object.values(paths).flatMap(Object.keys).length);
  expect(succeeded.size).toBeGreaterThan(operations.length * 0.7);
});

test("an interpreter's data that is nested 20,000 deep is refused by name", async () => {
  const body = `{"data":${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}}`;
  expect(await server.owner.refusal('POST', '/exec_script', body)).toMatchObject({
    status: 400,
    field: 'data',
  });
});
