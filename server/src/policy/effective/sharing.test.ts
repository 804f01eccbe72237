import { randomUUID } from 'node:crypto';
import { evaluate } from '@redoubt/detection/policies';
import { SCRIPT_POLICIES } from '@redoubt/shared-contracts/agent-protocol';
import { asSysmon, started } from '../../intake/shipped-logs/testing/logs';
import type { Client } from '../../testing/client';
import { eventually } from '../../testing/eventually';
import { useServer, type Customer } from '../../testing/harness';
import { subscribe } from '../../testing/subscriber';
import { organizationPoliciesOf } from './organization-policy';

type Agent = Customer['agent'];

const server = useServer();
let providerId: string, id: string, hostgroup_id: string;
let provider: Client, customer: Client;
let web: Agent, db: Agent;

beforeEach(async () => {
  providerId = await server.organization('Provider', 'mssp');
  id = await server.organization('Clinic', 'client', providerId);
  [provider, customer] = [server.owner.in(providerId), await server.user({ [id]: 'admin' })];
  [web, db] = [await server.agent(id, 'web-01'), await server.agent(id, 'db-01')];
  hostgroup_id = (
    await provider.post('/hostgroup', { name: 'Web', hostnames: ['web-*'], shared: true })
  ).entity_id;
});

const NO_TEMP = { name: 'No temp', action: 'block', script_pattern: '/tmp/*' };
const share = (rule: object = {}) =>
  provider.post('/script_policy', { ...NO_TEMP, shared: true, ...rule });
const policyOf = async (agent: Agent) => (await agent.poll()).policy;
const rulesOf = async (agent: Agent) =>
  (await policyOf(agent)).script_rules.map(({ name }) => name);
const setting = async (caller: Client, key: string, query = '') =>
  (await caller.get(`/settings?${query}`)).settings.find((each) => each.key === key);
const move = (managed_by: string | null) =>
  server.owner.put('/organization', { entity_id: id, managed_by });
const refused = (status: number, message: string) => ({
  status,
  message: expect.stringContaining(message),
});

test("a shared rule reaches a customer's agents at once, after the customer's own, and no stranger's", async () => {
  const [own, stranger] = [
    await server.agent(providerId, 'web-02'),
    await server.agent(await server.organization('Stranger'), 'web-03'),
  ];
  const { version } = await policyOf(web);
  const rule = await provider.post('/script_policy', { ...NO_TEMP, hostgroup_id });
  expect([rule.shared, (await policyOf(web)).version]).toEqual([false, version]);

  const screen = await subscribe(customer);
  const held = web.poll({ policy_version: version, max_wait_ms: 25_000 });
  await provider.put('/script_policy', { entity_id: rule.entity_id, shared: true });
  const run = { name: 'bash', path: '/bin/bash', command_line: 'bash /tmp/job.sh' };
  expect(evaluate((await held).policy, run).rule).toMatchObject({
    name: 'No temp',
    action: 'block',
  });
  await screen.getsHint({ kind: 'policy', organization_id: id });
  expect([await rulesOf(own), await rulesOf(db), await rulesOf(stranger)]).toEqual([
    ['No temp'],
    [],
    [],
  ]);

  await web.poll({ capabilities: [SCRIPT_POLICIES] });
  const ask = () =>
    customer.post('/script_policy/test', { agent_id: web.id, command_line: run.command_line });
  expect(await ask()).toMatchObject({
    hostgroups: [{ name: 'Web' }],
    rule: { name: 'No temp', shared: true },
  });
  await customer.post('/script_policy', { name: 'Ours', action: 'allow', priority: 9 });
  expect(await rulesOf(web)).toEqual(['Ours', 'No temp']);
  expect(await ask()).toMatchObject({ rule: { name: 'Ours' }, outcome: 'allow' });

  await provider.put('/script_policy', { entity_id: rule.entity_id, shared: false });
  expect(await rulesOf(web)).toEqual(['Ours']);
  const trail = (await server.auditTrail(rule.entity_id)).filter(
    ({ organization_id }) => organization_id === id,
  );
  expect(trail.map(({ action }) => action)).toEqual([
    'script_policy.added',
    'script_policy.removed',
  ]);
});

test("a customer's shipped logs are checked against a shared rule, whose interpreter cannot be deleted", async () => {
  const { entity_id } = await server.owner.post('/exec_script', {
    name: 'Tcl',
    data: '{"executable_name": ["tclsh"]}',
  });
  await share({ script_pattern: '*.tcl', exec_script_id: entity_id });
  const event = started('tclsh.exe C:\\Jobs\\a.tcl', { image: 'C:\\Tcl\\tclsh.exe' });
  await (await server.key(id, 'ingest')).post('/ingest/sysmon', [asSysmon(event)]);
  await eventually(async () =>
    expect(await customer.get('/alerts')).toMatchObject([
      { summary: expect.stringContaining('against the rule "No temp"') },
    ]),
  );
  expect(await server.owner.refusal('DELETE', '/exec_script', { entity_id })).toMatchObject(
    refused(409, '"No temp" of Provider'),
  );
});

