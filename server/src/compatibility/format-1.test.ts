/** What format 1 stored must open whole. A new format adds a folder, and changes none. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../installation';
import { eventually } from '../testing/eventually';
import { TestServer } from '../testing/harness';
import { scratchFolder } from '../testing/run';
import { samplesOf, startOnSample } from '../testing/samples';

const server = new TestServer();
afterAll(() => server.stop());

async function clinic() {
  const organizations = await server.owner.get('/organization/all');
  return organizations.find(({ name }) => name === 'Clinic');
}

test('the backup of format 1 comes back with every row, and serves', async () => {
  await startOnSample(server, 'format-1');
  const { entity_id, managed_by, slack_hook_url } = await clinic();
  const owner = server.owner.in(entity_id);
  expect(slack_hook_url).toBe('https://hooks.example/sample');
  expect(await owner.in(managed_by).get('/organization/brand')).toMatchObject({ product_name: 'Watchtower' });
  expect(await owner.get('/alerts?search=openssl')).toMatchObject([{ hostname: 'files-01', note: null }]);
  const open = [...(await owner.get('/alerts?drill=false')), ...(await owner.get('/wiper/alerts?drill=false'))];
  for (const alert of open) expect(await owner.get(`/incidents?alert_id=${alert.id}`)).toMatchObject([{ state: 'new' }]);
  expect(open).not.toEqual([]);
  expect(await owner.get('/wiper/damage/count')).toMatchObject({ files: 60 });
  for (const path of ['/script_policy', '/hostgroup', '/process-list', '/crash_logs', '/commands'])
    expect([path, (await owner.get(path)).length > 0]).toEqual([path, true]);
  expect(await (await fetch(`${server.url}/remotes/mf-notes/releases/1.0.0/entry.js`)).text()).toBe('// 1.0.0');
});

test('an agent with the state of format 1 is the same agent, and delivers what was waiting', async () => {
  const [state, watched] = [scratchFolder(), scratchFolder()];
  fs.cpSync(join(samplesOf('format-1'), 'agent-state'), state, { recursive: true });
  // The agent's own test of the sample reads this one, which would have it change this host's firewall.
  fs.rmSync(join(state, 'isolation.json'));
  const identity = JSON.parse(fs.readFileSync(join(state, 'agent.json'), 'utf8'));
  identity.enrollment.server = server.url;
  fs.writeFileSync(join(state, 'agent.json'), JSON.stringify(identity));
  const words = ['run', '--state-dir', state, '--watch', watched];
  const agent = spawn(process.execPath, [join(PACKAGE_ROOT, 'agent/dist/redoubt-agent.cjs'), ...words], { env: { HOME: watched }, stdio: 'ignore' });
  const ended = once(agent, 'exit');
  const owner = server.owner.in((await clinic()).entity_id);
  const { agent_id } = identity.enrollment;
  try {
    await eventually(async () => {
      expect(await owner.get('/alerts?search=spooled')).toMatchObject([{ agent_id, count: 2 }]);
      expect(await owner.get(`/agents/${agent_id}`)).toMatchObject({ dropped_reports: 1, cloned: false, policy_applied: true });
    });
  } finally {
    agent.kill();
    await ended;
  }
});
