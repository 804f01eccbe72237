/** What a channel that follows incidents is sent in an outbreak, and how soon. */
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Incident } from '@redoubt/shared-contracts/incidents';
import { programs } from '../../tooling/find-postgres.mjs';
import { listen } from '../faults/listen';
import { addCustomer, aFinding } from '../rig/hosts';
import type { Rig } from '../rig/rig';
import { atMost, type Figure, type PartOptions } from './figure';

const HOSTS = 500;
const PATIENCE_MS = 6 * 60_000;

export async function measurePaging(rig: Rig, { brief }: PartOptions): Promise<Figure[]> {
  const seconds = brief ? 10 : 100;
  const messages: { at: number; hosts: number }[] = [];
  const receiver = createServer((request, response) => {
    void json(request).then((body) => {
      const { incident } = (body as { data: { incident: Incident } }).data;
      messages.push({ at: Date.now(), hosts: incident.host_count });
      response.end();
    });
  });
  const url = `http://127.0.0.1:${await listen(rig, receiver)}/`;
  const settings = { REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1' };
  const server = await rig.server(await rig.postgres(programs), settings);
  const customer = await addCustomer(await server.signIn(), 'Clinic');
  const channel = { kind: 'webhook', url, follows: 'incidents' };
  await customer.api.call('PUT', '/organization/notification-preferences', channel);

  const hosts = [];
  for (let n = 0; n < HOSTS; n++) hosts.push(await customer.enrol(`host-${n}`));
  const start = Date.now();
  const reportedAt: number[] = [];
  for (const [n, host] of hosts.entries()) {
    await sleep(Math.max(0, start + (n * seconds * 1000) / HOSTS - Date.now()));
    reportedAt.push(Date.now());
    await host.report([aFinding('locker', n)]);
  }
  const giveUpAt = Date.now() + PATIENCE_MS;
  while (messages.at(-1)?.hosts !== HOSTS) {
    if (Date.now() > giveUpAt) throw new Error('No message counted all hosts.');
    await sleep(200);
  }

  const waits = reportedAt.map((at, n) => messages.find((each) => each.hosts > n)!.at - at);
  const outbreak = `${HOSTS} hosts hit in ${seconds} s`;
  return [
    atMost(`${outbreak}: messages`, messages.length, 10, ''),
    atMost('The first report to the first message', waits[0]!, 30_000, 'ms'),
    atMost(
      "A host's report to a message that counts it, longest",
      Math.max(...waits),
      30_000,
      'ms',
    ),
  ];
}