test('a customer sees what is shared, in order, and can change none of it', async () => {
  const secret = await provider.post('/hostgroup', { name: 'Secret', tags: ['lab'] });
  await provider.post('/script_policy', { name: 'Secret', action: 'allow' });
  const [second, first] = [
    await share({ hostgroup_id }),
    await share({ name: 'First', script_pattern: '/srv/*', priority: 1 }),
  ];
  await customer.post('/script_policy', { ...NO_TEMP, action: 'allow' });
  expect(await customer.get('/script_policy')).toMatchObject([
    { priority: 1, shared: false },
    { priority: 2, shared: true, entity_id: first.entity_id, hidden_by: null },
    {
      priority: 3,
      organization_id: providerId,
      hostgroup_name: 'Web',
      hidden_by: { name: 'No temp' },
    },
  ]);
  expect(await customer.get('/script_policy/count')).toEqual({ total: 3 });
  expect(await customer.get('/hostgroup')).toMatchObject([{ name: 'Web', members: 1 }]);
  expect(await customer.get('/hostgroup/count')).toEqual({ total: 1 });

  for (const [method, path, body] of [
    ['PUT', '/script_policy', { entity_id: second.entity_id, enabled: false }],
    ['DELETE', '/script_policy', { entity_id: second.entity_id }],
    ['PUT', '/hostgroup', { entity_id: hostgroup_id, name: 'Mine' }],
    ['DELETE', '/hostgroup', { entity_id: hostgroup_id }],
    ['PUT', '/settings', { hostgroup_id, settings: { decoys: true } }],
  ] as const)
    expect(await customer.refusal(method, path, body)).toMatchObject({
      status: 403,
      code: 'inherited',
    });
  const rule = { name: 'New', action: 'alert' };
  const refusal = (caller: Client, body: object) =>
    caller.refusal('POST', '/script_policy', { ...rule, ...body });
  expect(await refusal(customer, { shared: true })).toMatchObject(
    refused(400, 'Clinic is not a provider'),
  );
  expect(await refusal(customer, { hostgroup_id: secret.entity_id })).toMatchObject(
    refused(400, 'was not found'),
  );
  expect(await refusal(provider, { hostgroup_id: secret.entity_id, shared: true })).toMatchObject(
    refused(400, 'Share "Secret" first'),
  );
  expect(
    await provider.refusal('PUT', '/hostgroup', { entity_id: hostgroup_id, kind: 'list' }),
  ).toMatchObject(refused(400, 'Only a group by rule'));
});

test("a shared group's settings override the provider's defaults, and yield to the customer's and to a lock", async () => {
  const inForce = async () => [(await policyOf(web)).sensitivity, (await policyOf(db)).sensitivity];
  await provider.put('/settings', { layer: 'provider', settings: { sensitivity: 'low' } });
  await provider.put('/settings', { hostgroup_id, settings: { sensitivity: 'high' } });
  expect(await inForce()).toEqual(['high', 'low']);
  expect(await setting(customer, 'sensitivity', `agent_id=${web.id}`)).toMatchObject({
    source: 'hostgroup',
    source_name: 'Web',
  });
  expect(await setting(customer, 'sensitivity')).toMatchObject({
    value: 'low',
    overrides: [{ name: 'Web', organization_id: id }],
  });

  await provider.put('/settings', { layer: 'provider', locks: { sensitivity: true } });
  expect(await inForce()).toEqual(['low', 'low']);
  await provider.put('/settings', { layer: 'provider', locks: { sensitivity: false } });
  await customer.put('/settings', { settings: { sensitivity: 'normal' } });
  expect(await inForce()).toEqual(['normal', 'normal']);
  expect((await setting(customer, 'sensitivity')).overrides).toEqual([]);
  for (const caller of [provider, customer])
    expect(await setting(caller, 'sensitivity', `hostgroup_id=${hostgroup_id}`)).toMatchObject({
      value: 'high',
      overrides: [{ name: 'Clinic', value: 'normal' }],
    });
});

