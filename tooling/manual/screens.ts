/** The manual's pictures, and the way to each in the demo, as the provider's admin. */
import type { Page } from '@playwright/test';

const press = (page: Page, name: string | RegExp): Promise<void> =>
  page.getByRole('button', { name }).first().click();

async function openOutbreak(page: Page): Promise<void> {
  await page.goto('/incidents');
  await page.getByRole('link', { name: /on 12 hosts/ }).click();
  await page.getByRole('heading', { name: 'Checklist' }).waitFor();
}

/** The outbreak's alert on a host that has an agent, and so has kept copies. */
async function openAlert(page: Page): Promise<void> {
  await page.goto('/alerts');
  await page
    .getByRole('row', { name: /freight-files-01.*statement/ })
    .first()
    .click();
  await page.getByRole('button', { name: 'Restore…' }).waitFor();
}

const at =
  (path: string) =>
  async (page: Page): Promise<void> => {
    await page.goto(path);
  };

/** In this order: each starts from the data and the organization that the one before has left. */
export const SCREENS: Record<string, (page: Page) => Promise<void>> = {
  incident: openOutbreak,
  overview: at('/overview'),
  organizations: at('/organizations'),
  async queue(page) {
    // Which ends the banner.
    await openOutbreak(page);
    await press(page, /^Acknowledge$/);
    await page.getByText('Acknowledged', { exact: true }).first().waitFor();
    await openAlert(page);
  },
  damage: at('/damage'),
  agents: at('/agents'),
  downloads: at('/downloads'),
  async restore(page) {
    await openAlert(page);
    await press(page, 'Restore…');
    await press(page, /^Restore \d+ files/);
    await page.getByRole('dialog').getByText('restored and verified').waitFor();
  },
  async settings(page) {
    await page.goto('/settings-policy');
    await page.getByRole('combobox', { name: 'Organization' }).fill('Example Freight');
    await page.getByRole('option', { name: 'Example Freight' }).click();
    await page.getByText('locked by the provider').waitFor();
  },
  report: at('/report'),
};
