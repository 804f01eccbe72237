import { defineConfig } from '@playwright/test';
import { findBrowser, findFirefox } from './tooling/programs';

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/world/prepare.ts',
  fullyParallel: true,
  workers: 2,
  // The journeys take longest, so they start first and no core waits for them at the end.
  projects: [
    { name: 'journeys', testMatch: 'journeys.spec.ts' },
    {
      name: 'journeys-firefox',
      testMatch: 'journeys.spec.ts',
      // The Firefox that people install, not Playwright's own build. Playwright 1.65 and 1.66 cannot drive its ESR.
      use: {
        browserName: 'firefox',
        channel: 'moz-firefox',
        launchOptions: { executablePath: findFirefox() },
      },
    },
    { name: 'screens', testIgnore: 'journeys.spec.ts' },
  ],
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: [['list'], ['./tooling/skips/playwright-reporter.ts']],
  use: {
    channel: 'chromium',
    viewport: { width: 1440, height: 900 },
    contextOptions: { reducedMotion: 'reduce' },
    serviceWorkers: 'block',
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findBrowser(), args: ['--disable-quic', '--disable-gpu'] },
  },
});
