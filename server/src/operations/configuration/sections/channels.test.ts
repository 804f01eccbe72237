import fc from 'fast-check';
import { applyFile, planOf } from '../../../testing/configuration';
import { useServer } from '../../../testing/harness';
import { CHANNELS } from '../../../testing/triage';
import { secretsOf } from '../../../triage/notifications/channel-secrets';

const server = useServer();
const PRUNE = { prune: true };

async function aProvider() {
  const id = await server.organization('Provider', 'mssp');
  const [key, admin] = [await server.key(id, 'manage'), server.owner.in(id)];
  return {
    key,
    admin,
    apply: (channels: object[], options = {}) =>
      applyFile(key, { organization: { channels } }, options),
    plan: (channels: object[], options = {}) =>
      planOf(key, { organization: { channels } }, options),
    problems: async (channels: object[], options = {}) =>
      (await planOf(key, { organization: { channels } }, options)).problems.map(
        ({ path, message }) => `${path.slice(2).join('.')}: ${message}`,
      ),
    /** By name, the names of each one's steps. */
    async steps() {
      const all = await admin.get(CHANNELS);
      const nameOf = ({ channel_id }) => all.find((each) => each.entity_id === channel_id).label;
      return Object.fromEntries(all.map((each) => [each.label, each.escalation.map(nameOf)]));
    },
    async secrets(label: string) {
      const row = await server.database.unscoped
        .selectFrom('notification_channels')
        .selectAll()
        .where((eb) => eb.and({ organization_id: id, label }))
        .executeTakeFirstOrThrow();
      return secretsOf(server.running.services.vault, row);
    },
  };
}

const mail = (name: string, steps?: string[], more = {}) => ({
  name,
  kind: 'mail',
  addresses: ['desk@example.com'],
  follows: 'incidents',
  escalation: steps?.map((channel) => ({ after_minutes: 10, channel })),
  ...more,
});

describe('an escalation', () => {
  test('names channels that come later in the file, and the plan shows their names', async () => {
    const { apply, plan, steps } = await aProvider();
    const file = [mail('Desk', ['manager', 'Director']), mail('Manager'), mail('Director')];
    expect((await plan(file)).changes.at(-1).fields).toContainEqual({
      field: 'escalation',
      before: null,
      after: [
        { after_minutes: 10, channel: 'Manager' },
        { after_minutes: 10, channel: 'Director' },
      ],
    });
    expect(await apply(file)).toEqual([
      'add channel Manager',
      'add channel Director',
      'add channel Desk',
    ]);
    expect(await apply([mail('Desk', ['Director', 'Manager'])])).toEqual(['change channel Desk']);
    expect(await apply([mail('Desk')])).toEqual([]);
    expect(await steps()).toEqual({ Desk: ['Director', 'Manager'], Manager: [], Director: [] });
  });

  test('of new channels may lead to each other and to itself, and they can go together', async () => {
    const { admin, apply, steps } = await aProvider();
    const onlyEscalates = { incident_events: [] };
    await apply([mail('Day', ['Day', 'Night'], onlyEscalates), mail('Night', ['Day'])]);
    expect(await steps()).toEqual({ Day: ['Day', 'Night'], Night: ['Day'] });
    expect((await admin.get(CHANNELS)).map(({ follows }) => follows)).toEqual([
      'incidents',
      'incidents',
    ]);
    await apply([], PRUNE);
    expect(await steps()).toEqual({});
  });

  test('moves to a new channel that takes the place of its step, where there is no other room', async () => {
    const { apply, steps } = await aProvider();
    const others = (prefix: string) => Array.from({ length: 18 }, (_, n) => mail(`${prefix}${n}`));
    await apply([mail('Desk', ['Old']), mail('Old'), ...others('a')]);
    await apply([mail('Desk', ['New']), ...others('b'), mail('New')], PRUNE);
    expect(await steps()).toMatchObject({ Desk: ['New'] });
  });

  test('stays as it is when its step is renamed', async () => {
    const { admin, apply, steps } = await aProvider();
    await apply([mail('Desk', ['Old']), mail('Old')]);
    const { entity_id: id } = (await admin.get(CHANNELS)).find(({ label }) => label === 'Old');
    expect(await apply([mail('Desk', ['New']), mail('New', [], { id })])).toEqual([
      'change channel New',
    ]);
    expect(await steps()).toEqual({ Desk: ['New'], New: [] });
  });

  test('that cannot be is a mistake at its place', async () => {
    const { apply, problems } = await aProvider();
    await apply([mail('Desk', ['Manager']), mail('Manager')]);
    expect(await problems([mail('Desk', ['Manger'])])).toEqual([
      '0.escalation.0.channel: No channel is named "Manger". Did you mean "Manager"?',
    ]);
    for (const desk of [mail('Desk'), mail('Desk', ['Manager'])])
      expect(await problems([desk], PRUNE)).toEqual([
        expect.stringMatching(/^0.escalation.0: Pruning would remove "Manager"/),
      ]);
    expect(
      await problems([
        mail('Desk', undefined, { all_customers: true }),
        mail('Other', ['Manager'], { follows: 'alerts' }),
      ]),
    ).toEqual([
      '1.escalation: Only a channel that follows incidents can escalate',
      '0.escalation: "Manager" does not cover all customers, as this one does',
    ]);
  });

  const NAMES = ['A', 'B', 'C', 'D'];
  /** Any sound set of channels: one that covers all customers has only such steps. */
  const anyFile = fc
    .tuple(fc.shuffledSubarray(NAMES, { minLength: 2 }), fc.subarray(NAMES), fc.subarray(NAMES))
    .chain(([names, wide, quiet]) =>
      fc.tuple(
        ...names.map((name) => {
          const all_customers = wide.includes(name);
          const allowed = names.filter((other) => !all_customers || wide.includes(other));
          return fc.shuffledSubarray(allowed).map((steps) =>
            mail(name, steps, {
              all_customers,
              incident_events: steps.length && quiet.includes(name) ? [] : ['opened'],
            }),
          );
        }),
      ),
    );

  test('leads from any sound set of channels to any other', async () => {
    const { apply, steps } = await aProvider();
    for (const file of fc.sample(anyFile, { seed: 25, numRuns: 20 })) {
      await apply(file, PRUNE);
      expect(await steps()).toEqual(
        Object.fromEntries(
          file.map(({ name, escalation }) => [name, escalation.map(({ channel }) => channel)]),
        ),
      );
    }
  });
});

