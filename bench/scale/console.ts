/** How much the console downloads, how soon it starts, and how quickly it answers. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { programs } from '../../tooling/find-postgres.mjs';
import { addCustomer, aFinding, type Host } from '../rig/hosts';
import type { Rig } from '../rig/rig';
import { percentile } from '../rig/table';
import { alertRows, coldPage, openBrowser, timeClick, watchFor } from './browser';
import { atMost, ofEarlier, type Figure } from './figure';
import { timeLinks } from './links';
import { SCRIPT_BUDGETS, weighScripts } from './script-weight';
import { timeSignIn } from './sign-in';

const ROUNDS = 20;
const MOVING = 'Moving to a visited screen, p95';

const rowsIn = (table: string): string =>
  `document.querySelector('table[aria-label="${table}"] tbody')?.textContent`;

async function timeActions(page: Page): Promise<Figure[]> {
  const menu = page.getByRole('navigation', { name: 'Main' });
  const times = { moving: [] as number[], selecting: [] as number[], dismissing: [] as number[] };
  // The first round visits the screens, and does not count.
  for (let round = 0; round <= ROUNDS; round++) {
    const moves = [
      await timeClick(
        page,
        menu.getByRole('link', { name: 'Agents', exact: true }),
        `${rowsIn('Agents')}?.includes('host-')`,
      ),
      await timeClick(
        page,
        menu.getByRole('link', { name: /^Alerts/ }),
        `${rowsIn('Alerts')}?.includes('seed-')`,
      ),
    ];
    const row = alertRows(page).nth(3);
    const ticked = `document.querySelector('tbody input:checked')`;
    const selecting = await timeClick(page, row.getByRole('checkbox'), ticked);
    await timeClick(page, row.getByRole('checkbox'), `!${ticked}`);
    const [program] = /seed-\d+x/.exec(await row.innerText()) ?? [];
    const dismissing = await timeClick(
      page,
      row.getByRole('button', { name: 'Dismiss' }),
      `!${rowsIn('Alerts')}.includes('${program}')`,
    );
    await sleep(700);
    if (round === 0) continue;
    times.moving.push(...moves);
    times.selecting.push(selecting);
    times.dismissing.push(dismissing);
  }
  const moving = percentile(times.moving, 0.95);
  return [
    { ...atMost(MOVING, moving, 100, 'ms'), ...ofEarlier(MOVING, moving, 0.6, 'ms') },
    atMost('Selecting, p95', percentile(times.selecting, 0.95), 100, 'ms'),
    atMost('Dismissing, p95', percentile(times.dismissing, 0.95), 100, 'ms'),
  ];
}

async function timeArrivals(page: Page, host: Host): Promise<Figure> {
  // Rows keep still under the pointer and the cursor, so the page starts afresh.
  await page.mouse.move(0, 0);
  await page.reload();
  await sleep(5000);
  const times: number[] = [];
  for (let round = 0; round < 2 * ROUNDS; round++) {
    const painted = await watchFor(page, `${rowsIn('Alerts')}.includes('live-${round}x')`);
    const sent = Date.now();
    await host.report([aFinding(`live-${round}x`)]);
    times.push((await painted()) - sent);
    await sleep(700);
  }
  return atMost('Report sent to row on screen, p95', percentile(times, 0.95), 300, 'ms');
}

export async function measureConsole(rig: Rig): Promise<Figure[]> {
  const server = await rig.server(await rig.postgres(programs));
  const customer = await addCustomer(await server.signIn(), 'Customer');
  const hosts = await Promise.all(
    Array.from({ length: 30 }, (_, n) => customer.enrol(`host-${n}`)),
  );
  for (const [n, host] of hosts.entries()) {
    await host.poll();
    await host.report([0, 1, 2].map((each) => aFinding(`seed-${n * 3 + each}x`)));
  }
  const browser = await openBrowser(rig);
  const signIn = await timeSignIn(browser, server.url);
  const links = await timeLinks(rig, server.url, customer);

  const page = await coldPage(browser);
  const weights = await weighScripts(page, `${server.url}/alerts?org=${customer.id}`);
  return [
    atMost('JavaScript until sign-in is usable', weights.signIn, SCRIPT_BUDGETS.signIn, 'kB'),
    atMost(
      'JavaScript until the queue is usable, with sign-in',
      weights.queue,
      SCRIPT_BUDGETS.queue,
      'kB',
    ),
    ...signIn,
    ...links,
    ...(await timeActions(page)),
    await timeArrivals(page, hosts[0] as Host),
  ];
}
