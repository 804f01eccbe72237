import type { RemoteOutline } from '@redoubt/shared-contracts/remote';

/** All that the console knows of this remote before it runs any of its code. */
export const outline: RemoteOutline = {
  title: '{{title}}',
  views: [
    {
      id: 'list',
      title: '{{title}}',
      path: '{{path}}',
      layout: 'main',
      audience: 'member',
      menu: { label: '{{title}}', icon: 'checklist', order: 100 },
    },
  ],
};
