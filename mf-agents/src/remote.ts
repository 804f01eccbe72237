import { defineRemote } from '@redoubt/shared-ui';
import { queryCache } from '@redoubt/shared-ui/workbench';

export default defineRemote({
  views: {
    agents: async () => (await import('./agents')).AgentsScreen,
    commands: async () => (await import('./commands')).CommandsScreen,

    downloads: async () => (await import('./downloads/Downloads')).Downloads,
    upgrades: async () => (await import('./upgrades/RolloutList')).RolloutsScreen,
    'new-rollout': async () => (await import('./upgrades/NewRollout')).NewRollout,
    rollout: async () => (await import('./upgrades/RolloutPage')).RolloutPage,
  },
  api: queryCache,
});
