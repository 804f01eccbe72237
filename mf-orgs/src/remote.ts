import { defineRemote } from '@redoubt/shared-ui';
import { api } from './api';

export default defineRemote({
  views: {
    organizations: async () => (await import('./organizations/Organizations')).Organizations,
    'api-keys': async () => (await import('./api-keys/ApiKeys')).ApiKeys,
  },
  api,
});
