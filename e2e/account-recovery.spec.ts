import { expect, newAddress, PASSWORD, test } from './fixtures';
import {
  at,
  expectLive,
  expectText,
  fill,
  fillSignIn,
  holdToast,
  logOut,
  openSignedIn,
  press,
  sidebarOf,
} from './page-actions';
import { authenticatorCode } from './world/authenticator';

test('a user with a recovery code replaces the lost authenticator, and corrects their name', async ({
  page,
  world,
  owner,
  member,
}) => {
  const user = await member(await owner.createOrganization('Clinic'), 'viewer');
  const lost = await user.api.call('POST', '/qrcode', { password: PASSWORD });
  const otp = await authenticatorCode(lost.secret);
  const { codes } = await user.api.call('POST', '/verify_otp', { otp });
  await user.api.call('POST', '/setup_mfa', { mfa_enabled: true, otp });

  await page.goto(`${world.url}/login`);
  await fillSignIn(page, user);
  await press(page, /recovery code/);
  await fill(page, { 'Recovery code': codes[0] });
  await press(page, 'Verify');
  await holdToast(page, 'Replace it');
  await expectLive(page);
  await press(page, 'Replace it');
  await press(page, 'Replace the authenticator');
  await fill(page, { Password: PASSWORD });
  const answer = page.waitForResponse(/replace_mfa\/qrcode/);
  await press(page, 'Show the QR code');
  const { secret } = (await (await answer).json()).data;
  await fill(page, { 'Authentication code': await authenticatorCode(secret) });
  await press(page, 'Replace');
  await expectText(page, 'Your authenticator was replaced.');
  await expect(user.api.call('GET', '/user')).rejects.toThrow('401');

  await page.goto(`${world.url}/account`);
  await fill(page, { 'First name': 'Night', 'Last name': 'Shift' });
  await press(page, 'Save the name');
  await expect(sidebarOf(page)).toContainText('Night Shift');
});

test("a reset link works in a signed-in browser, and the tab's next user starts afresh", async ({
  page,
  world,
  owner,
  member,
  inbox,
}) => {
  const client = await owner.createOrganization('Clinic');
  const [first, next] = [await member(client, 'viewer'), await member(client, 'viewer')];
  await openSignedIn(page, `${world.url}/agents?search=private`, first);
  await first.api.call('PUT', '/update_password', {
    current_password: PASSWORD,
    new_password: `${PASSWORD}!`,
  });
  await page.reload();
  await fillSignIn(page, next);
  await expectLive(page);
  await expect(page).toHaveURL(at('/organizations'));

  await owner.call('POST', '/reset_password', { email: next.email });
  await page.goto(await inbox.nextLink(next.email));
  await fill(page, { Password: 'a new password', 'Confirm password': 'a new password' });
  await press(page, 'Set the password');
  await expectText(page, 'Your password is set. Sign in with it.');
  await fillSignIn(page, { ...next, password: 'a new password' });
  await expectLive(page);
});

test('a logout during a network cut is said, and ends the session once the network is back', async ({
  page,
  context,
  world,
  owner,
  member,
}) => {
  await openSignedIn(
    page,
    `${world.url}/users`,
    await member(await owner.createOrganization('Clinic'), 'viewer'),
  );
  const session = owner.as(await page.evaluate(() => localStorage.redoubt_token));
  await context.setOffline(true);
  await logOut(page);
  await expectText(page, 'The server has not confirmed your logout.');
  expect(await session.call('GET', '/user')).toMatchObject({ first_name: 'Sample' });
  await context.setOffline(false);
  await expectText(page, 'The server has now ended the session');
  await expect(session.call('GET', '/user')).rejects.toThrow('401');
});

test('a mailed sign-in link says that it ends a password from a copied invitation, and asks for a new one', async ({
  page,
  ownWorld,
  inbox,
}) => {
  const { world, owner } = await ownWorld();
  const [client, email] = [await owner.createOrganization('Clinic'), newAddress()];
  const { invitation_link } = await owner.call('POST', `/organization/${client.entity_id}/user`, {
    email,
  });
  const link = Object.fromEntries(new URL(invitation_link).searchParams);
  await owner.call('POST', '/invitation/accept', { ...link, password: PASSWORD });
  await world.server.stop();
  await world.startServer(inbox.settings);

  await owner.call('POST', '/session/link', { email });
  await page.goto(await inbox.nextLink(email));
  await expectText(page, 'Your present password stops working.');
  await fill(page, { Password: 'a new password', 'Confirm password': 'a new password' });
  await press(page, 'Set the password');
  await expect(page).toHaveURL(at('/terms'));
  expect(
    (await owner.call('POST', '/login', { email, password: 'a new password' })).user,
  ).toMatchObject({ email_verified: true });
});
