import { fileSensor } from '../linux/file-sensor';

import { fileSystem } from '../linux/file-system';

import { host } from '../linux/host-info';

import { processControl } from './processes/process-control';

import { processes } from './processes/process-inspector';

import { service } from '../linux/service';

import { tools } from '../linux/tools';

import type { Platform } from '../platform';
import { withProcesses } from './etw/traced-sensor';
import { processChecks } from './processes/self-checks';
import { fileServers, firewall, guard, restoreTarget } from './not-offered';
import { secrets } from './secret-store';

export const windows: Platform = {
  fileSensor: withProcesses(fileSensor),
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
  selfChecks: [...processChecks],
};
