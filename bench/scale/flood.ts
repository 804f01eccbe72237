/** Whether an open queue stays usable while findings pour in. */
import { setTimeout as sleep } from 'node:timers/promises';
import { programs } from '../../tooling/find-postgres.mjs';
import { addCustomer, aFinding, type Host } from '../rig/hosts';
import type { Rig } from '../rig/rig';
import { percentile } from '../rig/table';
import { alertRows, coldPage, openBrowser, signInToQueue, timeClick } from './browser';
import { atMost, whole, type Figure, type PartOptions } from './figure';

const HOSTS = 50;
const EACH_SECOND = 20;

/** Each second a new program joins in on every tenth host, so groups both grow and appear. */
async function sendFlood(host: Host, index: number, seconds: number): Promise<void> {
  const start = Date.now() + (index * 1000) / HOSTS;
  for (let second = 0; second < seconds; second++) {
    await sleep(Math.max(0, start + second * 1000 - Date.now()));
    const finding = JSON.stringify(
      aFinding(`program-${Math.floor((second + index) / 10)}`, second),
    );
    await host.report(Array<string>(EACH_SECOND).fill(finding));
  }
}

export async function measureFlood(rig: Rig, { brief }: PartOptions): Promise<Figure[]> {
  const seconds = brief ? 30 : 300;
  const server = await rig.server(await rig.postgres(programs));
  const customer = await addCustomer(await server.signIn(), 'Customer');
  const hosts = await Promise.all(
    Array.from({ length: HOSTS }, (_, n) => customer.enrol(`host-${n}`)),
  );
  for (const host of hosts) await host.report([aFinding('first')]);
  const page = await coldPage(await openBrowser(rig));
  await page.goto(`${server.url}/alerts?org=${customer.id}`);
  await signInToQueue(page);
  await sleep(5000);
  const devtools = await page.context().newCDPSession(page);
  async function heap(): Promise<number> {
    await devtools.send('HeapProfiler.collectGarbage');
    return (await devtools.send('Runtime.getHeapUsage')).usedSize / 1e6;
  }

  const start = Date.now();
  const pouring = Promise.all(hosts.map((host, index) => sendFlood(host, index, seconds))).then(
    () => Date.now(),
  );
  const times: number[] = [];
  const ticked = `document.querySelector('tbody input:checked')`;
  async function workUntil(share: number): Promise<number> {
    while (Date.now() < start + share * seconds * 1000) {
      const box = alertRows(page).nth(3).locator('input');
      times.push(
        await timeClick(page, box, ticked),
        await timeClick(page, page.locator('tbody input:checked'), `!${ticked}`),
      );
      // Away from the table, so that its rows move again.
      await page.getByRole('heading', { level: 1 }).click();
      await sleep(1500);
    }
    return heap();
  }
  const working = async (): Promise<[number, number]> => [await workUntil(0.2), await workUntil(1)];
  const [[early, late], end] = await Promise.all([working(), pouring]);
  const rate = (HOSTS * EACH_SECOND * seconds) / ((end - start) / 1000);
  return [
    {
      what: 'Findings a second with the queue open',
      measured: whole(rate),
      target: '1,000',
      met: rate >= 995,
    },
    atMost('Input answered meanwhile, p95', percentile(times, 0.95), 200, 'ms'),
    atMost('Input answered meanwhile, slowest', Math.max(...times), 200, 'ms'),
    {
      what: 'Heap after a fifth of the time, and at the end',
      measured: `${early.toFixed(1)}, ${late.toFixed(1)} MB`,
      target: 'within 10%',
      met: late <= early * 1.1,
    },
  ];
}
