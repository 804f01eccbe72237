import type { Platform } from '../platform';
import { fileSensor } from './file-sensor';
import { fileServers } from './file-servers';
import { fileSystem } from './file-system';
import { firewall } from './firewall';
import { guard } from './guard/launcher';
import { host } from './host-info';
import { processControl } from './process-control';
import { processes } from './process-inspector';
import { restoreTarget } from './restore-target';
import { secrets } from './secret-store';
import { selfChecks } from './self-checks';
import { service } from './service';
import { tools } from './tools';
import { versions } from './version-folders';

export const linux: Platform = {
  fileSensor,
  fileServers,
  fileSystem,
  guard,
  restoreTarget,
  processes,
  processControl,
  firewall,
  service,
  secrets,
  host,
  tools,
  selfChecks,
  versions,
};
