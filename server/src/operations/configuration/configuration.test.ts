import { sql } from 'kysely';
import { ApiError } from '../../core/http/api-error';
import { channelContext } from '../../core/secrets/contexts';
import { findingBy } from '../../testing/agent';
import {
  aCustomer,
  applyFile,
  applyPlan,
  configuredRows,
  planOf,
} from '../../testing/configuration';
import { useServer } from '../../testing/harness';
import { subscribe } from '../../testing/subscriber';
import { CHANNELS } from '../../testing/triage';

const server = useServer();
const PRUNE = { prune: true };
const namesOf = (rows) => rows.map(({ name }) => name);

async function aProvider() {
  const id = await server.organization('Provider', 'mssp');
  const clinic = await server.organization('Clinic', 'client', id);
  return { id, clinic, key: await server.key(id, 'manage'), admin: server.owner.in(clinic) };
}
const inClinic = (sections: object, rest = {}) => ({
  customers: [{ name: 'Clinic', ...sections }],
  ...rest,
});
const problemsOf = async (...request: Parameters<typeof planOf>) =>
  (await planOf(...request)).problems.map(({ path, message }) => `${path.join('.')}: ${message}`);

test('names that are wrong are all found at once', async () => {
  const { key } = await aProvider();
  const file = {
    customers: [
      {
        name: 'Clinic',
        host_groups: [
          { name: 'Web', tags: ['web'] },
          { name: 'List', hosts: ['nobody'] },
        ],
        rules: [{ name: 'Rule', action: 'block', host_group: 'Wbe' }],
        allow_list: [{ path: 'restic' }, { path: '/opt/a/' }, { path: '/opt/a/*' }],
        channels: [{ name: 'Chat', kind: 'slack', url: { env: 'HOOK' } }],
      },
      { name: 'CLINIC\u00a0' },
    ],
  };
  expect(await problemsOf(key, file)).toEqual([
    'customers.1: An earlier customer in this list has the same name.',
    expect.stringMatching(/^customers.0.host_groups.1.hosts.0: No enrolled host/),
    'customers.0.rules.0.host_group: No host group is named "Wbe". Did you mean "Web"?',
    expect.stringMatching(/^customers.0.allow_list.0.path: Give the whole path/),
    'customers.0.allow_list.2: An earlier entry in this list has the same set of conditions.',
    'customers.0.channels.0.url: The environment variable HOOK is not set, or is empty.',
  ]);
  expect(await problemsOf(key, { organization: { name: 'Another' } })).toEqual([
    expect.stringContaining('belongs to Provider'),
  ]);
});

test('what only the services refuse is found too, and a plan leaves no row, mail or hint', async () => {
  const { id, key, clinic } = await aProvider();
  await server.user({ [id]: 'admin' });
  const listener = await subscribe(server.owner.in(id));
  const before = await configuredRows(server);
  const file = {
    organization: { people: [] },
    customer_defaults: { locked: ['sensitivity'] },
    // Enough for the last to be tried in another transaction than the lock.
    customers: [1, 2, 3, 4].map((number) => ({
      ...aCustomer(number),
      ...(number < 4 && { settings: {} }),
    })),
  };
  expect(await problemsOf(key, file, PRUNE)).toEqual([
    'customers.3.settings: The provider has locked sensitivity',
    expect.stringMatching(/^organization.people: .* is the last admin of Provider/),
  ]);
  expect(await configuredRows(server)).toEqual(before);
  expect(
    (await sql`select from pgboss.job where name = 'mail'`.execute(server.database.unscoped)).rows,
  ).toEqual([]);

  await applyFile(key, inClinic({ allow_list: [{ path: '/opt/a' }] }));
  await listener.getsHint({ kind: 'allow_list', organization_id: clinic });
  expect(listener.hints.filter((hint) => ![id, clinic].includes(hint.organization_id))).toEqual([]);
});

