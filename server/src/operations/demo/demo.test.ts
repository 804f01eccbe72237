import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import { DAY } from '../../core/time';
import { Client } from '../../testing/client';
import { eventually } from '../../testing/eventually';
import { rethrow, scratchFolder } from '../../testing/run';
import { startDemo, type Demo } from './demo';
import { codeFor, type SignIn } from './people';

let demo: Demo;
afterAll(() => demo.stop());

async function signIn({ email, password, mfaSecret }: SignIn) {
  const anonymous = new Client(demo.server);
  let { auth } = await anonymous.post('/login', { email, password });
  if (mfaSecret)
    ({ auth } = await anonymous.post('/login_mfa', {
      ...auth,
      otp: codeFor(mfaSecret, new Date()),
    }));
  return new Client(demo.server, auth.access_token);
}

test('every sign-in leads to a month of history, apart from real data and kept for the next start', async () => {
  const folder = scratchFolder();
  const environment = {
    PORT: '0',
    DATABASE_URL: 'never read',
    REDOUBT_DATA_DIR: join(folder, 'real'),
  };
  demo = await startDemo(folder, environment, { onFatal: rethrow });
  const { signIns } = demo.sample;
  await demo.stop();
  demo = await startDemo(folder, environment, { onFatal: rethrow });
  expect(demo.sample.signIns).toEqual(signIns);
  expect(existsSync(environment.REDOUBT_DATA_DIR)).toBe(false);
  expect(await (await fetch(`${demo.server.url}/config.json`)).json()).toMatchObject({
    sample_data: true,
    setup_pending: false,
  });

  const clients = await Promise.all(signIns.map(signIn));
  expect(clients).toHaveLength(6);
  for (const client of clients)
    expect((await client.get('/alerts/grouped/count?scope=managed')).total).toBeGreaterThan(5);

  const list = (query: string): Promise<AlertGroup[]> =>
    clients[0].get(`/alerts/grouped/paginated?scope=managed&per_page=500&${query}`);
  const [open, dismissed] = [await list(''), await list('dismissed=true')];
  expect(open.length).toBeGreaterThanOrEqual(30);
  expect(new Set(open.map((group) => group.severity)).size).toBe(4);
  expect(new Set(open.map((group) => group.organization_id)).size).toBe(3);
  expect(Date.now() - Date.parse(dismissed.at(-1)!.first_seen)).toBeGreaterThan(28 * DAY);
  for (const path of ['crash_logs', 'commands', 'performance-metrics'])
    expect((await clients[0].get(`/${path}/count?scope=managed`)).total).toBeGreaterThan(8);
  const wipers = await clients[0].get('/wiper/alerts?scope=managed&per_page=500');
  expect(new Set([...open, ...wipers].map((group) => group.source))).toEqual(
    new Set(['agent', 'sysmon', 'wazuh', 'falco']),
  );
  expect(await clients[3].get('/script_policy/count')).toEqual({ total: 4 });
  expect((await clients[3].get('/settings/withheld')).total).toBeGreaterThan(0);
  expect((await clients[0].get('/agents/count?scope=managed&status=online')).total).toBeGreaterThan(
    36,
  );

  const [outbreak] = await clients[0].get('/incidents?scope=managed&sort_by=host_count');
  expect(outbreak).toMatchObject({ host_count: 12, first_host: 'freight-ws-14', state: 'new' });
  const incident = `/incidents/${outbreak.entity_id}`;
  expect(await clients[0].get('/incidents/banner?scope=managed')).toMatchObject({ to: incident });
  await clients[0].post(`${incident}/contain?scope=managed`, { isolate: {} });
  await eventually(async () =>
    expect(await clients[0].get(`${incident}?scope=managed`)).toMatchObject({
      contained_host_count: 3,
    }),
  );

  const alert = open.find(({ process_name }) => process_name === 'updater');
  const customer = clients[0].in(alert.organization_id);
  const recovery = () => customer.get(`/damage/recovery?alert_id=${alert.entity_id}`);
  const { files, restorable } = await recovery();
  expect([restorable > 200, restorable < files]).toEqual([true, true]);
  await customer.post(`/command/${alert.agent_id}`, {
    command_type: 'restore_files',
    data: { alert_id: alert.entity_id },
  });
  await eventually(async () =>
    expect(await recovery()).toMatchObject({ restorable: 0, restored: restorable }),
  );
}, 900_000);
