import { aFinding } from '../../testing/agent';
import { useServer, type Customer } from '../../testing/harness';

const server = useServer();
const HASH = 'c'.repeat(64);
const VSSADMIN = 'C:\\Windows\\System32\\vssadmin.exe';
const CMD = { path: 'C:\\Windows\\System32\\cmd.exe', signer: 'Microsoft Windows' };
const EXPLORER = { path: 'C:\\Windows\\explorer.exe', sha256: 'e'.repeat(64) };
const BACKUP = { path: 'C:\\Program Files\\Vault\\job.exe', sha256: HASH, signer: 'Vault Ltd' };
let id: string, analyst: Customer['analyst'], agent: Customer['agent'];

beforeEach(async () => {
  ({ id, analyst, agent } = await server.customer('Customer'));
});

const by = (path: string, parents: object[], more = {}) =>
  aFinding({ process: { attribution: 'certain', path, parents, ...more } } as object);
const allow = (entry: object) => analyst.put('/process-list/allow', entry);
const preview = (entry: object) => analyst.post('/process-list/preview', entry);
const openOn = async () => (await analyst.get('/alerts')).map(({ hostname }) => hostname).sort();

test.each([
  [{ parent_path: '"c:\\program files\\vault\\JOB.exe"' }, 'job.exe'],
  [{ parent_sha256: HASH.toUpperCase() }, 'Hash cccccccccccc'],
  [{ parent_signer: 'vault ltd' }, 'vault ltd'],
])('%j is an entry, which closes and hides only what that parent starts', async (entry, name) => {
  const [mixed, other] = [await server.agent(id, 'mixed'), await server.agent(id, 'other')];
  const [ours, theirs] = [by(VSSADMIN, [CMD, BACKUP]), by(VSSADMIN, [CMD, EXPLORER])];
  await agent.report(ours);
  await mixed.report(theirs, ours);
  await other.report(theirs);

  const { entity_ids, warnings } = await preview(entry);
  expect([entity_ids.length, warnings]).toEqual([1, []]);
  const saved = await allow(entry);
  expect(saved.closed_alerts).toEqual(entity_ids);
  expect(saved.name.toLowerCase()).toBe(`anything started by ${name.toLowerCase()}`);
  await agent.report(ours);
  expect(await openOn()).toEqual(['mixed', 'other']);
  expect((await allow(entry)).entity_id).toBe(saved.entity_id);
  expect(await analyst.get('/process-list')).toMatchObject([{ hit_count: 1 }]);
});

test('backup software may delete its shadow copies in shipped logs, and no other parent may', async () => {
  const { token } = await server.key(id, 'ingest');
  let record = 0;
  const started = (
    host: string,
    pid: number,
    Image: string,
    parent: [number, string],
    more = {},
  ) => ({
    winlog: {
      event_id: 1,
      computer_name: host,
      record_id: ++record,
      event_data: {
        UtcTime: new Date().toISOString().replace('T', ' ').slice(0, -1),
        ProcessGuid: `{a-${pid}}`,
        ProcessId: pid,
        Image,
        CommandLine: `"${Image}"`,
        ParentProcessGuid: `{a-${parent[0]}}`,
        ParentProcessId: parent[0],
        ParentImage: parent[1],
        ...more,
      },
    },
  });
  async function deleteShadows(host: string, program: string, hash: string) {
    const events = [
      started(host, 10, program, [5, EXPLORER.path], { Hashes: `SHA256=${hash}` }),
      started(host, 11, CMD.path, [10, program]),
      started(host, 12, VSSADMIN, [11, CMD.path], {
        CommandLine: 'vssadmin delete shadows /all /quiet',
      }),
    ];
    const { status } = await fetch(`${server.url}/api/ingest/sysmon`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: events.map((event) => JSON.stringify(event)).join('\n'),
    });
    expect(status).toBe(200);
  }
  const alerts = async () => [
    ...(await analyst.get('/alerts')),
    ...(await analyst.get('/wiper/alerts')),
  ];

  await deleteShadows('first', BACKUP.path, HASH);
  const [{ entity_id, variant }] = await alerts();
  const prefix = variant === 'wiper' ? '/wiper' : '';
  const proposal = await analyst.get(`${prefix}/alerts/grouped/${entity_id}/allow-proposal`);
  expect(proposal).toEqual({
    conditions: { path: VSSADMIN, parent_path: BACKUP.path },
    parent: { parent_path: BACKUP.path, parent_sha256: HASH },
  });
  const entry = { ...proposal.conditions, ...proposal.parent, variant };
  expect(await allow(entry)).toMatchObject({
    name: 'vssadmin.exe started by job.exe',
    closed_alerts: [entity_id],
  });

  await deleteShadows('second', BACKUP.path, HASH);
  await deleteShadows('replaced', BACKUP.path, 'd'.repeat(64));
  await deleteShadows('victim', 'C:\\Users\\Public\\invoice.exe', 'd'.repeat(64));
  expect((await alerts()).map(({ hostname }) => hostname).sort()).toEqual(['replaced', 'victim']);
});

