import { screensApi } from '@redoubt/shared-screens/data';
import { defineRemote } from '@redoubt/shared-ui';

export default defineRemote({
  views: {
    alerts: async () => (await import('./triage')).Alerts,
    'allow-list': async () => (await import('./triage')).Allowed,
    notifications: async () => (await import('./triage')).Notified,
    damage: async () => (await import('./triage')).Damaged,
    agents: async () => (await import('./fleet')).Agents,
    commands: async () => (await import('./fleet')).Commands,
    'crash-logs': async () => (await import('./fleet')).Crashes,
    'suspicious-processes': async () => (await import('./fleet')).Suspicious,
    performance: async () => (await import('./fleet')).Metrics,
  },
  api: screensApi,
});
