/** Remakes `docs/images` from a demo of its own, with new sample data in a scratch folder. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { startDemo } from '../../server/src/operations/demo/demo';
import type { SignIn } from '../../server/src/operations/demo/people';
import { findBrowser } from '../programs';
import { ROOT } from '../workspaces';
import { SCREENS } from './screens';

async function signIn(page: Page, { email, password }: SignIn): Promise<void> {
  await page.goto('/login');
  await page.getByLabel('Email', { exact: true }).fill(email);
  await page.getByLabel('Password', { exact: true }).fill(password);
  await page.getByRole('button', { name: 'Sign in', exact: true }).click();
  await page.getByRole('navigation', { name: 'Main' }).waitFor();
}

/** Chromium writes WebP, at half a PNG's size; Playwright's own call does not offer it. */
async function capture(page: Page): Promise<Buffer> {
  const session = await page.context().newCDPSession(page);
  const shoot = async (): Promise<string> =>
    (await session.send('Page.captureScreenshot', { format: 'webp', quality: 80 })).data;
  await page.mouse.move(0, 0);
  await page
    .getByRole('status', { name: 'Live updates', includeHidden: true })
    .getByText('Live', { exact: true })
    .waitFor();
  await page.waitForLoadState('networkidle');
  // A screen is ready when it has stopped changing.
  for (let earlier = '', attempt = 0; attempt < 30; attempt++) {
    const picture = await shoot();
    if (picture === earlier) return Buffer.from(picture, 'base64');
    earlier = picture;
    await page.waitForTimeout(1500);
  }
  throw new Error(`${page.url()} keeps changing`);
}

async function takePictures(baseURL: string, admin: SignIn): Promise<void> {
  const browser = await chromium.launch({ executablePath: findBrowser() });
  try {
    const page = await browser.newPage({
      baseURL,
      viewport: { width: 1440, height: 900 },
      locale: 'en-GB',
      timezoneId: 'UTC',
      reducedMotion: 'reduce',
    });
    page.setDefaultTimeout(90_000);
    await signIn(page, admin);
    for (const [name, open] of Object.entries(SCREENS)) {
      await open(page);
      const picture = await capture(page);
      writeFileSync(join(ROOT, `docs/images/${name}.webp`), picture);
      console.log(`${name}.webp: ${Math.round(picture.length / 1000)} kB`);
    }
  } finally {
    await browser.close();
  }
}

function fail(error: unknown): void {
  console.error(error);
  process.exitCode = 1;
}

async function main(folder: string): Promise<void> {
  const demo = await startDemo(folder, { PORT: '0' }, { onProgress: console.log, onFatal: fail });
  try {
    const admin = demo.sample.signIns.find(({ email }) => email.startsWith('provider-admin@'));
    if (!admin) throw new Error("The demo has no provider's admin");
    await takePictures(demo.server.url, admin);
  } finally {
    await demo.stop();
  }
}

const scratch = mkdtempSync(join(tmpdir(), 'redoubt-pictures-'));
void main(scratch)
  .catch(fail)
  .finally(() => rmSync(scratch, { recursive: true, force: true }));
