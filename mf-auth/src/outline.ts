import type { RemoteOutline } from '@redoubt/shared-contracts/remote';

export const outline: RemoteOutline = {
  title: 'Sign-in',
  views: [
    { id: 'login', title: 'Sign in', path: '/login', layout: 'login', audience: 'signed-out' },
    { id: 'setup', title: 'Set up', path: '/setup', layout: 'login', audience: 'signed-out' },
    { id: 'terms', title: 'Terms of service', path: '/terms', layout: 'login', audience: 'member' },
    {
      id: 'mfa',
      title: 'Multi-factor authentication',
      path: '/mfa',
      layout: 'main',
      audience: 'member',
    },
    { id: 'update-password', title: 'Update Password', layout: 'dialog', audience: 'member' },
  ],
};
