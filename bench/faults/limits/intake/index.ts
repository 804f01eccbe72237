import type { Limit } from '../trial';
import { asJson, asXml } from './events';
import * as logs from './logs';
import * as overload from './overload';
import * as reports from './reports';
import * as uploads from './uploads';

export const INTAKE_LIMITS: Record<string, Limit> = {
  'gzip-uploads': uploads.packedUploads,
  'refused-uploads': uploads.refusedUploads,
  'stalled-uploads': uploads.stalledUploads,
  'logs-json': logs.fullRequest(asJson),
  'logs-xml': logs.fullRequest(asXml),
  'logs-largest-events': logs.largestEvents,
  'logs-unreadable': logs.unreadableEvents,
  'logs-rate': logs.eventRate,
  'logs-many-hosts': logs.manyHosts,
  'logs-attack': logs.attackEvents,
  'logs-many-alerts': logs.alertPerEvent,
  'logs-long-ancestry': logs.longAncestry,
  'logs-after-restart': logs.rebuiltMonitors,
  'reports-full-batches': reports.fullBatches,
  'reports-most-files': reports.mostFiles,
  'reports-largest-findings': reports.largestFindings,
  'reports-many-programs': reports.manyPrograms,
  'reports-crashes': reports.crashReports,
  'reports-unreadable': reports.unreadableReports,
  'reports-full-spool': reports.fullSpool,
  'full-polls': reports.fullPolls,
  flood: overload.flood,
  'server-full-of-reports': overload.serverFullOfReports,
  'server-full-of-logs': overload.serverFullOfLogs,
};
