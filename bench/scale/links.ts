/** How soon a notification's link opens, for someone who is signed in, on a slow machine and link. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext } from '@playwright/test';
import { ROOT } from '../../tooling/workspaces';
import type { Customer } from '../rig/hosts';
import type { Rig } from '../rig/rig';
import { median } from '../rig/table';
import { openProfile, signInToQueue, throttle } from './browser';
import { ofEarlier, type Figure } from './figure';

/** The browser caches a script's compiled code only after it has run it more than once. */
const VISITS_BEFORE = 3;
const VISITS = 5;

/** Each is there only once the server's answer about its subject is. */
const ALERT_SHOWS = `document.querySelector('[aria-label="Alert details"] [role=tab]')`;
const INCIDENT_SHOWS = `document.querySelector('h1')?.textContent.startsWith('#')`;

/** A link opens a new tab, which has the disk's caches and nothing in memory. */
async function timeLink(profile: BrowserContext, link: string, shows: string): Promise<number> {
  const times: number[] = [];
  for (let visit = -VISITS_BEFORE; visit < VISITS; visit++) {
    const page = await profile.newPage();
    if (visit >= 0) await throttle(page);
    await page.addInitScript(`window.shown = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error('It was never painted.')), 60000);
      const frame = () => (${shows}) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(frame);
      requestAnimationFrame(frame);
    })`);
    await page.goto(link, { waitUntil: 'commit' });
    const elapsed = await page.evaluate<number>('window.shown');
    if (visit >= 0) times.push(elapsed);
    // For the caches to be written.
    else await sleep(1000);
    await page.close();
  }
  return median(times);
}

export async function timeLinks(rig: Rig, url: string, { id, api }: Customer): Promise<Figure[]> {
  async function firstOf(path: string): Promise<string> {
    const [first] = await api.call<{ entity_id: string }[]>('GET', path);
    if (!first) throw new Error(`${path} lists nothing.`);
    return first.entity_id;
  }
  const profile = await openProfile(rig);
  const page = await profile.newPage();
  await page.goto(`${url}/alerts?org=${id}`);
  await signInToQueue(page);
  await page.close();

  const alertLink = `${url}/alerts?org=${id}&open=${await firstOf('/alerts/grouped/paginated')}`;
  const alert = await timeLink(profile, alertLink, ALERT_SHOWS);
  // The first release has no incidents, so an earlier build stands in with its link to an alert.
  const incident =
    rig.checkout === ROOT
      ? await timeLink(
          profile,
          `${url}/incidents/${await firstOf('/incidents')}?org=${id}`,
          INCIDENT_SHOWS,
        )
      : alert;
  await profile.close();
  return [
    ofEarlier('A link to the open alert, warm and throttled', alert, 0.6, 'ms'),
    ofEarlier('A link to an incident, against the earlier link to an alert', incident, 0.6, 'ms'),
  ];
}
