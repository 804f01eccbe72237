import { defineRemote } from '@redoubt/shared-ui';
import { queryCache } from '@redoubt/shared-ui/workbench';

export default defineRemote({
  views: {
    incidents: async () => (await import('./list/IncidentList')).IncidentList,
    incident: async () => (await import('./page/IncidentScreen')).IncidentScreen,
    report: async () => (await import('./report/ReportScreen')).ReportScreen,
  },
  slots: {
    'alert.summary': {
      'incident-of-alert': async () => (await import('./alert/IncidentLink')).IncidentLink,
    },
  },
  api: queryCache,
});
