import { defineRemote } from '@redoubt/shared-ui';
import { api } from './api';

export default defineRemote({
  views: {
    organizations: async () => (await import('./organizations/Organizations')).Organizations,
    deleted: async () =>
      (await import('./organizations/DeletedOrganizations')).DeletedOrganizations,
    brand: async () => (await import('./brand/Brand')).Brand,
    staff: async () => (await import('./staff/Staff')).Staff,
    users: async () => (await import('./users/Users')).Users,
    'sign-in': async () => (await import('./sign-in/SignInRules')).SignInRules,
    'api-keys': async () => (await import('./api-keys/ApiKeys')).ApiKeys,
  },
  api,
});
