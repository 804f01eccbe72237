import { join } from 'node:path';
import {
  chromium,
  type Browser,
  type BrowserContext,
  type Locator,
  type Page,
} from '@playwright/test';
import { findBrowser } from '../../tooling/programs';
import type { Rig } from '../rig/rig';
import { OWNER } from '../rig/server';

const LAUNCH = {
  channel: 'chromium',
  executablePath: findBrowser(),
  args: ['--disable-quic', '--disable-gpu'],
};
const viewport = { width: 1440, height: 900 };

const SLOW_LINK = {
  offline: false,
  latency: 40,
  downloadThroughput: 10e6 / 8,
  uploadThroughput: 10e6 / 8,
};

/** The sign-in form that React runs, as opposed to the one that is rendered ahead. */
export const LIVE_FORM = '#root > :not([data-ahead]) form';

export async function openBrowser(rig: Rig): Promise<Browser> {
  const browser = await chromium.launch(LAUNCH);
  rig.atClose(() => browser.close());
  return browser;
}

/** A browser as a user has it: with caches on disk, and the service worker. */
export async function openProfile(rig: Rig): Promise<BrowserContext> {
  const folder = join(rig.folder, 'profile');
  const profile = await chromium.launchPersistentContext(folder, { ...LAUNCH, viewport });
  rig.atClose(() => profile.close());
  return profile;
}

/** A quarter of the CPU's speed, 10 Mbit/s and 40 ms. */
export async function throttle(page: Page): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Network.enable');
  await devtools.send('Network.emulateNetworkConditions', SLOW_LINK);
  await devtools.send('Emulation.setCPUThrottlingRate', { rate: 4 });
}

/** With nothing cached, and no service worker to hide what is fetched. */
export function coldPage(browser: Browser): Promise<Page> {
  return browser.newPage({ viewport, serviceWorkers: 'block' });
}

const signInButton = (page: Page): Locator =>
  page.getByRole('button', { name: 'Sign in', exact: true });

export const alertRows = (page: Page): Locator =>
  page.locator('table[aria-label="Alerts"] tbody tr');

/** From the sign-in page to a queue that has rows and is live. */
export async function signInToQueue(page: Page, credentials = OWNER): Promise<void> {
  await page.getByLabel('Email', { exact: true }).fill(credentials.email);
  await page.getByLabel('Password', { exact: true }).fill(credentials.password);
  await signInButton(page).click();
  await alertRows(page).getByRole('button', { name: 'Dismiss' }).first().waitFor();
  await page
    .getByRole('status', { name: 'Live updates' })
    .getByText('Live', { exact: true })
    .waitFor();
}

/**
 * Starts watching the page. What it gives resolves to the time, by the machine's clock, at which the
 * first frame in which `condition` holds has been drawn. The condition is JavaScript for the page.
 */
export async function watchFor(page: Page, condition: string): Promise<() => Promise<number>> {
  await page.evaluate(`void (window.painted = new Promise((resolve, reject) => {
    if (${condition}) return reject(new Error('It holds already.'));
    setTimeout(() => reject(new Error('It was never painted.')), 20000);
    const frame = () => (${condition}) ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(frame);
    requestAnimationFrame(frame);
  }))`);
  return () => page.evaluate<number>('window.painted');
}

/** Milliseconds from just before the button or key is released, or pressed, until its result is drawn. */
export async function timeInput(
  page: Page,
  condition: string,
  input: () => Promise<void>,
): Promise<number> {
  const painted = await watchFor(page, condition);
  const start = Date.now();
  await input();
  return (await painted()) - start;
}

/** Finding the target and moving there are not timed. */
export async function timeClick(page: Page, target: Locator, condition: string): Promise<number> {
  await target.hover();
  await page.mouse.down();
  await page.waitForTimeout(80);
  return timeInput(page, condition, () => page.mouse.up());
}
