import { HOUR, MINUTE } from '../../core/time';
import { aFinding, findingBy } from '../../testing/agent';
import { useServer, type Customer } from '../../testing/harness';

const server = useServer();
const [HASH, NEXT_HASH] = ['a'.repeat(64), 'b'.repeat(64)];
let provider: string, staff: Customer['analyst'];
let id: string, analyst: Customer['analyst'], agent: Customer['agent'];

beforeEach(async () => {
  provider = await server.organization('Provider', 'mssp');
  staff = await server.user({ [provider]: 'analyst' });
  ({ id, analyst, agent } = await server.customer('Customer', provider));
});

const by = (process: object, changes = {}) =>
  aFinding({ process: { attribution: 'certain', parents: [], ...process }, ...changes });
const allow = (entry: object, client = analyst) => client.put('/process-list/allow', entry);
const preview = (entry: object, client = analyst) => client.post('/process-list/preview', entry);
const open = async (client = analyst) =>
  (await client.get('/alerts?scope=managed')).map((group) => group.process_name).sort();
const listed = (client = analyst) => client.get('/process-list/for-customers');

test('a Windows path matches as it is pasted, and a Linux path only in its own case', async () => {
  await agent.report(
    by({ path: 'C:\\Program Files\\Backup\\Sync.exe' }),
    by({ path: '/opt/Sync' }),
    by({ path: '/opt/new\nline' }),
  );
  const closes = async (path: string) =>
    (await preview({ path })).alerts.map((group) => group.process_name);
  for (const path of [
    'C:\\Program Files\\Backup\\Sync.exe',
    ' "c:\\program files\\BACKUP\\sync.EXE" ',
    '\u202aC:/Program Files/Backup/Sync.exe',
    'C:\\\\Program Files\\\\Backup\\\\Sync.exe',
    "'C:\\Program Files\\*'",
    'c:\\program files\\backup\\',
  ]) {
    expect([path, await closes(path)]).toEqual([path, ['Sync.exe']]);
  }
  expect(await closes('/opt/Sync')).toEqual(['Sync']);
  expect(await closes('/opt/new\\u{a}line')).toEqual(['new\nline']);
  expect([await closes('/opt/sync'), await closes('C:\\Program Files\\Back\\*')]).toEqual([[], []]);
});

test('what could never match is refused beside its field', async () => {
  for (const [entry, field] of [
    [{ reason: 'Nothing', hostname: 'files-01' }, 'path'],
    [{ path: 'restic' }, 'path'],
    [{ path: '/opt/*/restic' }, 'path'],
    [{ path: 'C:\\Users\\%USERNAME%\\x.exe' }, 'path'],
    [{ sha256: 'abc' }, 'sha256'],
    [{ path: '/opt/x', script: 'job.py' }, 'script'],
    [{ path: '/opt/x', expires_at: '2020-01-01T00:00:00Z' }, 'expires_at'],
    [{ path: '/opt/x', all_customers: true }, 'all_customers'],
  ] as const) {
    expect(await analyst.refusal('PUT', '/process-list/allow', entry)).toMatchObject({
      status: 400,
      field,
    });
  }
});

test('saving closes exactly what the preview listed, counts what it hides, and ends when it expires', async () => {
  const other = await server.agent(id, 'files-02');
  const backup = (user: string) => by({ path: '/opt/backup', user });
  await agent.report(backup('backup'), findingBy('locker'), { ...backup('backup'), drill: true });
  await other.report(backup('guest'), backup('backup'));
  const entry = {
    path: '/opt/backup',
    user: 'backup',
    reason: 'Nightly',
    expires_at: new Date(server.now.getTime() + HOUR).toISOString(),
  };
  const { entity_ids, alerts } = await preview(entry);
  expect(alerts).toMatchObject([{ hostname: 'files-01', drill: false, entity_id: entity_ids[0] }]);

  await (await server.agent(id, 'late')).report(backup('backup'));
  expect((await allow({ ...entry, closes: entity_ids })).closed_alerts).toEqual(entity_ids);
  expect(await analyst.get('/alerts?dismissed=true')).toMatchObject([
    { id: entity_ids[0], verdict: 'benign', note: 'Allowed: Nightly' },
  ]);

  const count = async () => (await analyst.get('/alerts/grouped/count')).total;
  await agent.report(backup('backup'), backup('backup'));
  expect([await count(), await listed()]).toMatchObject([
    4,
    [{ name: 'backup', hit_count: 2, created_by: 'Test User', expired: false }],
  ]);
  expect((await agent.poll()).policy.allow_list).toMatchObject([
    { path: '/opt/backup', user: 'backup', expires_at: entry.expires_at },
  ]);

  server.advance(HOUR + MINUTE);
  await agent.report(backup('backup'));
  expect([await count(), await listed()]).toMatchObject([5, [{ hit_count: 2, expired: true }]]);
  expect((await agent.poll()).policy.allow_list).toEqual([]);
});

