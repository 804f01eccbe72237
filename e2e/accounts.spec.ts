import { startCaptcha } from '../server/src/testing/outside/captcha';
import { expect, newAddress, PASSWORD, test } from './fixtures';
import {
  at,
  chooseFromMenu,
  expectHeading,
  expectLive,
  expectText,
  fill,
  fillSignIn,
  openSignedIn,
  press,
  sidebarOf,
} from './page-actions';

const PASSPHRASE = 'длинная фраза 長い合言葉 with spaces';
const choose = (password: string) => ({ Password: password, 'Confirm password': password });

test('sign-up: unverified until confirmed, with resend, and opening the link does not use it up', async ({
  page,
  otherBrowser,
  world,
  inbox,
}) => {
  const email = newAddress();
  await page.goto(`${world.url}/login`);
  // Leaving the empty field shows its message, which must not move the link from under a slow press.
  await page.getByLabel('Email', { exact: true }).focus();
  await page.getByRole('link', { name: 'Create an account' }).click({ delay: 200 });
  await fill(page, {
    'First name': '新規',
    Email: ` ${email.toUpperCase()} `,
    ...choose(PASSPHRASE),
    'Organization name': 'Självservice',
  });
  await press(page, 'Sign up');
  await expect(page).toHaveURL(at('/login'));
  await inbox.nextLink(email);

  await fillSignIn(page, { email, password: PASSPHRASE });
  await expectText(page, 'Please visit your email and verify the account first');
  await press(page, 'Resend the link');
  const link = await inbox.nextLink(email);
  await otherBrowser.goto(link);
  await expectHeading(otherBrowser, 'Confirm your address');

  await page.goto(link);
  await press(page, 'Confirm');
  await expectHeading(page, 'Your address is confirmed');
  await press(page, 'Accept the terms');
  await expect(page).toHaveURL(at('/organizations'));
  await expect(page.getByRole('textbox', { name: 'Organization' })).toBeDisabled();
  await expect(sidebarOf(page).getByRole('link')).toHaveText([
    'Overview',
    'Incidents',
    'Alerts',
    'Damage',
    'Users',
    'API Keys',
    'Downloads',
    'Agents',
    'Audit Trail',
    'Monthly Report',
    'Settings & Policies',
    'Documentation',
    'Wiper Alerts',
    'Wiper Damage',
    'Wiper Agents',
  ]);
  await page.goto(world.url);
  await expect(page).toHaveURL(at('/alerts'));
  await otherBrowser.reload();
  await expectHeading(otherBrowser, 'This link no longer works');
});

test('a forgotten password is reset by mail, which ends the old session', async ({
  page,
  otherBrowser,
  world,
  inbox,
  owner,
  member,
}) => {
  const user = await member(await owner.createOrganization('Client'), 'analyst');
  await openSignedIn(otherBrowser, `${world.url}/alerts`, user);
  await page.goto(`${world.url}/login`);
  await fill(page, { Email: user.email });
  await page.getByRole('link', { name: 'Forgot your password?' }).click();
  await press(page, 'Send the link');
  await expect(page).toHaveURL(
    `${world.url}/login?email=${encodeURIComponent(user.email)}&from=forgot-password`,
  );

  await page.goto(await inbox.nextLink(user.email));
  await fill(page, choose(PASSPHRASE));
  await press(page, 'Set the password');
  await expect(page).toHaveURL(`${world.url}/login`);
  await expect(otherBrowser).toHaveURL(at('/login'));
  await fillSignIn(page, { ...user, password: PASSPHRASE });
  await expectLive(page);
});

