import { defineRemote } from '@redoubt/shared-ui';
import { api } from './api';

export default defineRemote({
  views: {
    agents: async () => (await import('./fleet')).Agents,
    commands: async () => (await import('./fleet')).Commands,
    downloads: async () => (await import('./downloads/Downloads')).Downloads,
  },
  api,
});
