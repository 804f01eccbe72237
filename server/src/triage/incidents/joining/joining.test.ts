import fc from 'fast-check';
import { sql } from 'kysely';
import { DAY, HOUR } from '../../../core/time';
import { asSysmon, jsonLines, started } from '../../../intake/shipped-logs/testing/logs';
import type { Client } from '../../../testing/client';
import { eventually } from '../../../testing/eventually';
import { useServer } from '../../../testing/harness';
import { A_LEAD_UP, customerWith, hit, hostSets } from '../../../testing/incidents';
import { subscribe } from '../../../testing/subscriber';

const server = useServer();
const HASH = 'ab'.repeat(32);
const SHELL = { name: 'bash', path: '/usr/bin/bash', sha256: 'cd'.repeat(32) };
const CMD = { name: 'cmd.exe', path: 'C:\\Windows\\System32\\cmd.exe' };
const parent = (details: object) => ({ parents: [details] });

describe('two hosts', () => {
  let customer: Awaited<ReturnType<typeof customerWith>>;
  beforeAll(async () => void (customer = await customerWith(server, 2)));
  afterEach(async () => {
    for (const { entity_id } of await customer.analyst.get('/incidents'))
      await customer.analyst.post(`/incidents/${entity_id}/close`, { verdict: 'test' });
  });

  test.each([
    ['account', 'CORP\\Alice', { name: 'a', user: 'CORP\\Alice' }, { name: 'b', user: 'alice' }],
    [
      'account',
      'CORP\\Administrator',
      { name: 'a', user: 'CORP\\Administrator' },
      { name: 'b', user: 'corp\\administrator' },
    ],
    ['program', HASH, { name: 'a', sha256: HASH }, { name: 'b', sha256: HASH.toUpperCase() }],
    [
      'program',
      'Locker.exe',
      { name: 'Locker.exe', path: 'C:\\x\\Locker.exe', sha256: HASH },
      { name: 'locker' },
    ],
    ['program', 'tidy.sh', { ...SHELL, script: '/a/tidy.sh' }, { ...SHELL, script: '/b/tidy.sh' }],
    [
      'program',
      'C:\\Temp\\svchost.exe',
      ...Array(2).fill({ name: 'svchost.exe', path: 'C:\\Temp\\svchost.exe' }),
    ],
    [
      'program',
      'C:\\Windows\\svchost.exe',
      ...Array(2).fill({ name: 'svchost.exe', path: 'C:\\Windows\\svchost.exe' }),
    ],
    [
      'ancestor',
      'dropper',
      { name: 'a', parents: [SHELL, { name: 'dropper' }] },
      { name: 'b', ...parent({ name: 'dropper' }) },
    ],
  ])('join by the %s %s, and say so', async (kind, value, one, other) => {
    await customer.hosts[0].report(hit(server, 5, one));
    await customer.hosts[1].report(hit(server, 0, other, { variant: 'wiper' }));
    expect(await customer.analyst.get(await customer.only())).toMatchObject({
      variants: ['ransomware', 'wiper'],
      reasons: [{ kind, value, host_count: 2, alert_count: 2 }],
    });
  });

  test('join by a network client, and not by the file server that they both run', async () => {
    const from = (address: string) =>
      hit(server, 1, { name: 'fileserver' }, { remote_client: { address } });
    await customer.hosts[0].report(from('192.0.2.7'));
    await customer.hosts[1].report(from('192.0.2.8'));
    expect(await hostSets(customer.analyst)).toEqual(['h0', 'h1']);
    await customer.hosts[1].report(from('192.0.2.7'));
    const { reasons } = await customer.analyst.get(await customer.only());
    expect(reasons[0]).toMatchObject({ kind: 'client', value: '192.0.2.7' });
  });

  test.each([
    ['root and bash', SHELL],
    [
      'SYSTEM and cmd.exe',
      { ...CMD, user: 'NT AUTHORITY\\SYSTEM', ...parent({ name: 'services.exe' }) },
    ],
    ['SYSTEM in German', { ...CMD, user: 'NT-AUTORITÄT\\SYSTEM' }],
    ['a computer account', { ...CMD, user: 'CORP\\FILES$' }],
    [
      'an interpreter with a version',
      { name: 'python3.11', path: '/usr/bin/python3.11', sha256: HASH },
    ],
    ['an unknown process', { attribution: 'unknown' }],
    ['the pipe of `bash <(…)`', { ...SHELL, script: '/dev/fd/63' }],
    ['the same in zsh', { ...SHELL, script: '/proc/self/fd/11' }],
    ["an ancestor's standard input", { ...SHELL, ...parent({ ...SHELL, script: '/dev/stdin' }) }],
  ])('do not join by %s', async (_name, process) => {
    for (const host of customer.hosts) await host.report(hit(server, 1, process));
    expect(await hostSets(customer.analyst)).toEqual(['h0', 'h1']);
  });

  test("do not join by each one's own Administrator", async () => {
    for (const [n, host] of customer.hosts.entries())
      await host.report(hit(server, 1, { ...CMD, user: `H${n}\\Administrator` }));
    expect(await hostSets(customer.analyst)).toEqual(['h0', 'h1']);
  });

  test('join within six hours of each other, also through a later finding', async () => {
    await customer.hosts[0].report(hit(server, 30));
    await customer.hosts[1].report(hit(server, 23.99));
    const before = await customer.analyst.get('/incidents?sort_by=last_event_at');
    expect(before).toHaveLength(2);
    await customer.analyst.post(`/incidents/${before[0].entity_id}/notes`, { note: 'Kept' });
    await customer.hosts[1].report(hit(server, 24));
    const merged = await customer.analyst.get(`/incidents/${before[0].entity_id}`);
    expect(merged).toMatchObject({ entity_id: before[1].entity_id, host_count: 2 });
    expect(merged.history).toMatchObject([{ kind: 'merged', actor_name: null }, { note: 'Kept' }]);
  });

  test('an alert that is open for days joins nothing in its pauses', async () => {
    await customer.hosts[0].report(hit(server, 100), hit(server, 1));
    await customer.hosts[1].report(hit(server, 50));
    expect(await hostSets(customer.analyst)).toEqual(['h0', 'h1']);
  });

  test('the first host is the one with the first event, whenever that arrives', async () => {
    await customer.hosts[0].report(hit(server, 1));
    server.advance(1000);
    await customer.hosts[1].report(hit(server, 2), hit(server, 9, {}, { drill: true }));
    expect(await customer.analyst.get('/incidents')).toMatchObject([
      { first_host: 'h1', host_count: 2, alert_count: 2, state: 'new', title: 'locker on 2 hosts' },
    ]);
  });

  test('a flood is taken in whole, in several steps', async () => {
    for (let batch = 0; batch < 5; batch++)
      await customer.hosts[0].report(...Array(500).fill(hit(server, 1, { name: 'a' })));
    await customer.hosts[0].report(hit(server, 1, { name: 'a', user: 'last' }));
    await customer.hosts[1].report(hit(server, 1, { name: 'b', user: 'last' }));
    await eventually(async () => expect(await hostSets(customer.analyst)).toEqual(['h0 h1']));
  });
});

