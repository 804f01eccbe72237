/** How fast syslog-ng, set up as Downloads says, works off a backlog of Wazuh's events. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { syslogNg } from '../../mf-agents/src/sources/syslog-ng';
import { programs } from '../../tooling/find-postgres.mjs';
import { startSyslogNg } from '../../tooling/syslog-ng';
import { addCustomer } from '../rig/hosts';
import type { Rig } from '../rig/rig';
import { whole, type Figure, type PartOptions } from './figure';

const MIN_RATE = 2000;
const MAX_MS = 120_000;

function aNewFile(n: number): string {
  return JSON.stringify({
    timestamp: new Date(Date.UTC(2026, 2, 1) + n * 10).toISOString(),
    id: `1772323200.${n}`,
    agent: { id: '001', name: 'files-1' },
    manager: { name: 'manager' },
    syscheck: { path: `/srv/share/${n % 100}/report-${n}.pdf`, event: 'added', mode: 'realtime' },
  });
}

export async function measureShipping(rig: Rig, { brief }: PartOptions): Promise<Figure[]> {
  const events = brief ? 10_000 : 100_000;
  const storage = await rig.postgres(programs);
  const server = await rig.server(storage);
  const owner = await server.signIn();
  const { id } = await addCustomer(owner, 'Customer');
  const { secret } = await owner.call<{ secret: string }>('POST', `/organization/${id}/api_keys`, {
    label: 'Wazuh events',
    scopes: ['ingest'],
  });
  const log = join(rig.folder, 'archives.json');
  writeFileSync(log, Array.from({ length: events }, (_, n) => `${aNewFile(n)}\n`).join(''));

  const start = performance.now();
  const { text } = syslogNg('wazuh', log, { server: owner.url, key: secret });
  rig.atClose(startSyslogNg(rig.folder, text).stop);
  let stored = 0;
  while (stored < events && performance.now() - start < MAX_MS) {
    await setTimeout(250);
    const [row] = await storage.query<{ count: number }>('select count(*)::int from ingest_seen');
    stored = row?.count ?? 0;
  }
  const rate = stored / ((performance.now() - start) / 1000);
  return [
    {
      what: 'Events stored a second, from one file through syslog-ng',
      measured: whole(rate),
      target: whole(MIN_RATE),
      met: rate >= MIN_RATE,
    },
  ];
}
