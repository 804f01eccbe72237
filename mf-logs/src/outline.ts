import type { RemoteOutline } from '@redoubt/shared-contracts/remote';

const screen = { layout: 'main', audience: 'member' } as const;

export const outline: RemoteOutline = {
  title: 'Logs',
  views: [
    { ...screen, id: 'crash-logs', title: 'Crash logs', path: '/crash-logs' },
    {
      ...screen,
      id: 'suspicious-processes',
      title: 'Suspicious processes',
      path: '/suspicious-processes',
    },
    { ...screen, id: 'performance', title: 'Performance Metrics', path: '/performance' },
    {
      ...screen,
      id: 'audit',
      title: 'Audit Trail Logs',
      path: '/audit',
      menu: { label: 'Audit Trail', icon: 'history', order: 70 },
    },
  ],
};
