import type { RemoteOutline } from '@redoubt/shared-contracts/remote';

const screen = { layout: 'main', audience: 'member' } as const;

export const outline: RemoteOutline = {
  title: 'Organizations',
  views: [
    {
      ...screen,
      id: 'overview',
      title: 'Overview',
      path: '/overview',
      menu: { label: 'Overview', icon: 'checklist', order: 12 },
    },
    {
      ...screen,
      id: 'organizations',
      title: 'Organizations',
      path: '/organizations',
      menu: { label: 'Organizations', icon: 'building', order: 10, audience: 'provider' },
    },
    { ...screen, id: 'deleted', title: 'Deleted organizations', path: '/organizations/deleted' },
    { ...screen, id: 'brand', title: 'Brand', path: '/organizations/brand' },
    { ...screen, id: 'staff', title: 'Platform staff', path: '/organizations/staff' },
    {
      ...screen,
      id: 'users',
      title: 'Users',
      path: '/users',
      menu: { label: 'Users', icon: 'people', order: 30 },
    },
    { ...screen, id: 'sign-in', title: 'Sign-in rules', path: '/users/sign-in' },
    {
      ...screen,
      id: 'api-keys',
      title: 'API Keys',
      path: '/api-keys',
      menu: { label: 'API Keys', icon: 'key', order: 40 },
    },
    {
      ...screen,
      id: 'releases',
      title: 'Releases',
      path: '/releases',
      audience: 'platform-admin',
      menu: { label: 'Releases', icon: 'apps', order: 95 },
    },
    // Each alert queue links to the channels under its own path.
    {
      ...screen,
      id: 'notifications',
      title: 'Notifications',
      path: '/alerts/notifications',
      variant: 'ransomware',
    },
    {
      ...screen,
      id: 'wiper-notifications',
      title: 'Wiper notifications',
      path: '/wiper/alerts/notifications',
      variant: 'wiper',
    },
  ],
};
