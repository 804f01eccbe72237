import type { RemoteOutline } from '@redoubt/shared-contracts/remote';

const screen = { layout: 'main', audience: 'member', variant: 'wiper' } as const;
const ofAgents = { ...screen, within: '/wiper/agents' };

export const outline: RemoteOutline = {
  title: 'Wiper',
  views: [
    {
      ...screen,
      id: 'alerts',
      title: 'Wiper alerts',
      path: '/wiper/alerts',
      menu: {
        group: 'Wiper',
        label: 'Alerts',
        icon: 'alert',
        order: 200,
        count: { path: '/wiper/alerts/count?scope=managed', refresh_on: 'wiper_alert' },
      },
    },
    {
      ...screen,
      id: 'damage',
      title: 'Wiper damage',
      path: '/wiper/damage',
      menu: { group: 'Wiper', label: 'Damage', icon: 'damage', order: 205 },
    },
    {
      ...screen,
      id: 'agents',
      title: 'Wiper agents',
      path: '/wiper/agents',
      menu: { group: 'Wiper', label: 'Agents', icon: 'desktop', order: 210 },
    },
    { ...screen, id: 'allow-list', title: 'Wiper allow-list', path: '/wiper/alerts/allow-list' },

    { ...screen, id: 'commands', title: 'Wiper commands', path: '/wiper/agents/commands' },
    { ...ofAgents, id: 'crash-logs', title: 'Wiper crash logs', path: '/wiper/crash-logs' },
    {
      ...ofAgents,
      id: 'suspicious-processes',
      title: 'Wiper suspicious processes',
      path: '/wiper/suspicious-processes',
    },
    {
      ...ofAgents,
      id: 'performance',
      title: 'Wiper performance metrics',
      path: '/wiper/performance',
    },
  ],
  slots: [
    { slot: 'alert.tab', id: 'alert-damage', title: 'Damage', variant: 'wiper', order: -1 },
    { slot: 'agent.tab', id: 'agent-damage', title: 'Wiper damage', variant: 'wiper', order: -1 },
  ],
};
