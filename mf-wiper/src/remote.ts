import { defineRemote } from '@redoubt/shared-ui';
import { queryCache } from '@redoubt/shared-ui/workbench';

export default defineRemote({
  views: {
    alerts: async () => (await import('./queue')).QueueScreen,
    damage: async () => (await import('./damage')).DamageScreen,
    'allow-list': async () => (await import('./allow-list')).AllowListScreen,

    agents: async () => (await import('./agents')).AgentsScreen,
    commands: async () => (await import('./commands')).CommandsScreen,
    'crash-logs': async () => (await import('./logs')).CrashLogsScreen,
    'suspicious-processes': async () => (await import('./logs')).SuspiciousProcessesScreen,
    performance: async () => (await import('./performance')).PerformanceScreen,
  },
  slots: {
    'alert.tab': { 'alert-damage': async () => (await import('./damage-tabs')).AlertDamage },
    'agent.tab': { 'agent-damage': async () => (await import('./damage-tabs')).AgentDamage },
  },
  api: queryCache,
});
