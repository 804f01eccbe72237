import type { Page } from '@playwright/test';
import { LIVE_FORM, signInToQueue } from './browser';

/** In kB, as sent. CI holds the build to them. */
export const SCRIPT_BUDGETS = { signIn: 265, queue: 391 };

/** Follows a link to a queue with nothing cached, signing in on the way. The second figure includes the first. */
export async function weighScripts(
  page: Page,
  link: string,
  credentials?: Parameters<typeof signInToQueue>[1],
): Promise<typeof SCRIPT_BUDGETS> {
  // What the shell fetches when idle comes after the queue is usable.
  await page.addInitScript(
    `Object.defineProperty(navigator, 'connection', { value: { saveData: true } })`,
  );
  const sizes: Promise<number>[] = [];
  page.on('request', (request) => {
    if (request.resourceType() === 'script')
      sizes.push(request.sizes().then(({ responseBodySize }) => responseBodySize));
  });
  const sum = async (): Promise<number> =>
    (await Promise.all(sizes)).reduce((total, size) => total + size, 0) / 1000;

  await page.goto(link);
  await page.locator(LIVE_FORM).waitFor();
  const signIn = await sum();
  await signInToQueue(page, credentials);
  return { signIn, queue: await sum() };
}