test('a known skew is corrected, and a clock that is years off is placed by arrival', async () => {
  const { analyst, hosts, only } = await customerWith(server, 4);
  await hosts[1].poll({ sent_at: new Date(server.now.getTime() + 3 * 365 * DAY).toISOString() });
  await hosts[0].report(hit(server, 1));
  await hosts[1].report(hit(server, 2 - 3 * 365 * 24));
  await hosts[2].report(hit(server, 5 * 365 * 24));
  await hosts[3].report({ ...hit(server, 0), started_at: '9999-01-01T00:00:00.000Z' });
  const incident = await analyst.get(await only());
  const ago = (hours: number) => new Date(server.now.getTime() - hours * HOUR).toISOString();
  expect(incident).toMatchObject({
    first_host: 'h1',
    first_event_at: ago(2),
    last_event_at: ago(0),
  });
  expect(
    incident.hosts
      .filter((host) => host.is_clock_wrong)
      .map(({ hostname }) => hostname)
      .sort(),
  ).toEqual(['h2', 'h3']);

  const rows = (await analyst.download('/alerts/export')).trim().split('\r\n');
  expect(rows[0]).toMatch(/,first_event_at,incident_id$/);
  expect(rows.find((row) => row.includes(',h1,'))).toContain(`,${ago(2)},${incident.entity_id}`);
  const lines = (await analyst.download('/alerts/export?format=ocsf&hostname=h2')).trim();
  expect(JSON.parse(lines)).toMatchObject({
    start_time: Date.parse(ago(5 * 365 * 24)),
    finding_info: { first_seen_time: server.now.getTime() },
  });
});