test('a failure at the last change undoes all before it', async () => {
  const { key } = await aProvider();
  const file = { customers: [aCustomer(11), { name: 'Last' }] };
  const { plan_id } = await planOf(key, file);
  const before = await configuredRows(server);
  const { hooks } = server.running.services;
  const { organizationCreated } = hooks;
  let made = 0;
  hooks.organizationCreated = (tx, id) =>
    ++made === 2 ? Promise.reject(new ApiError(409, 'No')) : organizationCreated(tx, id);
  const answer = await applyPlan(key, file, plan_id).finally(
    () => (hooks.organizationCreated = organizationCreated),
  );
  expect(answer.status).toBe(409);
  expect(await configuredRows(server)).toEqual(before);
});

test('an outdated plan is refused, and a change elsewhere outdates nothing', async () => {
  const { key, admin } = await aProvider();
  const file = inClinic({ settings: { sensitivity: 'high' } });
  const outdated = await planOf(key, file);
  await admin.put('/settings', { settings: { sensitivity: 'low' } });
  expect((await applyPlan(key, file, outdated.plan_id)).body).toMatchObject({
    code: 'plan_outdated',
  });

  const { plan_id, changes } = await planOf(key, file);
  expect(changes[0].fields).toEqual([{ field: 'sensitivity', before: 'low', after: 'high' }]);
  await admin.put('/settings', { settings: { decoys: true } });
  expect((await applyPlan(key, file, plan_id)).status).toBe(200);
});

test('a tried edit of a group is not what its next edit reads', async () => {
  const { key, admin } = await aProvider();
  const { entity_id } = await admin.post('/hostgroup', { name: 'Web', tags: ['first'] });
  await planOf(
    key,
    inClinic({ host_groups: [{ name: 'Web', tags: ['tried'], settings: { decoys: true } }] }),
  );
  await admin.put('/hostgroup', { entity_id, tags: ['saved'] });
  expect(await admin.get('/hostgroup')).toMatchObject([{ tags: ['saved'] }]);
});

test('only pruning removes, only from the sections that are there, and never an alert-only mode', async () => {
  const { key, admin } = await aProvider();
  const full = { ...aCustomer(21), name: 'Clinic' };
  await applyFile(key, inClinic({ ...full, settings: { decoys: true, alert_only_mode: true } }));
  const file = inClinic({ people: [], settings: {}, host_groups: [], rules: [], channels: [] });
  expect(await applyFile(key, file)).toEqual([]);
  expect((await planOf(key, file)).kept).toHaveLength(7);

  expect(await applyFile(key, file, PRUNE)).toEqual([
    'change settings',
    'remove rule Deploy',
    'remove rule Others',
    'remove channel Desk',
    'remove host_group Web',
    'remove person admin@customer-21.example',
    'remove person viewer@customer-21.example',
  ]);
  expect(await admin.get('/process-list')).toHaveLength(2);
  expect((await key.get('/configuration')).customers[0].settings).toEqual({
    alert_only_mode: true,
  });
});

test('a customer goes only when that is asked for by name, and never with hosts', async () => {
  const { id, key, clinic } = await aProvider();
  await server.agent(await server.organization('Busy', 'client', id));
  expect(await applyFile(key, { customers: [] }, PRUNE)).toEqual([]);
  expect(await problemsOf(key, { customers: [] }, { prune_customers: true })).toEqual([
    expect.stringContaining('Busy is not in the file, but has 1 host'),
  ]);
  expect(
    await applyFile(key, { customers: [{ name: 'Busy' }] }, { prune_customers: true }),
  ).toEqual(['remove customer Clinic']);
  expect((await planOf(key, inClinic({}))).changes[0].notes).toEqual([
    expect.stringContaining('A deleted customer'),
  ]);
  await server.owner.post(`/organization/${clinic}/restore`);
  expect(await applyFile(key, { customers: [{ id: clinic, name: 'Hospital' }] })).toEqual([
    'change customer Hospital',
  ]);
});