test('a process that an agent has suspended is shown, though it is allowed', async () => {
  await allow({ path: '/opt/backup' });
  await agent.report(findingBy('backup', { response: { action: 'suspended' } }));
  expect(await open()).toEqual(['backup']);
});

test('a child is a further hash, and saving twice makes one entry', async () => {
  const parent = await allow({
    sha256: `SHA256=${HASH.toUpperCase()},IMPHASH=12`,
    hostname: 'FILES-*',
  });
  expect(await allow({ sha256: `${HASH}  restic`, hostname: 'FILES-*' })).toMatchObject({
    entity_id: parent.entity_id,
  });
  await agent.report(by({ name: 'old', sha256: HASH }), by({ name: 'new', sha256: NEXT_HASH }));
  expect(await open()).toEqual(['new']);
  const { children } = await allow({ parentId: parent.entity_id, sha256: NEXT_HASH });
  expect([children, await open()]).toMatchObject([
    [{ parentId: parent.entity_id, sha256: NEXT_HASH }],
    [],
  ]);

  await analyst.delete('/process-list', { entity_id: children[0].entity_id });
  await agent.report(by({ name: 'old', sha256: HASH }), by({ name: 'new', sha256: NEXT_HASH }));
  expect(await open()).toEqual(['new']);
  await analyst.delete('/process-list', { entity_id: parent.entity_id });
  expect(await listed()).toEqual([]);
});

test('an entry is for one variant unless it says both', async () => {
  await allow({ path: '/opt/one' });
  await allow({ path: '/opt/both', variant: 'both' });
  await agent.report(...['one', 'both'].map((name) => findingBy(name, { variant: 'wiper' })));
  expect(await analyst.get('/organization/all')).toMatchObject([{ open_wiper_alerts: 1 }]);
  expect(await analyst.get('/process-list/for-customers?sort_by=hit_count')).toMatchObject([
    { name: 'both', hit_count: 1 },
    { hit_count: 0 },
  ]);
});

test("a provider's entry covers all of its customers and nobody else's, and only it can change it", async () => {
  const [sibling, stranger] = [
    await server.customer('Sibling', provider),
    await server.customer('Stranger'),
  ];
  const everyone = async () => {
    for (const each of [agent, sibling.agent, stranger.agent])
      await each.report(findingBy('backup'));
  };
  await everyone();
  const entry = await allow({ path: '/opt/backup', all_customers: true }, staff);
  await everyone();
  expect([entry.closed_alerts.length, await open(staff), await open(stranger.analyst)]).toEqual([
    2,
    [],
    ['backup'],
  ]);
  expect([await listed(staff), await listed(), await listed(stranger.analyst)]).toMatchObject([
    [{ hit_count: 2 }],
    [{ hit_count: 1, organization_name: 'Provider' }],
    [],
  ]);
  expect(await analyst.refusal('DELETE', '/process-list', entry)).toMatchObject({
    code: 'inherited',
  });
  expect((await sibling.agent.poll()).policy.allow_list).toHaveLength(1);
});

test("a hidden entry works, and the client's users learn only that one changed, and by whom", async () => {
  const secret = { path: '/opt/monitor', hidden: true, reason: 'Our own tool' };
  expect(await analyst.refusal('PUT', '/process-list/allow', secret)).toMatchObject({
    status: 403,
  });
  await agent.report(findingBy('monitor'));
  const { entity_id } = await allow(secret, staff.in(id) as never);
  expect([await open(), await listed()]).toEqual([[], []]);
  expect(await staff.in(id).get('/process-list/hidden')).toMatchObject([{ entity_id }]);
  expect(await analyst.refusal('DELETE', '/process-list', { entity_id })).toMatchObject({
    status: 404,
  });
  expect(await analyst.get('/alerts?dismissed=true')).toMatchObject([{ note: null }]);
  expect(await server.auditTrail(entity_id)).toMatchObject([
    {
      organization_id: id,
      action: 'allow_list.hidden_entry_changed',
      actor_id: staff.id,
      before: null,
      after: null,
    },
  ]);
});

