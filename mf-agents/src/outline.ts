import type { RemoteOutline } from '@redoubt/shared-contracts/remote';

export const outline: RemoteOutline = {
  title: 'Agents',
  views: [
    {
      id: 'downloads',
      title: 'Downloads',
      path: '/downloads',
      layout: 'main',
      audience: 'member',
      menu: { label: 'Downloads', icon: 'download', order: 50 },
    },
    {
      id: 'agents',
      title: 'Agents',
      path: '/agents',
      layout: 'main',
      audience: 'member',
      menu: { label: 'Agents', icon: 'desktop', order: 60 },
    },
    {
      id: 'commands',
      title: 'Commands',
      path: '/agents/commands',
      layout: 'main',
      audience: 'member',
    },
    {
      id: 'upgrades',
      title: 'Upgrades',
      path: '/agents/upgrades',
      layout: 'main',
      audience: 'member',
    },
    {
      id: 'new-rollout',
      title: 'New rollout',
      path: '/agents/upgrades/new',
      layout: 'main',
      audience: 'member',
    },
    {
      id: 'rollout',
      title: 'Rollout',
      path: '/agents/upgrades/:id',
      layout: 'main',
      audience: 'member',
    },
  ],
};
