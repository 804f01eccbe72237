/** How quickly a provider's overview answers, with something to do at every customer. */
import { NAMES_WRITERS } from '@redoubt/shared-contracts/agent-protocol';
import type { OrganizationOverview } from '@redoubt/shared-contracts/overview';
import { programs } from '../../tooling/find-postgres.mjs';
import type { Api } from '../rig/api';
import { aFinding } from '../rig/hosts';
import type { Rig } from '../rig/rig';
import { atMost, whole, type Figure, type PartOptions } from './figure';
import { writeAlerts } from './history';
import { CUSTOMERS, populate } from './population';
import { p95Of } from './queue';

const HOSTS = 30_000;
const INCIDENTS = 300;

/** One host in twenty is dark, and as many cannot stop processes. One in ten is old. The rest stay online. */
const MIXED_FLEET = `update agents set
  coverage = '{"sensor": "fanotify", "folders": ["/srv"], "problems": []}',
  copies = '{"state": "on", "used_bytes": 0, "held_bytes": 0, "budget_bytes": 0}',
  capabilities = case when random() < 0.05 then '[]' else '["${NAMES_WRITERS}"]' end::jsonb,
  enforced_variants = case when random() < 0.2 then '{}' else '{ransomware,wiper}' end::text[],
  version = case when random() < 0.1 then '1.0.0.0' else $1 end,
  last_poll = now() + case when random() < 0.05 then interval '-1 day' else interval '1 hour' end,
  silence_noted = true`;

export interface LargeProvider {
  url: string;
  provider: Api;
  addAlerts: (onEachHost: number) => Promise<void>;
}

export async function largeProvider(rig: Rig): Promise<LargeProvider> {
  const storage = await rig.postgres(programs);
  const server = await rig.server(storage);
  const owner = await server.signIn();
  const { provider: organization, hosts } = await populate(storage, owner, HOSTS);
  const provider = owner.with({ organization });
  for (const [index, host] of hosts.slice(0, INCIDENTS).entries())
    await host.report([aFinding(`locker-${index}`)]);

  const { offered } = await provider.call<{ offered: string }>('GET', '/agents/versions');
  await storage.query(MIXED_FLEET, [offered]);
  await storage.query('vacuum full analyze agents');
  async function addAlerts(onEachHost: number): Promise<void> {
    await writeAlerts(storage, onEachHost);
    await storage.query('vacuum analyze');
  }
  return { url: server.url, provider, addAlerts };
}

export async function measureOverview(rig: Rig, { brief }: PartOptions): Promise<Figure[]> {
  const { provider, addAlerts } = await largeProvider(rig);

  async function measure(): Promise<[what: string, ms: number]> {
    const rows = await provider.call<OrganizationOverview[]>('GET', '/overview');
    const alerts = rows.reduce((sum, row) => sum + row.alerts.total, 0);
    const tasks = rows.reduce((sum, row) => sum + row.tasks.length, 0);
    return [
      `${CUSTOMERS} customers, ${whole(HOSTS)} hosts, ${whole(tasks)} tasks, ${whole(alerts)} alerts in 30 days, p95`,
      await p95Of(provider, '/overview?', brief ? 3 : 40),
    ];
  }

  await addAlerts(1);
  const usual = atMost(...(await measure()), 200, 'ms');
  await addAlerts(9);
  const [what, ms] = await measure();
  return [usual, { what, measured: `${whole(ms)} ms` }];
}