test('a new customer stays in alert-only mode whatever it inherits, unless the file names the mode', async () => {
  const { key } = await aProvider();
  const customers = [
    { name: 'A', settings: {} },
    { name: 'B', settings: { alert_only_mode: null } },
  ];
  await applyFile(
    key,
    { customer_defaults: { settings: { alert_only_mode: false } }, customers },
    PRUNE,
  );
  const [a, b] = await key.get('/organization/all');
  expect([a, b].map((each) => each.global_agent_settings.alert_only_mode)).toEqual([true, false]);
});

test("rules take the file's order, and an edit changes only what differs", async () => {
  const { key, admin } = await aProvider();
  const rules = (...names: string[]) =>
    inClinic({ rules: names.map((name) => ({ name, action: 'alert' })) });
  await applyFile(key, rules('A', 'B', 'C'));
  expect(await applyFile(key, rules('New', 'B', 'A'))).toEqual(['add rule New', 'change rule A']);
  expect(namesOf(await admin.get('/script_policy'))).toEqual(['New', 'B', 'A', 'C']);
});

test("a shared group is unshared in the run in which a customer's rule lets go of it", async () => {
  const { key, admin } = await aProvider();
  const file = (shared: boolean, rule: object) =>
    inClinic(
      { rules: [{ name: 'Rule', action: 'block', ...rule }] },
      { organization: { host_groups: [{ name: 'Web', tags: ['web'], shared }] } },
    );
  await applyFile(key, file(true, { provider_host_group: 'Web' }));
  expect(await admin.get('/script_policy')).toMatchObject([{ hostgroup_name: 'Web' }]);
  expect(await applyFile(key, file(false, {}))).toEqual([
    'change rule Rule',
    'change host_group Web',
  ]);
});

test('staff are limited to customers by name, keep a limit that the file omits, and lose it as admins', async () => {
  const { id, key } = await aProvider();
  const { email, id: userId } = await server.user({ [id]: 'viewer' });
  const file = (person: object) => ({
    organization: { people: [{ email, ...person }] },
    customers: [{ name: 'New' }],
  });
  await applyFile(key, file({ role: 'viewer', customers: ['new'] }));
  await applyFile(key, file({ role: 'analyst' }));
  expect(namesOf(await (await server.signIn(email)).get('/user/organizations'))).toEqual([
    'New',
    'Provider',
  ]);
  await applyFile(key, file({ role: 'admin' }));
  expect(await key.get(`/organization/${id}/user`)).toMatchObject([
    { entity_id: userId, role: 'admin', customers: null },
  ]);
});

test('an entry closes the alerts that it covers, and gains and loses further hashes', async () => {
  const { key, clinic, admin } = await aProvider();
  await (await server.agent(clinic)).report(findingBy('backup'));
  const [first, second, third] = [...'abc'].map((letter) => letter.repeat(64));
  const file = (...further_hashes: string[]) =>
    inClinic({ allow_list: [{ path: '/opt/backup' }, { sha256: first, further_hashes }] });
  await planOf(key, file());
  expect(await admin.get('/alerts/grouped/paginated?dismissed=false')).toHaveLength(1);
  await applyFile(key, file(second));
  expect(await admin.get('/alerts/grouped/paginated?dismissed=false')).toEqual([]);
  await applyFile(key, file(third), PRUNE);
  expect((await admin.get('/process-list')).flatMap(({ children }) => children)).toMatchObject([
    { sha256: third },
  ]);
});

test('secrets are stored as given, change when their variables do, and show nowhere', async () => {
  const { key, clinic } = await aProvider();
  const file = inClinic({
    channels: [
      { name: 'Hook', kind: 'webhook', url: { env: 'URL' }, signing_secret: { env: 'KEY' } },
    ],
  });
  for (const word of ['private1', 'private2']) {
    const secrets = { URL: `${server.url}/${word}`, KEY: `whsec_${word.repeat(4)}` };
    expect(JSON.stringify(await planOf(key, file, { secrets }))).not.toContain('private');
    expect(await applyFile(key, file, { secrets })).toHaveLength(1);
    const channel = await server.database.unscoped
      .selectFrom('notification_channels')
      .selectAll()
      .where('organization_id', '=', clinic)
      .executeTakeFirstOrThrow();
    const open = (sealed: string) =>
      server.running.services.vault.open(sealed, channelContext(channel.id));
    expect({ URL: open(channel.url_sealed), KEY: open(channel.secret_sealed) }).toEqual(secrets);
    expect(JSON.stringify(await server.auditTrail(channel.id))).not.toContain('private');
  }
});

