import { randomUUID } from 'node:crypto';
import type { Page } from '@playwright/test';
import { startOpenId } from '../server/src/testing/outside/openid';
import { expect, newAddress, PASSWORD, test } from './fixtures';
import {
  chooseFromMenu,
  expectHeading,
  expectLive,
  expectText,
  fill,
  logOut,
  openSignedIn,
  press,
} from './page-actions';

async function passProvider(page: Page, login: string) {
  await fill(page, { Login: login });
  await press(page, 'Continue');
}

test('single sign-on is set up, tested, linked, required, and joined by invitation', async ({
  page,
  otherBrowser,
  world,
  inbox,
  owner,
  member,
}) => {
  test.slow();
  const domain = `${randomUUID().slice(0, 8)}.example`;
  const client = await owner.createOrganization('Client');
  const admin = await member(client, 'admin', newAddress(domain));
  await member(await owner.createOrganization('Elsewhere'), 'admin', admin.email);

  await openSignedIn(page, `${world.url}/users/sign-in`, admin);
  const provider = await startOpenId([
    await page.getByRole('figure', { name: 'Redirect URI' }).textContent(),
  ]);
  await fill(page, {
    Issuer: `${provider.issuer}/.well-known/openid-configuration`,
    'Client id': provider.client_id,
    'Client secret': provider.client_secret,
    'Email domains': 'unproven.example',
    'Name on the button': 'Staff login',
  });
  await press(page, 'Save the provider');
  await expect(page.getByLabel('Email domains')).toHaveAttribute('aria-invalid', 'true');
  await fill(page, { 'Email domains': `@${domain.toUpperCase()}` });
  await press(page, 'Save the provider');
  await page.getByRole('link', { name: 'Test' }).click();
  await press(page, 'Continue with Staff login');
  await passProvider(page, admin.email);
  await expectHeading(page, 'The test passed');
  await page.getByRole('link', { name: 'Go back' }).click();
  await page.getByRole('checkbox', { name: /^Require single sign-on/ }).check();
  await press(page, 'Save the provider');

  await expectHeading(page, `${client.name} requires single sign-on`);
  await page.getByRole('link', { name: 'Link your account' }).click();
  await press(page, 'Link Staff login');
  await fill(page, { Password: PASSWORD });
  await press(page, 'Continue');
  await passProvider(page, admin.email);
  await expect(page.getByRole('button', { name: 'Remove Staff login' })).toBeVisible();

  await logOut(page);
  await fill(page, { Email: admin.email });
  await press(page, 'Continue with Staff login');
  await passProvider(page, admin.email);
  await expectLive(page);
  await expect(page.getByRole('textbox', { name: 'Organization' })).toHaveValue(client.name);
  await chooseFromMenu(page, 'Account', 'Update Password');
  await expectText(page, 'You came in through single sign-on.');

  const colleague = newAddress(domain);
  await owner.call('POST', `/organization/${client.entity_id}/user`, { email: colleague });
  await otherBrowser.goto(`${world.url}/login`);
  await fill(otherBrowser, { Email: colleague });
  await press(otherBrowser, 'Continue with Staff login');
  await passProvider(otherBrowser, colleague);
  await expectHeading(otherBrowser, 'Login Failed');
  await otherBrowser.goto(await inbox.nextLink(colleague));
  await press(otherBrowser, 'Accept with Staff login');
  await passProvider(otherBrowser, colleague);
  await press(otherBrowser, 'Accept the terms');
  await expectLive(otherBrowser);
  await provider.stop();
});

test('a callback that this tab did not start fails', async ({ page, world }) => {
  await page.goto(`${world.url}/oauth/callback?code=stolen&state=guessed`);
  await expectHeading(page, 'Login Failed');
  await expect(page.getByText('Error', { exact: true })).toBeVisible();
});
