import { fileSensor } from './files/file-sensor';

import { fileSystem } from './files/file-system';

import { host } from '../linux/host-info';

import { processControl } from '../linux/process-control';

import { processes } from '../linux/process-inspector';

import { service } from '../linux/service';

import { tools } from '../linux/tools';

import type { Platform } from '../platform';
import { fileServers, firewall, guard, restoreTarget } from './not-offered';
import { secrets } from './secret-store';

export const windows: Platform = {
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
};