test('an export of what the console made changes nothing, also where names repeat', async () => {
  const { id, key, clinic, admin } = await aProvider();
  const twin = await server.organization('Clinic', 'client', id);
  const hosts = await Promise.all(['pc', 'pc', 'server'].map((name) => server.agent(clinic, name)));
  await admin.post('/hostgroup', { name: 'Listed', agent_ids: hosts.map((host) => host.id) });
  for (const address of ['a@example.com', 'b@example.com'])
    await admin.put(CHANNELS, { kind: 'mail', addresses: [address] });
  await admin.put('/process-list/allow', {
    path: '/opt/hidden',
    hidden: true,
    expires_at: '2099-01-01T10:00:00+02:00',
  });
  for (const name of ['Turned off', 'Turned  off'])
    await admin.post('/script_policy', { name, action: 'block', enabled: false });
  await admin.post(`/organization/${id}/user`, { email: 'limited@example.com', customers: [twin] });

  const file = await key.get('/configuration');
  expect(await planOf(key, file, { ...PRUNE, prune_customers: true })).toMatchObject({
    problems: [],
    changes: [],
    kept: [],
  });
  expect(await problemsOf(key, inClinic({}))).toEqual([
    expect.stringContaining('More than one customer has this name'),
  ]);

  // The client's own key neither sees nor prunes the hidden entry.
  const own = await server.key(clinic, 'manage');
  const exported = await own.get('/configuration');
  expect(exported.organization.allow_list).toEqual([]);
  expect(await applyFile(own, exported, PRUNE)).toEqual([]);
  expect(await problemsOf(own, { customers: [] })).toEqual([
    expect.stringContaining('not a provider'),
  ]);
});

test('too many invitations are a mistake before any is sent', async () => {
  const { key } = await aProvider();
  const people = [{ email: 'everywhere@example.com', role: 'viewer' }];
  const customers = Array.from({ length: 21 }, (_, index) => ({
    name: `Customer ${index}`,
    people,
  }));
  expect(await problemsOf(key, { customers })).toEqual([
    expect.stringMatching(/^customers.20.people.0: .* 20 to one person/),
  ]);
});

test('a large plan stops at a customer that someone has changed, and the next run does the rest', async () => {
  const { id, key, admin } = await aProvider();
  const rules = Array.from({ length: 40 }, (_, index) => ({
    name: `Rule ${index}`,
    action: 'alert',
  }));
  const customers = [
    ...Array.from({ length: 3 }, (_, index) => ({ name: `Customer ${index}`, rules })),
    { name: 'Clinic', settings: { decoys: true } },
  ];
  const { plan_id, transactions } = await planOf(key, { customers });
  const apply = () => applyPlan(key, { customers }, plan_id);
  if (server.running.services.config.storage.engine === 'postgres') {
    expect([transactions, (await apply()).status]).toEqual([1, 200]);
    return;
  }
  // The run waits after its first part, so that the change comes before the last at any speed.
  const { scoped, unscoped } = server.database;
  const firstCustomer = unscoped
    .selectFrom('organizations')
    .select('id')
    .where('managed_by', '=', id)
    .where('name', '=', 'Customer 0');
  const spy = jest.spyOn(server.database, 'scoped').mockImplementation(async (ids, work) => {
    const result = await scoped(ids, work);
    if (ids[0] === id && (await firstCustomer.executeTakeFirst())) {
      spy.mockRestore();
      await admin.put('/settings', { settings: { decoys: false } });
    }
    return result;
  });
  expect((await apply()).body).toMatchObject({
    code: 'partly_applied',
    message: expect.stringMatching(/The first \d+ of 124 changes were applied/),
  });
  expect(await applyFile(key, { customers })).toContain('change settings');
}, 900_000);
