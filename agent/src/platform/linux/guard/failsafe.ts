/**
 * The kernel allows the calls that wait for a killed guard only when its last thread has ended, and a
 * thread that waits for a stalled disk does not end. So a second process then allows them.
 */
import { spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '../../../failure';
import { Libc } from '../kernel/libc';
import { Syscalls } from '../kernel/syscalls';
import { FAILSAFE_ARGUMENT } from './messages';
import { ACCESSES, OPENS, PermissionGroup } from './permission-group';
import { CLOCK_MONOTONIC, timerOf, WATCHDOG_MS } from './watchdog';

const TFD_CLOEXEC = 0x80000;
/** Linux 6.9 and newer. */
const PIDFD_THREAD = 0x80;
/** By then the watchdog has fired, and a guard whose threads could all end is gone. */
const TIMEOUT = timerOf(WATCHDOG_MS + 50);
/** Its input is the timer. Until that fires it is a shell, as Node would take 40 MB. */
const WAIT_THEN_RUN = 'head -c 8 > /dev/null && [ -d "/proc/$PPID" ] && exec "$@"';
const CHECK_MS = 20;
const DRAIN_MS = 3000;

/** The guard's side. The process holds nothing of the groups meanwhile, so it cannot keep them open. */
export class Failsafe {
  private readonly timer: number;
  private readonly child: ChildProcess;

  constructor(
    private readonly calls: Syscalls,
    opens: PermissionGroup,
    accesses: PermissionGroup,
  ) {
    this.timer = calls.call('timerfd_create', CLOCK_MONOTONIC, TFD_CLOEXEC);
    this.reset();
    const numbers = [process.pid, opens.descriptor, accesses.descriptor].map(String);
    const command = [process.execPath, __filename, FAILSAFE_ARGUMENT, ...numbers];
    this.child = spawn('/bin/sh', ['-c', WAIT_THEN_RUN, 'redoubt-failsafe', ...command], {
      stdio: [this.timer, 'ignore', 'ignore'],
      detached: true,
    }).on('error', () => undefined);
  }

  reset(): void {
    this.calls.call('timerfd_settime', this.timer, 0, TIMEOUT, 0);
  }

  cancel(): void {
    const { pid, exitCode, signalCode } = this.child;
    if (pid && exitCode === null && !signalCode) attempt(() => process.kill(-pid, 'SIGKILL'));
  }
}

/** Takes over the groups from whichever of the guard's threads is left, and allows all that waits. */
export async function runFailsafe(args: string[]): Promise<void> {
  const [guard, ...numbers] = args.map(Number);
  if (guard !== process.ppid) return;
  // It may have reset its watchdog just before it stalled, and must not go on without its marks.
  attempt(() => process.kill(guard, 'SIGKILL'));
  const calls = new Syscalls(Libc.load());
  const thread = remainingThread(calls, guard);
  if (!thread) return;

  const groups = [OPENS, ACCESSES].flatMap((kind, index) => {
    const descriptor = calls.tryCall('pidfd_getfd', thread.pidfd, numbers[index] ?? -1, 0);
    if (descriptor < 0) return [];
    const group: PermissionGroup = new PermissionGroup(
      calls,
      kind,
      (call) => group.allow(call),
      descriptor,
    );
    group.unmarkAll();
    return [group];
  });
  // The calls that the guard had read are known by its descriptors.
  for (const group of groups) for (const each of thread.descriptors) group.answer(each);
  setInterval(() => groups.forEach((group) => group.keepReading()), CHECK_MS);
  await sleep(DRAIN_MS);
  // An orderly exit would wait for the threads that read events.
  process.kill(process.pid, 'SIGKILL');
}

function remainingThread(
  calls: Syscalls,
  pid: number,
): { pidfd: number; descriptors: number[] } | undefined {
  const numbersIn = (folder: string): number[] =>
    (attempt(() => fs.readdirSync(`/proc/${pid}/${folder}`)) ?? []).map(Number);
  for (const thread of numbersIn('task')) {
    const descriptors = numbersIn(`task/${thread}/fd`);
    if (descriptors.length === 0) continue;
    const pidfd = calls.tryCall('pidfd_open', thread, thread === pid ? 0 : PIDFD_THREAD);
    if (pidfd >= 0) return { pidfd, descriptors };
  }
  return undefined;
}