describe('a routing key and headers', () => {
  const KEY = 'private1'.repeat(4);
  const pager = { name: 'Pager', kind: 'pagerduty', url: { env: 'URL' } };
  const hook = (headers?: object) => ({
    name: 'Hook',
    kind: 'webhook',
    url: { env: 'URL' },
    headers,
  });
  const both = { Authorization: { env: 'TOKEN' }, 'X-Team': { env: 'TEAM' } };
  const file = [{ ...pager, routing_key: { env: 'KEY' } }, hook(both)];
  const given = (changes = {}) => ({
    secrets: { URL: `${server.url}/private`, KEY, TOKEN: 'private2', TEAM: 'private3', ...changes },
  });

  test('are stored as given, change with their variables, and show nowhere', async () => {
    const { key, apply, plan, secrets } = await aProvider();
    expect(JSON.stringify(await plan(file, given()))).not.toContain('private');
    await apply(file, given());
    expect(JSON.stringify(await key.get('/configuration'))).not.toContain('private');

    const renewed = given({ KEY: 'private4'.repeat(4), TOKEN: 'private5' });
    expect((await plan(file, renewed)).changes.map(({ fields }) => fields)).toEqual([
      [{ field: 'routing_key', before: '(secret)', after: { env: 'KEY' } }],
      [{ field: 'headers.Authorization', before: '(secret)', after: { env: 'TOKEN' } }],
    ]);
    await apply(file, renewed);
    expect(await apply([pager, hook()], given())).toEqual([]);
    expect((await secrets('Pager')).secret).toBe(renewed.secrets.KEY);
    expect((await secrets('Hook')).headers).toEqual({
      Authorization: 'private5',
      'X-Team': 'private3',
    });

    await apply([hook({ 'X-Team': { env: 'TEAM' } })], given());
    expect((await secrets('Hook')).headers).toEqual({ 'X-Team': 'private3' });
    await apply([hook({})], given());
    expect((await secrets('Hook')).headers).toEqual({});
  });

  test('go to another host only if the file gives them', async () => {
    const { apply, problems, secrets } = await aProvider();
    await apply(file, given());
    const moved = given({ URL: server.url.replace('http:', 'https:') });
    expect(await problems([pager, hook()], moved)).toEqual([
      expect.stringMatching(/^0.routing_key: Enter the key again/),
      expect.stringMatching(/^1.headers: Enter their values again/),
    ]);
    await apply(file, moved);
    expect(await secrets('Pager')).toMatchObject({ url: moved.secrets.URL, secret: KEY });
  });

  test('that are wrong are named, without their values', async () => {
    const { problems } = await aProvider();
    const wrong = [
      file[0],
      hook({ 'Bad name:': { env: 'TEAM' }, Long: { env: 'TOKEN' }, Unset: { env: 'NONE' } }),
      mail('Desk', [], { headers: both, routing_key: { env: 'NONE' } }),
    ];
    const found = await problems(wrong, given({ KEY: 'private', TOKEN: 'private\nline' }));
    expect(found).toEqual(
      expect.arrayContaining([
        "0.routing_key: Enter the integration key's 32 letters and digits",
        '1.headers.Bad name:: Enter a name such as Authorization, without a colon',
        '1.headers.Long: Enter one line of ASCII letters, digits and signs',
        '1.headers.Unset: The environment variable NONE is not set, or is empty.',
        '2.routing_key: Only PagerDuty has a routing key.',
        '2.headers: Only a webhook has headers.',
      ]),
    );
    expect(found.join()).not.toContain('private');
    expect(await problems([hook({ Authorization: 'private' })], given())).toEqual([
      '0.headers.Authorization: Name the environment variable that holds this secret: { env: NAME }',
    ]);
  });
});

test('an export of what the console made changes nothing, and undoes later edits', async () => {
  const { key, admin } = await aProvider();
  const twin = { kind: 'mail', addresses: ['desk@example.com'], follows: 'escalations' };
  const twins = [await admin.put(CHANNELS, twin), await admin.put(CHANNELS, twin)];
  const { secret, revision, ...hook } = await admin.put(CHANNELS, {
    kind: 'webhook',
    url: server.url,
    follows: 'incidents',
    incident_events: ['closed', 'opened'],
    template: '{\n  "title": "{{ data.subject }}"\n}',
    headers: [{ name: 'Authorization', value: 'private' }],
    escalation: [{ after_minutes: 5, channel_id: twins[1].entity_id }],
  });
  const file = await key.get('/configuration');
  expect(await applyFile(key, file, PRUNE)).toEqual([]);

  await admin.put(CHANNELS, {
    entity_id: hook.entity_id,
    template: '',
    incident_events: ['spreading'],
    escalation: [{ after_minutes: 5, channel_id: twins[0].entity_id }],
  });
  expect(await applyFile(key, file, PRUNE)).toEqual(['change channel Webhook']);
  expect(await admin.get(CHANNELS)).toContainEqual(expect.objectContaining(hook));
});
