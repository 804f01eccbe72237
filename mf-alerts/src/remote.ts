import { forVariant, RANSOMWARE, screensApi } from '@redoubt/shared-screens/data';
import { defineRemote } from '@redoubt/shared-ui';

export default defineRemote({
  views: {
    alerts: async () => (await import('./alerts')).Alerts,
    damage: async () =>
      forVariant(RANSOMWARE, (await import('@redoubt/shared-screens/damage')).Damage),
    'allow-list': async () =>
      forVariant(RANSOMWARE, (await import('@redoubt/shared-screens/allow-list')).AllowList),
    notifications: async () =>
      forVariant(RANSOMWARE, (await import('@redoubt/shared-screens/notifications')).Notifications),
    dashboard: async () => (await import('./dashboard/Dashboard')).Dashboard,
  },
  api: screensApi,
});
