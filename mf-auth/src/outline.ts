import type { Audience, RemoteOutline, ViewDescription } from '@redoubt/shared-contracts/remote';

function step(id: string, title: string, path: string, audience: Audience): ViewDescription {
  return { id, title, path, audience, layout: 'login' };
}

export const outline: RemoteOutline = {
  title: 'Sign-in',
  views: [
    step('login', 'Sign in', '/login', 'signed-out'),
    step('setup', 'Set up', '/setup', 'signed-out'),
    step('signup', 'Sign up', '/signup', 'signed-out'),
    step('confirm-email', 'Confirm your address', '/confirm-email', 'signed-out'),
    step('reset-password', 'Reset your password', '/reset-password', 'signed-out'),
    step('session-login', 'Sign in by link', '/session/login', 'signed-out'),
    step('session-reset', 'Choose a password', '/session/reset-password', 'signed-out'),
    step('invitation', 'Invitation', '/invitation', 'anyone'),
    step('oauth-callback', 'Signing in', '/oauth/callback/:organization?', 'anyone'),
    step('oauth-test', 'Test single sign-on', '/oauth/test', 'member'),
    step('terms', 'Terms of service', '/terms', 'member'),
    {
      id: 'mfa',
      title: 'Multi-factor authentication',
      path: '/mfa',
      layout: 'main',
      audience: 'member',
      personal: true,
    },
    {
      id: 'account',
      title: 'Sign-in and sessions',
      path: '/account',
      layout: 'main',
      audience: 'member',
      personal: true,
    },
    { id: 'update-password', title: 'Update Password', layout: 'dialog', audience: 'member' },
  ],
};
