import type { RemoteOutline } from '@redoubt/shared-contracts/remote';

const screen = { layout: 'main', audience: 'member' } as const;

export const outline: RemoteOutline = {
  title: 'Incidents',
  views: [
    {
      ...screen,
      id: 'incidents',
      title: 'Incidents',
      path: '/incidents',
      menu: {
        label: 'Incidents',
        icon: 'incident',
        order: 15,
        count: { path: '/incidents/count?scope=managed', refresh_on: 'incident' },
      },
      banner: { path: '/incidents/banner?scope=managed', refresh_on: 'incident' },
    },
    { ...screen, id: 'incident', title: 'Incident', path: '/incidents/:id' },
    { ...screen, id: 'report', title: 'Incident report', path: '/incidents/:id/report' },
  ],
  slots: [{ slot: 'alert.summary', id: 'incident-of-alert', title: 'The link to its incident' }],
};
