/** Windows has no signal that asks a process to stop, so each agent has an event named after its id. */
import { OBJECT_RIGHTS, withPrivateAccess } from '../access';
import { createEvent, isSignalled, setEvent } from '../events';
import { closeHandle, lastError, systemFunction } from '../native';
import { systemFailure } from '../system-error';

const CHECK_MS = 200;
const EVENT_MODIFY_STATE = 0x2;
const ERROR_ALREADY_EXISTS = 183;

const openEvent = systemFunction<(access: number, isInherited: 0, name: string) => number>(
  'kernel32.dll',
  'intptr_t OpenEventW(uint32_t, int, str16)',
);

/** Global, as the service and an administrator's terminal are in different sessions. */
const nameOf = (pid: number): string => `Global\\redoubt-agent-stop-${pid}`;

export function onStopEvent(stop: () => void): void {
  const event = withPrivateAccess(OBJECT_RIGHTS, (attributes) => {
    const made = createEvent(attributes, 1, 0, nameOf(process.pid));
    if (lastError() !== ERROR_ALREADY_EXISTS) return made;
    // Whoever made it first could set it, so it is not obeyed.
    closeHandle(made);
  });
  if (event) setInterval(() => isSignalled(event) && stop(), CHECK_MS).unref();
}

export function setStopEvent(pid: number): void {
  const event = openEvent(EVENT_MODIFY_STATE, 0, nameOf(pid));
  if (!event) throw systemFailure(`Cannot ask process ${pid} to stop`);
  setEvent(event);
  closeHandle(event);
}
