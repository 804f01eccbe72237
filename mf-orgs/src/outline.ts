import type { RemoteOutline } from '@redoubt/shared-contracts/remote';

export const outline: RemoteOutline = {
  title: 'Organizations',
  views: [
    {
      id: 'organizations',
      title: 'Organizations',
      path: '/organizations',
      layout: 'main',
      audience: 'member',
      menu: { label: 'Organizations', icon: 'building', order: 10, audience: 'provider' },
    },
    {
      id: 'api-keys',
      title: 'API Keys',
      path: '/api-keys',
      layout: 'main',
      audience: 'member',
      menu: { label: 'API Keys', icon: 'key', order: 40 },
    },
  ],
};
