import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { OWNER, type Credentials } from './fixtures';

export const at = (path: string) => (url: URL) => url.pathname === path;

export const press = (page: Page, name: string | RegExp) =>
  page.getByRole('button', { name, exact: true }).click();

export async function fill(page: Page, fields: Record<string, string>) {
  for (const [label, text] of Object.entries(fields))
    await page.getByLabel(label, { exact: true }).fill(text);
}

export const expectText = (page: Page, text: string | RegExp) =>
  expect(page.getByText(text).first()).toBeVisible();

export const expectHeading = (page: Page, name: string | RegExp) =>
  expect(page.getByRole('heading', { name, exact: true })).toBeVisible();

export async function fillSignIn(page: Page, { email, password }: Credentials = OWNER) {
  await fill(page, { Email: email, Password: password });
  await press(page, 'Sign in');
}

/** Opens a page of the console, signing in on the way. */
export async function openSignedIn(page: Page, url: string, credentials = OWNER) {
  await page.goto(url);
  await fillSignIn(page, credentials);
  await expectLive(page);
}

export async function logOut(page: Page) {
  await sidebarOf(page).getByRole('button', { name: 'Logout' }).click();
  await expect(page).toHaveURL(at('/login'));
}

export function expectLive(page: Page) {
  return expect(page.getByRole('status', { name: 'Live updates' })).toHaveText('Live');
}

export function sidebarOf(page: Page) {
  return page.getByRole('navigation', { name: 'Main' });
}

export function rowsOf(page: Page, table: string) {
  return page.getByRole('table', { name: table, exact: true }).locator('tbody tr');
}

export async function chooseFromMenu(page: Page, menu: string, item: string) {
  await press(page, menu);
  await page.getByRole('menuitem', { name: item, exact: true }).click();
}

export async function switchTo(page: Page, organization: { name: string }) {
  await page.getByRole('combobox', { name: 'Organization' }).fill(organization.name);
  await page.getByRole('option', { name: organization.name }).first().click();
}

/** A toast goes after five seconds, unless the pointer is on it. */
export const holdToast = (page: Page, action: string) =>
  page.getByRole('button', { name: action, exact: true }).hover();

export const openTab = (page: Page, name: string) =>
  page.getByRole('tab', { name, exact: true }).last().click();
export const goTo = (page: Page, screen: string | RegExp) =>
  sidebarOf(page).getByRole('link', { name: screen, exact: true }).click();
export const commandsOf = (page: Page) =>
  page.getByRole('list', { name: 'Commands' }).getByRole('listitem');

export async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page })
    .exclude('[data-tabster-dummy]')
    .setLegacyMode()
    .analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}