test('reopening keeps the times of a host whose clock has been set since', async () => {
  const { analyst, hosts, only } = await customerWith(server, 2);
  const clockSays = (hoursAgo: number) =>
    hosts[1].poll({ sent_at: new Date(server.now.getTime() - hoursAgo * HOUR).toISOString() });
  await clockSays(3);
  await hosts[0].report(hit(server, 1));
  await hosts[1].report(hit(server, 3.5));
  const path = await only();
  const { first_event_at } = await analyst.get(path);
  await analyst.post(`${path}/close`, { verdict: 'test' });
  await clockSays(0);
  expect(await analyst.post(`${path}/reopen`)).toMatchObject({ first_host: 'h0', first_event_at });
});

test("one customer's alerts that cannot be joined hold up no other's", async () => {
  const providerId = await server.organization('Provider', 'mssp');
  const [broken, sound] = [
    await customerWith(server, 1, providerId),
    await customerWith(server, 1, providerId),
  ];
  const { unscoped } = server.running.services.database;
  await sql`insert into incident_numbers values (${broken.id}, 2147483647)`.execute(unscoped);
  for (const { hosts } of [broken, sound]) await hosts[0].report(hit(server, 1));
  const analyst = await server.user({ [providerId]: 'analyst' });
  expect(await analyst.get('/incidents?scope=managed')).toMatchObject([
    { organization_id: sound.id },
  ]);
  await sql`update incident_numbers set number = 0 where organization_id = ${broken.id}`.execute(
    unscoped,
  );
  expect(await analyst.get('/incidents?scope=managed')).toHaveLength(2);
});

test('the lead-up of its hosts and accounts is on the incident, and is none by itself', async () => {
  const { id, analyst, hosts, only } = await customerWith(server, 3);
  const shipper = await server.key(id, 'ingest');
  const word = { pid: 7, image: 'C:\\Office\\WINWORD.EXE' };
  const shell = started('cmd /c echo', {
    at: server.now.getTime() - 30 * HOUR,
    image: CMD.path,
    parent: word,
  });
  await shipper.post('/ingest/sysmon', jsonLines([asSysmon(shell)]));
  await hosts[0].report(hit(server, 20, {}, A_LEAD_UP), hit(server, 80, {}, A_LEAD_UP));
  await hosts[1].report(hit(server, 20, {}, A_LEAD_UP));
  expect(await analyst.get('/incidents')).toEqual([]);
  expect(await analyst.get('/suspicious_process/count')).toEqual({ total: 4 });

  await hosts[0].report(hit(server, 1, { user: 'clerk' }));
  expect(await analyst.get(await only())).toMatchObject({
    host_count: 1,
    lead_up_count: 2,
    lead_up: [
      { hostname: 'WS-01', rule: { id: 'lead-up.office-started-shell' } },
      { hostname: 'h0' },
    ],
  });
});

test('an incident forms, and is announced, although nobody asks for it', async () => {
  const { id, analyst, hosts } = await customerWith(server, 1);
  const listener = await subscribe(analyst);
  await hosts[0].report(hit(server, 1));
  await listener.getsHint({ kind: 'incident', organization_id: id });
});

