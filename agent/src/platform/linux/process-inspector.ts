import type { ProcessInspector } from '../processes';
import { isLoginShell } from './login-shell';
import { ageMs, INIT, isRunning, ownIdentity, processIds, readLink, statusOf } from './proc';
import { bytesWrittenBy, holdsOpenForWriting, openFiles, usageOf } from './process-io';
import { argumentsOf, inputFileOf, invokedName, locateScript, programPath } from './programs';
import { userOf } from './users';

export const processes: ProcessInspector = {
  isWindows: false,
  ids: processIds,
  ownIdentity,
  statusOf,
  isRunning,
  ageMs,
  userOf,
  isInit: (pid) => pid === INIT,
  isLoginShell,
  programPath,
  programFile: (pid) => `/proc/${pid}/exe`,
  invokedName,
  argumentsOf,
  workingFolderOf: (pid) => readLink(pid, 'cwd'),
  inputFileOf,
  locateScript,
  bytesWrittenBy,
  usageOf,
  holdsOpenForWriting,
  openFiles,
};
