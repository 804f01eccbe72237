import { fileSensor } from './files/file-sensor';

import { fileSystem } from './files/file-system';

import { host } from './host-info';

import { processControl } from './processes/process-control';

import { processes } from './process-inspector';

import { service } from './service/service';

import { tools } from './tools';

import type { Platform } from '../platform';
import { withProcesses } from './etw/traced-sensor';
import { fileChecks } from './file-checks';
import { processChecks } from './processes/self-checks';
import { fileServers, firewall, guard, restoreTarget } from './not-offered';
import { secrets } from './secret-store';
import { stateChecks } from './state-checks';
import { addSetupCommands } from './setup/commands';
import { versions } from './version-folders';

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
  selfChecks: [...fileChecks, ...processChecks, ...stateChecks],
  versions,
  addSetupCommands,
};