describe('any order of arrival', () => {
  let customers: Awaited<ReturnType<typeof customerWith>>[];
  let staff: Client;
  beforeAll(async () => {
    const provider = await server.organization('Provider', 'mssp');
    customers = [await customerWith(server, 4, provider), await customerWith(server, 4, provider)];
    staff = server.owner.in(provider);
  });

  const anEvent = fc.record({
    customer: fc.nat(1),
    host: fc.nat(3),
    name: fc.constantFrom('a', 'b', 'c', 'bash'),
    user: fc.constantFrom('root', 'root', 'root', 'alice', 'bob'),
    ancestor: fc.constantFrom('sshd', 'sshd', 'sshd', 'a', 'dropper'),
    variant: fc.constantFrom('ransomware', 'wiper'),
    hoursAgo: fc.nat(36),
  });
  type Event = typeof anEvent extends fc.Arbitrary<infer Value> ? Value : never;
  const alertOf = ({ customer, host, name, variant }: Event) =>
    `${customer} h${host} ${name} ${variant}`;
  const tidy = (sets: string[][]) => sets.map((set) => [...new Set(set)].sort().join()).sort();

  /** The rule as the manual gives it, pair by pair. */
  function expected(events: Event[]) {
    const traits = (each: Event) =>
      [`h${each.host}`, each.name, each.user, each.ancestor].filter(
        (trait) => !['root', 'bash', 'sshd'].includes(trait),
      );
    const joins = (one: Event, other: Event) =>
      alertOf(one) === alertOf(other) ||
      (one.customer === other.customer &&
        Math.abs(one.hoursAgo - other.hoursAgo) <= 6 &&
        traits(one).some((trait) => traits(other).includes(trait)));
    let sets: Event[][] = [];
    for (const event of events) {
      const touched = sets.filter((set) => set.some((other) => joins(event, other)));
      sets = [...sets.filter((set) => !touched.includes(set)), [event, ...touched.flat()]];
    }
    return tidy(sets.map((set) => set.map(alertOf)));
  }

  /** `readEvery` sets how many arrive between two looks, and so how many one step takes. */
  async function incidentsAfter(events: Event[], readEvery: number) {
    for (const [
      n,
      { customer, host, name, user, ancestor, variant, hoursAgo },
    ] of events.entries()) {
      const process = { name, path: `/usr/bin/${name}`, user, parents: [{ name: ancestor }] };
      await customers[customer].hosts[host].report(hit(server, hoursAgo, process, { variant }));
      if (n % readEvery === 0) await staff.get('/incidents/count?scope=managed');
    }
    const incidents = await staff.get('/incidents?scope=managed&per_page=100');
    const { rows } = await sql<
      Record<string, string>
    >`select incident_id, organization_id, hostname, process_name, variant
      from incident_alerts m join alert_groups g using (organization_id) where g.id = m.group_id`.execute(
      server.database.unscoped,
    );
    const sets = incidents.map(({ entity_id }) =>
      rows
        .filter(({ incident_id }) => incident_id === entity_id)
        .map(
          (row) =>
            `${customers.findIndex(({ id }) => id === row.organization_id)} ${row.hostname} ${row.process_name} ${row.variant}`,
        ),
    );
    for (const { entity_id } of incidents)
      await staff.post(`/incidents/${entity_id}/close?scope=managed`, { verdict: 'test' });
    const stories = incidents.map(({ organization_id, first_host, first_event_at, alert_count }) =>
      [organization_id, first_host, first_event_at, alert_count].join(),
    );
    return { sets: tidy(sets), stories: stories.sort() };
  }

  const twoOrders = fc
    .array(anEvent, { minLength: 8, maxLength: 16, size: 'max' })
    .chain((events) =>
      fc.tuple(fc.constant(events), fc.shuffledSubarray(events, { minLength: events.length })),
    );

  test.each(fc.sample(twoOrders, { seed: 22, numRuns: 12 }))(
    'gives the same incidents, and never across customers: case %#',
    async (events, shuffled) => {
      const first = await incidentsAfter(events, 1);
      expect(first.sets).toEqual(expected(events));
      expect(await incidentsAfter(shuffled, 100)).toEqual(first);
    },
  );
});
