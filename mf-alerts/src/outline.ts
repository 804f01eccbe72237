import type { RemoteOutline } from '@redoubt/shared-contracts/remote';

export const outline: RemoteOutline = {
  title: 'Alerts',
  views: [
    {
      id: 'alerts',
      title: 'Alerts',
      path: '/alerts',
      layout: 'main',
      audience: 'member',
      menu: {
        label: 'Alerts',
        icon: 'alert',
        order: 20,
        count: { path: '/alerts/grouped/count', refresh_on: 'alert' },
      },
    },
  ],
};
