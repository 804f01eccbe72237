import { setPriority } from 'node:os';
import v8 from 'node:v8';
import { attempt } from '../../../failure';
import { Libc } from '../kernel/libc';
import { Syscalls } from '../kernel/syscalls';
import { GuardService, type Excluder } from './guard-service';
import { hasPermissionEvents } from './permission-group';
import { UNSUPPORTED_EXIT_CODE, type FromGuard, type ToGuard } from './messages';

const TITLE = 'redoubt-guard';
/** Every open in a guarded folder waits for this process. */
const NICENESS = -15;
const STARTING_MS = 3000;

/** The guard's process. It ends with the agent, and at any fault, as that lets every open through. */
export function runGuard(excluder: Excluder): void {
  process.title = TITLE;
  // Nothing is logged, and a failed read of /proc would otherwise cost a stack trace.
  Error.stackTraceLimit = 0;
  attempt(() => setPriority(NICENESS));
  let service: GuardService | undefined;
  const end = (): void => {
    service?.letAllPass();
    if (process.connected) process.send?.([{ kind: 'ending' }] satisfies FromGuard[]);
    // An orderly exit would wait for the threads that read events.
    process.kill(process.pid, 'SIGKILL');
  };
  for (const event of ['disconnect', 'uncaughtException', 'SIGTERM']) process.on(event, end);

  const calls = attempt(() => new Syscalls(Libc.load()));
  if (!calls || !hasPermissionEvents(calls)) process.exit(UNSUPPORTED_EXIT_CODE);

  // Marking many folders would load the optimising compiler, which an idle guard has no use for.
  v8.setFlagsFromString('--no-opt');
  setTimeout(() => {
    v8.setFlagsFromString('--opt');
    globalThis.gc?.();
  }, STARTING_MS);

  process.on('message', (message: ToGuard) => {
    if (service) service.follow(message);
    else if (message.kind === 'configure')
      service = new GuardService(calls, message.settings, excluder, end);
  });
}
