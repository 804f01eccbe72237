import {
  asSysmon,
  documents,
  jsonLines,
  replacements,
  TOOL,
} from '../../../intake/shipped-logs/testing/logs';
import { useServer } from '../../../testing/harness';
import { hit, hostSets } from '../../../testing/incidents';
import { windowsAgent } from '../../../testing/windows';

const server = useServer();
const FULL_NAME = 'ws-01.Corp.example';
const WRITER = {
  pid: TOOL.pid,
  name: 'Sample Tool.exe',
  path: TOOL.image,
  attribution: 'probable',
};

async function customer() {
  const id = await server.organization('Customer', 'client');
  const admin = server.owner.in(id);
  const shipper = await server.key(id, 'ingest');
  const enrol = async (name = 'WS-01') => {
    const agent = await windowsAgent(server, id, name, { etw: false });
    await agent.poll();
    return agent;
  };
  const ship = (host = FULL_NAME, more = {}, drive = 'D') => {
    const events = replacements(7, { at: +server.now, host, ...more }).map((event) =>
      asSysmon({ ...event, target: drive + event.target.slice(1) }),
    );
    return shipper.post('/ingest/sysmon', jsonLines(events));
  };
  async function incident() {
    const all = await admin.get('/incidents');
    expect(all).toHaveLength(1);
    return admin.get(`/incidents/${all[0].entity_id}`);
  }
  /** As `agents + monitor-only hosts`, once each figure is seen to agree with the rows behind its link. */
  async function counts() {
    const { hosts } = (await admin.get('/overview')).find((each) => each.organization_id === id);
    for (const [state, total] of Object.entries(hosts))
      expect(await admin.get(`/agents?protection=${state}`)).toHaveLength(total as number);
    expect(
      (await admin.get('/protection')).find((each) => each.organization_id === id).hosts,
    ).toEqual(hosts);
    return `${hosts.alert_only} + ${hosts.monitor_only}`;
  }
  return { admin, enrol, ship, incident, counts };
}

test.each(['the agent', 'the logs'])(
  'with %s first, both are one host, whose alerts make one incident',
  async (first) => {
    const { admin, enrol, ship, incident, counts } = await customer();
    if (first === 'the logs') await ship().then(incident);
    const agent = await enrol();
    // Only their host joins these.
    await agent.report(hit(server, 0, { attribution: 'unknown', user: undefined }));
    if (first === 'the agent') await ship();

    expect(await incident()).toMatchObject({
      host_count: 1,
      alert_count: 2,
      hosts: [{ agent_id: agent.id, source: 'agent' }],
    });
    expect(await counts()).toBe('1 + 0');
    const [logs] = await admin.get('/agents?source=sysmon');
    expect(logs.same_host_as).toBe(agent.id);
    expect(await admin.get(`/incidents?agent_id=${logs.entity_id}`)).toHaveLength(1);
  },
);

test('Contain goes to the agent, whose suspension settles the alert from the logs too', async () => {
  const { admin, enrol, ship, incident } = await customer();
  const agent = await enrol();
  const files = documents(8).map((path) => ({
    path,
    action: 'deleted',
    at: server.now.toISOString(),
  }));
  await agent.report(hit(server, 0, WRITER, { files, file_count: 8 }));
  await ship();
  const path = `/incidents/${(await incident()).entity_id}`;
  expect(await admin.get(`${path}/damage`)).toMatchObject({
    files: 8,
    gaps: [{ agent_id: agent.id, monitor_only: false, coverage_problems: [] }],
    hosts: [{ agent_id: agent.id }],
  });

  expect(await admin.post(`${path}/contain`)).toMatchObject({
    commands: { suspend: 1 },
    left_out: [],
  });
  const { commands } = await agent.poll();
  expect(commands).toMatchObject([{ type: 'suspend', data: { pid: TOOL.pid, start_time: '1' } }]);
  await agent.poll({ results: [{ id: commands[0].id, state: 'done' }] });
  expect(await incident()).toMatchObject({ state: 'contained', contained_host_count: 1 });

  await ship(FULL_NAME, { pid: 77, image: 'C:\\Users\\Public\\Other.exe' }, 'E');
  expect((await incident()).hosts).toMatchObject([
    {
      contained_at: null,
      running_processes: 0,
      needs_isolation: expect.stringMatching(/Only the host's logs/),
    },
  ]);
  await admin.post(`${path}/checklist`, { agent_ids: [agent.id], step: 'contained', done: true });
  expect(await incident()).toMatchObject({ state: 'contained' });
});

test("a second domain with the same short name undoes the match, and another customer's logs never match", async () => {
  const [{ admin, enrol, ship, counts }, other] = [await customer(), await customer()];
  await enrol();
  await other.ship();
  await ship();
  expect([await counts(), await other.counts()]).toEqual(['1 + 0', '0 + 1']);
  expect(await hostSets(admin)).toEqual(['WS-01']);

  await ship('ws-01.branch.example');
  expect(await counts()).toBe('1 + 2');
  expect(await hostSets(admin)).toEqual([`${FULL_NAME} ws-01.branch.example`]);
});

test.each(['revoked', 'removed'])(
  'once the agent is %s its logs count again, and the open incident has not spread',
  async (how) => {
    const { admin, enrol, ship, incident, counts } = await customer();
    const agent = await enrol();
    await agent.report(hit(server, 0, WRITER));
    await ship().then(incident);
    await admin.put('/agents', { entity_id: agent.id, [how]: true });
    expect(await counts()).toBe('0 + 1');
    await ship(FULL_NAME, { pid: 77, image: 'C:\\Users\\Public\\Other.exe' }, 'E');
    expect(await incident()).toMatchObject({ host_count: 1, alert_count: 3 });
  },
);

test('the match follows a host that is renamed, and both arriving at once', async () => {
  const { enrol, ship, counts } = await customer();
  const [agent] = await Promise.all([enrol(), ship()]);
  expect(await counts()).toBe('1 + 0');
  await agent.poll({
    host: { hostname: 'WS-02', platform: 'win32', system: 'Windows', architecture: 'x64' },
  });
  expect(await counts()).toBe('1 + 1');
});