test('a mailed link signs in; sessions are listed and revoked; a new password ends the others', async ({
  page,
  otherBrowser,
  world,
  inbox,
  owner,
  member,
}) => {
  const user = await member(await owner.createOrganization('Client'), 'viewer');
  await page.goto(`${world.url}/session/login`);
  await fill(page, { Email: user.email });
  await press(page, 'Send the link');
  await page.goto(await inbox.nextLink(user.email));
  await press(page, 'Continue');
  await expectLive(page);

  await openSignedIn(otherBrowser, `${world.url}/alerts`, user);
  await chooseFromMenu(page, 'Account', 'Sign-in and sessions');
  const picker = page.locator('input[type=file]');
  await picker.setInputFiles({
    name: 'me.jpg',
    mimeType: 'image/jpeg',
    buffer: Buffer.from('text'),
  });
  await expectText(page, 'me.jpg could not be read as a picture.');
  await picker.setInputFiles({
    name: 'me.jpg',
    mimeType: 'image/jpeg',
    buffer: await page.screenshot({ type: 'jpeg' }),
  });
  const avatar = sidebarOf(page).getByRole('group', { name: 'You' }).locator('img');
  await expect(avatar).toHaveJSProperty('naturalWidth', 96);
  await press(page, 'Remove the picture');
  await expect(avatar).toHaveCount(0);

  const sessions = page.getByRole('list', { name: 'Active sessions' }).getByRole('listitem');
  await expect(sessions).toHaveCount(3);
  await sessions
    .filter({ hasText: /Chrome on Linux127\.0\.0\.1 · Password/ })
    .getByRole('button', { name: 'Revoke' })
    .click();
  await expect(otherBrowser).toHaveURL(at('/login'));
  await expect(sessions).toHaveCount(2);

  await chooseFromMenu(page, 'Account', 'Update Password');
  // 32em, in the console's type of 14 px.
  await expect(page.getByRole('dialog')).toHaveCSS('width', '448px');
  await fill(page, {
    'Current password': 'mistyped',
    'New password': PASSPHRASE,
    'Confirm new password': PASSPHRASE,
  });
  await press(page, 'Save');
  await expect(page.getByLabel('Current password')).toHaveAttribute('aria-invalid', 'true');
  await fill(page, { 'Current password': PASSWORD });
  await press(page, 'Save');
  await expectText(page, 'Your password has been updated.');
  await expect(user.api.call('GET', '/user')).rejects.toThrow('401');
  await page.reload();
  await expect(sessions).toHaveCount(1);
});

test("with a captcha, new terms and no mail service: the operator's link, and a copied invitation", async ({
  page,
  otherBrowser,
  ownWorld,
}) => {
  test.slow();
  const captcha = await startCaptcha();
  const { world } = await ownWorld(captcha.settings);
  await page.goto(`${world.url}/signup`);
  await expectHeading(page, 'Sign-up is off');
  await page.getByRole('link', { name: 'Back to sign-in' }).click();
  await expectHeading(page, 'Sign in');
  await expect(page.getByRole('button', { name: /^Continue with/ })).toHaveCount(0);
  await page.goto(`${world.url}/reset-password?email=owner@example.com`);
  await press(page, 'Send the link');
  await expectText(page, 'Complete the captcha first.');
  const solved = page.waitForResponse('**/solve');
  await page.getByLabel('I am not a robot').check();
  await solved;
  await expect(page.getByText('Complete the captcha first.')).toHaveCount(0);
  await press(page, 'Send the link');
  await expect(page).toHaveURL(/from=forgot-password/);
  await captcha.stop();

  await world.server.stop();
  const [link] = (await world.redoubt('user reset-password owner@example.com')).match(/http\S+/);
  await world.run('echo "Terms of the second edition" > terms.txt').succeeds();
  await world.startServer({ REDOUBT_TERMS_FILE: 'terms.txt', REDOUBT_TERMS_VERSION: '2' });
  await page.goto(link);
  await fill(page, choose(PASSPHRASE));
  await press(page, 'Set the password');
  await expectText(page, 'Terms of the second edition');
  await press(page, 'Accept the terms');

  await sidebarOf(page).getByRole('link', { name: 'Users' }).click();
  await press(page, 'Invite');
  await fill(page, { Email: 'copied@example.com', 'First name': 'Copied' });
  await press(page, 'Send the invitation');
  const invitation = await page.getByRole('figure', { name: 'Invitation link' }).textContent();
  const ownTab = await page.context().newPage();
  await ownTab.goto(invitation);
  await expectText(ownTab, 'You are signed in as owner@example.com.');
  await ownTab.close();
  await otherBrowser.goto(invitation);
  await press(page, 'Done');
  await fill(otherBrowser, choose(PASSWORD));
  await press(otherBrowser, 'Accept the invitation');
  await expect(otherBrowser).toHaveURL(at('/terms'));
  await expectText(page, 'copied@example.com (not verified)');
});
