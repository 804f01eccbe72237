import { defineRemote } from '@redoubt/shared-ui';
import { queryCache } from '@redoubt/shared-ui/workbench';

export default defineRemote({
  views: {
    overview: async () => (await import('./overview/Overview')).Overview,
    organizations: async () => (await import('./organizations/Organizations')).Organizations,
    deleted: async () =>
      (await import('./organizations/DeletedOrganizations')).DeletedOrganizations,
    brand: async () => (await import('./brand/Brand')).Brand,
    staff: async () => (await import('./staff/Staff')).Staff,
    users: async () => (await import('./users/Users')).Users,
    'sign-in': async () => (await import('./sign-in/SignInRules')).SignInRules,
    'api-keys': async () => (await import('./api-keys/ApiKeys')).ApiKeys,
    releases: async () => (await import('./releases/Releases')).Releases,
    notifications: async () =>
      (await import('./notifications/Notifications')).RansomwareNotifications,
    'wiper-notifications': async () =>
      (await import('./notifications/Notifications')).WiperNotifications,
  },
  api: queryCache,
});