test('a parent is proposed only for a system tool, and never one that everything has', async () => {
  const [SUDO, CRON] = [{ path: '/usr/bin/sudo' }, { path: '/usr/sbin/cron' }];
  const script = { path: '/usr/bin/bash', script: '/opt/jobs/prune.sh' };
  const portable = { path: '/home/kim/bin/sync', sha256: HASH };
  const cases: [string, object[], object][] = [
    ['/usr/bin/rm', [SUDO, script, CRON], { parent_path: script.script }],
    ['/usr/sbin/zfs', [portable], { parent_path: portable.path, parent_sha256: HASH }],
    ['/usr/bin/shred', [{ path: '/usr/bin/dash' }, CRON, BACKUP], {}],
    ['/usr/bin/mv', [{ ...script, script: '/dev/fd/63' }, script], { parent_path: script.script }],
    ['/usr/bin/dd', [{ name: 'unreadable' }], {}],
    ['/opt/own/tool', [script], {}],
  ];
  await agent.report(...cases.map(([path, parents]) => by(path, parents)));
  const alerts = await analyst.get('/alerts');
  for (const [path, , parent] of cases) {
    const { entity_id } = alerts.find(({ process_path }) => process_path === path);
    const { conditions } = await analyst.get(`/alerts/grouped/${entity_id}/allow-proposal`);
    expect(conditions).toEqual({ path, ...parent });
    expect((await preview(conditions)).entity_ids).toEqual([entity_id]);
  }
});

test('a parent that an attack could have too is called broad, and a narrow one excuses a tool', async () => {
  await agent.report(by(VSSADMIN, [CMD, EXPLORER]));
  const warned = async (entry: object) => (await preview(entry)).warnings.join(' ');
  for (const [entry, warning] of [
    [{ parent_path: '/usr/lib/systemd/systemd' }, /systemd is an ancestor of nearly every/],
    [{ parent_path: CMD.path }, /cmd is a shell/],
    [{ parent_path: '/usr/bin/sudo' }, /sudo is a general-purpose tool/],
    [{ parent_sha256: EXPLORER.sha256 }, /explorer is an ancestor of whatever/],
    [{ parent_path: '/usr/lib/*' }, /Nearly every process has an ancestor in/],
    [{ parent_path: 'C:\\Windows\\' }, /Nearly every process has an ancestor in/],
    [{ parent_path: '/tmp/job' }, /Ordinary users can put programs/],
    [{ parent_signer: 'Microsoft Windows' }, /that Microsoft signs/],
    [{ path: VSSADMIN, parent_path: EXPLORER.path }, /explorer is .* vssadmin is a general/],
    [{ path: VSSADMIN, parent_path: BACKUP.path }, /^$/],
    [{ path: '/opt/own/tool', parent_path: '/usr/sbin/cron' }, /^$/],
  ] as const) {
    expect(await warned(entry)).toMatch(warning);
  }
});

test('the preview warns of a true positive of which the entry would have hidden any finding', async () => {
  await agent.report(by(VSSADMIN, [EXPLORER]), by(VSSADMIN, [CMD]), by('/opt/tool', [BACKUP]));
  for (const { entity_id, process_path } of await analyst.get('/alerts')) {
    const verdict = process_path === VSSADMIN ? 'true_positive' : 'benign';
    await analyst.post('/alerts/dismiss', { entity_id, verdict });
  }
  for (const entry of [{ path: VSSADMIN }, { parent_path: EXPLORER.path }]) {
    const { warnings, true_positive_warning } = await preview(entry);
    expect(true_positive_warning).toMatch(/judged a true positive: vssadmin\.exe on /);
    expect(warnings).toContain(true_positive_warning);
  }
  for (const entry of [{ parent_path: BACKUP.path }, { path: VSSADMIN, hostname: 'elsewhere' }])
    expect((await preview(entry)).true_positive_warning).toBeNull();

  const stranger = await server.customer('Stranger');
  const theirs = await stranger.analyst.post('/process-list/preview', { path: VSSADMIN });
  expect(theirs.true_positive_warning).toBeNull();
});

test('an agent that knows no parents finds no such entry in its list, and is counted', async () => {
  const entry = { path: VSSADMIN, parent_path: BACKUP.path };
  await allow(entry);
  await allow({ path: '/opt/tool' });
  const { policy } = await agent.poll({ capabilities: ['fanotify'] });
  expect(policy).toMatchObject({
    allow_list: [{ path: '/opt/tool' }],
    allow_list_by_parent: [entry],
  });
  expect((await preview(entry)).outdated_agents).toBe(1);
  expect((await preview({ path: '/opt/tool' })).outdated_agents).toBe(0);
  await agent.poll({ capabilities: ['fanotify', 'allow-by-parent'] });
  expect((await preview(entry)).outdated_agents).toBe(0);
});

test('a parent is checked, searched and audited, and goes only when an edit says so', async () => {
  for (const entry of [{ parent_path: 'job.exe' }, { parent_sha256: 'abc' }]) {
    const refusal = await analyst.refusal('PUT', '/process-list/allow', entry);
    expect(refusal).toMatchObject({ status: 400, field: Object.keys(entry)[0] });
  }
  const { entity_id } = await allow({ name: 'Job', path: VSSADMIN, parent_signer: 'Vault Ltd' });
  expect(await analyst.get('/process-list?search=vault')).toMatchObject([{ entity_id }]);
  expect(await allow({ entity_id, path: VSSADMIN })).toMatchObject({ parent_signer: 'Vault Ltd' });
  expect(await allow({ entity_id, path: VSSADMIN, parent_signer: '' })).toMatchObject({
    parent_signer: null,
  });
  const [latest] = await server.owner.in(id).get('/audit_logs?search=vault');
  expect(latest).toMatchObject({
    before: { parent_signer: 'Vault Ltd' },
    after: { parent_signer: null },
  });
});