test("previews count the customers' hosts and runs", async () => {
  const leaving = [{ variant: 'ransomware', hosts: [{ name: 'web-01' }] }];
  const settings = { hostgroup_id, settings: { alert_only_mode: false } };
  expect(await provider.post('/settings/preview', { settings })).toMatchObject(leaving);
  await provider.put('/hostgroup', { entity_id: hostgroup_id, shared: false });
  expect(await provider.post('/settings/preview', { settings })).toEqual([]);
  await provider.put('/settings', settings);
  const hostgroup = { entity_id: hostgroup_id, shared: true };
  expect(await provider.post('/settings/preview', { hostgroup })).toMatchObject(leaving);
  expect(await provider.put('/hostgroup', hostgroup)).toMatchObject({ members: 1 });
  expect(await customer.get('/agents?mode=alert_only')).toMatchObject([{ hostname: 'db-01' }]);
  expect(
    await provider.post('/hostgroup/preview', { hostnames: ['db-*'], shared: true }),
  ).toMatchObject({ members: [{ hostname: 'db-01', organization_name: 'Clinic' }] });

  const runs = ['/tmp/a.sh', '/tmp/ours.sh'].map((script) => ({
    interpreter_id: 'bash',
    name: 'bash',
    script,
    count: 2,
  }));
  await web.poll({ script_activity: { number: 1, runs } });
  await customer.post('/script_policy', {
    name: 'Ours',
    action: 'allow',
    script_pattern: 'ours.sh',
  });
  await provider.post('/script_policy', { name: 'Not shared', action: 'allow' });
  expect(await provider.post('/script_policy/preview', NO_TEMP)).toMatchObject({ runs: 0 });
  expect(await provider.post('/script_policy/preview', { ...NO_TEMP, shared: true })).toMatchObject(
    {
      runs: 2,
      decided_earlier: 2,
      hidden_by: null,
      examples: [{ script: '/tmp/a.sh', organization_name: 'Clinic' }],
    },
  );
});

describe("a customer's rule that names a shared group", () => {
  const endings = () => [
    provider.refusal('PUT', '/hostgroup', { entity_id: hostgroup_id, shared: false }),
    provider.refusal('DELETE', '/hostgroup', { entity_id: hostgroup_id }),
  ];
  const addRule = () => customer.refusal('POST', '/script_policy', { ...NO_TEMP, hostgroup_id });

  test('keeps it from being deleted or unshared', async () => {
    await addRule();
    expect([await rulesOf(web), await rulesOf(db)]).toEqual([['No temp'], []]);
    for (const answer of await Promise.all(endings()))
      expect(answer).toMatchObject(refused(409, '"Web" is used by the rule "No temp" of Clinic'));
  });

  test('is either saved or refused when the group is unshared at the same moment', async () => {
    const unshare = provider.refusal('PUT', '/hostgroup', {
      entity_id: hostgroup_id,
      shared: false,
    });
    const statuses = (await Promise.all([addRule(), unshare])).map(({ status }) => status);
    expect([
      [200, 409],
      [400, 200],
    ]).toContainEqual(statuses);
  });

  test('goes on with a copy of the group when the customer leaves, while all else that was shared ends', async () => {
    await addRule();
    await share({ name: 'Theirs' });
    await provider.put('/settings', { hostgroup_id, settings: { decoys: true } });
    await customer.post('/hostgroup', { name: 'web', tags: ['other'] });
    await move(null);
    expect([await rulesOf(web), await rulesOf(db)]).toEqual([['No temp'], []]);
    expect((await policyOf(web)).decoys).toBe(false);
    expect(await customer.get('/script_policy')).toMatchObject([{ hostgroup_name: 'Web (2)' }]);
    await provider.delete('/hostgroup', { entity_id: hostgroup_id });
  });

  test('goes on with a copy when the group was deleted while the customer was', async () => {
    await addRule();
    await provider.delete(`/organization/${id}`);
    await provider.delete('/hostgroup', { entity_id: hostgroup_id });
    await provider.post(`/organization/${id}/restore`);
    expect([await rulesOf(web), await rulesOf(db)]).toEqual([['No temp'], []]);
  });
});

test('a customer that is new or joins takes the rules, and no shared group takes it out of alert-only mode', async () => {
  await move(null);
  await share();
  await provider.put('/settings', { hostgroup_id, settings: { alert_only_mode: false } });
  expect(
    await server.owner
      .in(id)
      .post('/settings/preview', { organization: { managed_by: providerId } }),
  ).toEqual([]);
  await move(providerId);
  const added = await server.agent(
    await server.organization('New', 'client', providerId),
    'web-09',
  );
  for (const agent of [web, added])
    expect(await policyOf(agent)).toMatchObject({
      alert_only_mode: true,
      script_rules: [{ name: 'No temp' }],
    });
});

test('500 customers hear of a change, and hold what is shared only once', async () => {
  const ids = Array.from({ length: 500 }, () => randomUUID());
  const rows = ids.map((each) => ({
    id: each,
    name: each,
    organization_type: 'client' as const,
    managed_by: providerId,
    created_at: server.now,
  }));
  await server.database.unscoped.insertInto('organizations').values(rows).execute();
  const { entity_id } = await share({ hostgroup_id });
  expect(await server.auditTrail(entity_id)).toHaveLength(502);
  const policies = await server.database.scoped(ids, (tx) =>
    organizationPoliciesOf(tx, ids, server.now),
  );
  const inherited = new Set([...policies.values()].map((policy) => policy.inherited));
  expect([policies.size, [...inherited]]).toMatchObject([500, [{ rules: [{ name: 'No temp' }] }]]);
});
