import { defineRemote } from '@redoubt/shared-ui';
import { api } from './api';

export default defineRemote({
  views: { alerts: async () => (await import('./queue/Alerts')).Alerts },
  api,
});
