/** How soon the sign-in form can be used, with nothing cached, on a slow machine and link. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from '@playwright/test';
import { median } from '../rig/table';
import { coldPage, LIVE_FORM, throttle } from './browser';
import { ofEarlier, whole, type Figure } from './figure';

const STARTS = 5;
const TIMEOUT_MS = 60_000;
const KEY_INTERVAL_MS = 25;

interface Times {
  /** The first frame that shows a key in the field. */
  typed: number;
  /** The first frame of the form that can sign in. */
  live: number;
  /** The longest time without a frame between the two. Keys that are pressed then show late. */
  pause: number;
}

const FIELD = `document.querySelector('input[name=email]')`;
const TYPED = `${FIELD}?.value`;

const FIELD_EXISTS = `new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error('There is no sign-in form.')), ${TIMEOUT_MS});
  const check = () => ${FIELD} && resolve();
  new MutationObserver(check).observe(document, { subtree: true, childList: true });
  check();
})`;

const WATCH = `window.times = new Promise((resolve) => {
  const times = { pause: 0 };
  let last;
  function frame() {
    const seen = { typed: ${TYPED}, live: document.querySelector('${LIVE_FORM}') };
    setTimeout(() => {
      const now = performance.now();
      if (times.typed && !times.live) times.pause = Math.max(times.pause, now - last);
      last = now;
      for (const name in seen) if (seen[name]) times[name] ??= now;
      if (times.typed && times.live) resolve(times);
    });
    requestAnimationFrame(frame);
  }
  requestAnimationFrame(frame);
})`;

/** A field that shows and takes no keys does not count. Keys before there is one would only slow the page. */
async function typeUntilTaken(page: Page): Promise<void> {
  await page.evaluate(FIELD_EXISTS);
  const deadline = Date.now() + TIMEOUT_MS;
  while (Date.now() < deadline) {
    await page.keyboard.insertText('a');
    if (await page.evaluate(TYPED)) return;
    await sleep(KEY_INTERVAL_MS);
  }
  throw new Error('The sign-in form took no typing.');
}

async function timeStart(browser: Browser, url: string): Promise<Times> {
  const page = await coldPage(browser);
  await throttle(page);
  await page.addInitScript(WATCH);
  await page.goto(`${url}/login`, { waitUntil: 'commit' });
  const [times] = await Promise.all([page.evaluate<Times>('window.times'), typeUntilTaken(page)]);
  await page.context().close();
  return times;
}

export async function timeSignIn(browser: Browser, url: string): Promise<Figure[]> {
  const starts: Times[] = [];
  for (let round = 0; round < STARTS; round++) starts.push(await timeStart(browser, url));
  const usual = (name: keyof Times): number => median(starts.map((times) => times[name]));
  return [
    ofEarlier('The sign-in form takes typing, cold and throttled', usual('typed'), 0.3, 'ms'),
    {
      what: 'The live sign-in form is drawn',
      measured: `${whole(usual('live'))} ms`,
      amount: { value: usual('live'), unit: 'ms' },
    },
    {
      what: 'The longest pause in drawing between the two',
      measured: `${whole(usual('pause'))} ms`,
    },
  ];
}
