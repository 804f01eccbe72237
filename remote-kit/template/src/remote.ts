import { defineRemote } from '@redoubt/shared-ui';
import { queryCache } from '@redoubt/shared-ui/workbench';

export default defineRemote({
  views: { list: async () => (await import('./HostList')).HostList },
  api: queryCache,
});
