import { constants } from 'node:os';
import type { ProcessControl, ProcessIdentity, ProcessStatus } from '../processes';
import { moveOutOfLocks } from './file-servers/samba-locks';
import { isListener, isRunByRoot } from './file-servers/server-programs';
import { isLoginShell } from './login-shell';
import { INIT, readLink, readProc, statusOf } from './proc';
import { programName } from './programs';

export const processControl: ProcessControl = {
  suspend,
  resume: ({ pid }) => void process.kill(pid, 'SIGCONT'),
  kill: ({ pid }) => void process.kill(pid, 'SIGKILL'),
  isSuspensionPending,
  protectedAs,
};

function suspend({ pid }: ProcessIdentity): void {
  process.kill(pid, 'SIGSTOP');
  if (isRunByRoot(pid, 'smbd')) moveOutOfLocks(pid);
}

function isSuspensionPending(pid: number): boolean {
  const pending = /^ShdPnd:\s*(\w+)/m.exec(readProc(pid, 'status') ?? '')?.[1] ?? '0';
  return ((BigInt(`0x${pending}`) >> BigInt(constants.signals.SIGSTOP - 1)) & 1n) === 1n;
}

function protectedAs(status: ProcessStatus): string | undefined {
  if (status.pid === process.pid) return 'the agent itself';
  if (status.pid === INIT || isUserManager(status)) return 'init';
  if (status.isKernelThread) return 'part of the kernel';
  if (isLoginShell(status)) return "someone's login shell";
  if (isListener(status)) return "a file server's listener";
  if (startedTheAgent(status)) return 'what the agent runs under';
  return undefined;
}

function startedTheAgent({ pid }: ProcessStatus): boolean {
  let ancestor = statusOf(process.ppid);
  while (ancestor && ancestor.pid !== pid) ancestor = statusOf(ancestor.parent);
  return ancestor !== undefined;
}

function isUserManager({ pid, parent }: ProcessStatus): boolean {
  return (
    parent === INIT &&
    readLink(pid, 'exe') === readLink(INIT, 'exe') &&
    programName(pid) === 'systemd'
  );
}