test('a broad entry is warned of, also when only its alerts tell what the hash is', async () => {
  await agent.report(by({ name: 'python3.11', sha256: HASH }));
  for (const [entry, warning] of [
    [{ path: '/bin/bash' }, /a shell/],
    [{ path: 'C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\PowerShell.exe' }, /a shell/],
    [{ sha256: HASH }, /an interpreter/],
    [{ sha256: HASH, command_line: '*' }, /an interpreter/],
    [{ path: '/tmp/*' }, /Ordinary users/],
    [{ path: 'D:\\Users\\kim\\x.exe' }, /Ordinary users/],
    [{ path: '/usr/*' }, /system's shells/],
    [{ sha256: HASH, script: '/tmp/job.py' }, /put a script/],
    [{ sha256: HASH, script: '/dev/fd/63' }, /put a script/],
    [{ sha256: HASH, script: '/dev/stdin' }, /put a script/],
    [{ sha256: HASH, script: '/proc/self/fd/*' }, /put a script/],
    [{ parent_path: '/dev/fd/63' }, /Ordinary users/],
  ] as const) {
    expect((await preview(entry)).warnings).toEqual([expect.stringMatching(warning)]);
  }
  for (const entry of [
    { path: '/opt/backup/*' },
    { sha256: HASH, script: '/opt/job.py' },
    { path: '/tmp/x', sha256: NEXT_HASH },
  ]) {
    expect((await preview(entry)).warnings).toEqual([]);
  }
});

describe('an entry with a reason and an expiry', () => {
  const path = '/opt/backup';
  const inHours = (hours: number) => new Date(server.now.getTime() + hours * HOUR).toISOString();
  let entry: { entity_id: string; revision: number; expires_at: string };
  let kept: object;

  beforeEach(async () => {
    kept = { name: 'Nightly job', reason: 'Ticket 12', expires_at: inHours(1) };
    entry = await allow({ path, ...kept });
  });

  test('keeps them when its program is allowed again, as the preview says', async () => {
    expect((await preview({ path })).existing).toMatchObject(kept);
    await allow({ path });
    await allow({ path, name: '', reason: '', expires_at: null });
    expect(await listed()).toMatchObject([kept]);
  });

  test('stays expired through an edit, and is renewed only with a new expiry', async () => {
    server.advance(HOUR + MINUTE);
    expect(await allow({ ...entry, reason: 'Ticket 13' })).toMatchObject({
      expired: true,
      reason: 'Ticket 13',
    });
    expect(await analyst.refusal('PUT', '/process-list/allow', { path })).toMatchObject({
      field: 'expires_at',
    });
    expect(await allow({ path, expires_at: inHours(1) })).toMatchObject({
      entity_id: entry.entity_id,
      expired: false,
      reason: 'Ticket 13',
    });
  });

  test('refuses an edit made from an older revision, and takes one that names none', async () => {
    await allow({ ...entry, reason: 'Theirs' });
    expect(
      await analyst.refusal('PUT', '/process-list/allow', { ...entry, name: 'Mine' }),
    ).toMatchObject({
      status: 409,
      code: 'edited_meanwhile',
    });
    expect(await analyst.get(`/process-list?entity_id=${entry.entity_id}`)).toMatchObject([
      { name: 'Nightly job', reason: 'Theirs' },
    ]);
    expect(await allow({ ...entry, revision: undefined, name: 'Mine' })).toMatchObject({
      name: 'Mine',
    });
  });
});

test("a provider lists and searches all of its customers' entries, and nobody else's", async () => {
  const [sibling, stranger] = [
    await server.customer('School', provider),
    await server.customer('School'),
  ];
  await analyst.put('/agents', { entity_id: agent.id, name: 'Reception' });
  await allow({ path: '/opt/on-host', hostname: 'FILES-01' });
  const { entity_id } = await allow({ name: 'hashed', sha256: HASH }, sibling.analyst);
  await allow({ parentId: entity_id, sha256: NEXT_HASH, reason: 'Version 2' }, sibling.analyst);
  await allow({ path: '/opt/everywhere', all_customers: true }, staff);
  await allow({ path: '/opt/hidden', hidden: true }, staff.in(id) as never);
  await allow({ path: '/opt/foreign' }, stranger.analyst);

  async function found(client: typeof staff, query: string, list = 'for-customers') {
    const entries = await client.get(`/process-list/${list}?sort_by=name&sort_desc=false&${query}`);
    expect(await client.get(`/process-list/${list}/count?${query}`)).toEqual({
      total: entries.length,
    });
    return entries.map((each) => [each.name, each.organization_name, each.agent_name]);
  }
  const [everywhere, hashed, onHost] = [
    ['everywhere', 'Provider', null],
    ['hashed', 'School', null],
    ['on-host', 'Customer', 'Reception'],
  ];
  expect(await found(staff, '')).toEqual([everywhere]);
  expect(await found(staff, 'scope=managed')).toEqual([everywhere, hashed, onHost]);
  expect(await found(staff, 'scope=managed', 'hidden')).toEqual([['hidden', 'Customer', null]]);
  expect(await found(analyst, 'scope=managed')).toEqual([everywhere, onHost]);
  expect(await found(analyst, 'search=provider')).toEqual([everywhere]);
  expect(await found(staff, 'scope=managed&search=recep')).toEqual([onHost]);
  for (const search of ['school', 'bbbb', 'version'])
    expect(await found(staff, `scope=managed&search=${search}`)).toEqual([hashed]);
});

test("a host's given name, which could never match, is refused with the one that does", async () => {
  await analyst.put('/agents', { entity_id: agent.id, name: 'Reception' });
  expect(
    await analyst.refusal('PUT', '/process-list/allow', { path: '/opt/x', hostname: 'reception' }),
  ).toMatchObject({
    field: 'hostname',
    message: expect.stringContaining('For Reception, enter files-01'),
  });
});
