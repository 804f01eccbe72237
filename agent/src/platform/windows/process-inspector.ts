import { basename, isAbsolute, resolve } from 'node:path';
import { waitsAtPrompt } from '../../interpreters';
import type { ProcessInspector, ProcessUsage } from '../processes';
import { openFiles } from './files/handles/open-files';
import { executables } from './processes/executables';
import { argumentsOf, workingFolderOf } from './processes/parameters';
import { informationOf, readProcess, timesOf, toEpochMs } from './processes/process-handle';
import { listProcesses } from './processes/process-list';
import { isRunning, programPath, startTimeOf, statusOf } from './processes/status';
import { isSystemProgram } from './processes/system-programs';
import { userOf } from './processes/users';

const BYTES_WRITTEN_OFFSET = 32;

export const processes: ProcessInspector = {
  isWindows: true,
  executables,
  ids: () => listProcesses().map(({ pid }) => pid),
  ownIdentity: () => ({ pid: process.pid, start_time: startTimeOf(process.pid) ?? '' }),
  statusOf,
  isRunning,
  ageMs: ({ start_time }) => Date.now() - toEpochMs(start_time),
  userOf,
  // Services, scheduled tasks and all that a user opens are started by one of these.
  isInit: (pid) => isSystemProgram(programPath(pid)),
  isLoginShell: ({ pid, name }) => waitsAtPrompt(name, argumentsOf(pid)),
  programPath,
  programFile: (pid) => programPath(pid) ?? '',
  invokedName: ({ path }) => path && basename(path),
  argumentsOf,
  workingFolderOf,
  inputFileOf: () => undefined,
  locateScript,
  bytesWrittenBy: (pid) => usageOf(pid)?.bytesWritten,
  usageOf: (pid) => usageOf(pid) ?? { bytesWritten: 0, cpuNs: 0 },
  ...openFiles,
};

/** Of the process alone, as Windows adds nothing of a child to its parent. */
function usageOf(pid: number): ProcessUsage | undefined {
  return readProcess(pid, (handle) => ({
    bytesWritten: Number(informationOf(handle, 'io')?.readBigUInt64LE(BYTES_WRITTEN_OFFSET) ?? 0),
    cpuNs: Number(timesOf(handle).cpu) * 100,
  }));
}

function locateScript(pid: number, given: string): string {
  // mshta.exe also takes an address, or the script's text after `javascript:`.
  if (/^[a-z]{2,}:/i.test(given)) return given;
  const script = given.replace(/^\\\\[?.]\\(?=[a-z]:)/i, '').replace(/^\\\\\?\\UNC\\/i, '\\\\');
  if (isAbsolute(script) && !/^[\\/](?![\\/])/.test(script)) return resolve(script);
  const folder = workingFolderOf(pid);
  return folder ? resolve(folder, script) : script;
}
