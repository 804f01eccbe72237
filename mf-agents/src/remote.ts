import { defineRemote } from '@redoubt/shared-ui';
import { api } from './api';

export default defineRemote({
  views: {
    agents: async () => (await import('./fleet/Agents')).Agents,
    downloads: async () => (await import('./downloads/Downloads')).Downloads,
  },
  api,
});
