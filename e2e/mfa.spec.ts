import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { expect, newAddress, PASSWORD, test } from './fixtures';
import {
  at,
  chooseFromMenu,
  expectHeading,
  expectLive,
  expectText,
  fill,
  fillSignIn,
  logOut,
  openSignedIn,
  press,
} from './page-actions';
import { authenticatorCode } from './world/authenticator';

async function enrol(page: Page) {
  await fill(page, { Password: PASSWORD });
  await press(page, 'Show the QR code');
  await expect(page.getByRole('img', { name: /QR code/ })).toBeVisible();
  const secret = await page.getByRole('figure', { name: 'Secret' }).textContent();
  await enterCode(page, secret, 'Turn on');
  const codes = (await page.getByRole('figure', { name: 'Recovery codes' }).textContent()).split(
    '\n',
  );
  return { secret, codes };
}

/** As an app shows it, with a space in the middle. */
async function enterCode(page: Page, secret: string, button: string) {
  await fill(page, {
    'Authentication code': (await authenticatorCode(secret)).replace(/^.../, '$& '),
  });
  await page.getByRole('button', { name: button, exact: true }).last().click();
}

async function recoverWith(page: Page, code: string) {
  await fill(page, { 'Recovery code': code });
  await press(page, 'Verify');
}

async function passProvider(page: Page, login: string) {
  await fill(page, { Login: login });
  await press(page, 'Continue');
}

test('recovery codes are downloaded, work once and are renewed; MFA is turned off', async ({
  page,
  world,
  owner,
  member,
}) => {
  test.slow();
  const user = await member(await owner.createOrganization('Client'), 'analyst');
  await openSignedIn(page, `${world.url}/alerts`, user);
  await chooseFromMenu(page, 'Account', 'MFA');
  const { secret, codes } = await enrol(page);
  expect(new Set(codes).size).toBe(10);
  const download = page.waitForEvent('download');
  await press(page, 'Download');
  expect(await readFile(await (await download).path(), 'utf8')).toBe(`${codes.join('\n')}\n`);
  await press(page, 'I have saved them');

  for (const attempt of [[codes[0]], [codes[0], codes[1].toUpperCase()]]) {
    await logOut(page);
    await fillSignIn(page, user);
    await press(page, 'Use a recovery code');
    if (attempt.length > 1) {
      await recoverWith(page, attempt[0]);
      await expectText(page, 'wrong, or has been used');
    }
    await recoverWith(page, attempt.at(-1));
    await expectLive(page);
  }

  await chooseFromMenu(page, 'Account', 'MFA');
  await expectText(page, 'You have 8 recovery codes left.');
  await press(page, 'Renew recovery codes');
  await enterCode(page, secret, 'Renew');
  await expect(page.getByRole('figure', { name: 'Recovery codes' })).not.toContainText(codes[2]);
  await press(page, 'I have saved them');
  await expectText(page, 'You have 10 recovery codes left.');
  await press(page, 'Turn off');
  await fill(page, { Password: PASSWORD });
  await enterCode(page, secret, 'Turn off');
  await expectText(page, 'Multi-factor Authentication has been deactivated successfully');
});

test('a linked social account signs in, or answers the challenge, but never both', async ({
  page,
  world,
  owner,
  member,
}) => {
  const user = await member(await owner.createOrganization('Client'), 'analyst');
  await page.goto(`${world.url}/login`);
  await expect(page.getByRole('button', { name: /^Continue with/ })).toHaveText([
    /Google/,
    /Okta/,
    /Facebook/,
    /GitHub/,
    /LinkedIn/,
  ]);
  await press(page, 'Continue with GitHub');
  await passProvider(page, user.email);
  await expectHeading(page, 'Login Failed');

  await openSignedIn(page, `${world.url}/account`, user);
  await press(page, 'Link GitHub');
  await fill(page, { Password: PASSWORD });
  await press(page, 'Continue');
  await passProvider(page, user.email);
  await expect(page.getByRole('button', { name: 'Remove GitHub' })).toBeVisible();
  await chooseFromMenu(page, 'Account', 'MFA');
  const { secret } = await enrol(page);

  await logOut(page);
  await fillSignIn(page, user);
  await press(page, 'Confirm with GitHub');
  await passProvider(page, user.email);
  await expectLive(page);

  await logOut(page);
  await press(page, 'Continue with GitHub');
  await passProvider(page, user.email);
  await expectHeading(page, 'Confirm that it is you');
  await expect(page.getByRole('button', { name: 'Confirm with GitHub' })).toHaveCount(0);
  await enterCode(page, secret, 'Verify');
  await expect(page).toHaveURL(at('/alerts'));
  expect(JSON.parse(await page.evaluate(() => localStorage.redoubt_login_type))).toEqual({
    type: 'social',
    provider: 'github',
  });

  await chooseFromMenu(page, 'Account', 'Sign-in and sessions');
  await press(page, 'Remove GitHub');
  await fill(page, { Password: PASSWORD });
  await press(page, 'Remove');
  await expect(page.getByRole('button', { name: 'Link GitHub' })).toBeVisible();
});

test('someone who signed up through Google cannot remove that last way in', async ({
  page,
  world,
}) => {
  await page.goto(`${world.url}/login`);
  await press(page, 'Continue with Google');
  await passProvider(page, newAddress());
  await press(page, 'Accept the terms');
  await chooseFromMenu(page, 'Account', 'Sign-in and sessions');
  await expect(page.getByRole('button', { name: 'Remove Google' })).toBeDisabled();
});

test("an organization requires MFA, and its admin resets a lost phone's", async ({
  page,
  otherBrowser,
  world,
  owner,
  member,
}) => {
  const client = await owner.createOrganization('Client');
  const user = await member(client, 'analyst');
  await openSignedIn(otherBrowser, `${world.url}/agents`, user);
  await openSignedIn(page, `${world.url}/users/sign-in`, await member(client, 'admin'));
  await page.getByRole('checkbox', { name: /^Require MFA/ }).check();
  await press(page, 'Save the rule');

  for (const each of [otherBrowser, page]) {
    await expect(each).toHaveURL(at('/mfa'));
    await enrol(each);
    await press(each, 'I have saved them');
  }
  await expect(otherBrowser).toHaveURL(at('/agents'));
  await page.getByRole('tab', { name: 'People' }).click();
  await chooseFromMenu(page, 'Actions for Sample analyst', 'Reset MFA');
  await press(page, 'Reset MFA');
  await expect(otherBrowser).toHaveURL(at('/login'));
  await fillSignIn(otherBrowser, user);
  await expect(otherBrowser).toHaveURL(at('/mfa'));
});

test("a client that requires MFA is closed to its provider's staff without it, and does not look quiet", async ({
  page,
  world,
  owner,
  member,
}) => {
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  const client = await owner.createOrganization('Strict', { managed_by: provider.entity_id });
  await (
    await member(client, 'admin')
  ).api.call('PUT', '/organization/sign_in_policy', { require_mfa: true });
  await openSignedIn(page, `${world.url}/organizations`, await member(provider, 'analyst'));
  await expect(page.getByRole('row', { name: client.name })).toContainText('Needs MFA');
  await page.getByRole('link', { name: client.name }).click();
  await expectHeading(page, `${client.name} requires multi-factor authentication`);
});
