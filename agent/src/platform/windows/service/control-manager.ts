/** The installer's side of Windows' service manager. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../../failure';
import { PRODUCT_NAME } from '../locations';
import { koffi, lastError, systemFunction } from '../native';
import { systemFailure } from '../system-error';
import { CONTROLS, OWN_PROCESS, SERVICE_NAME, STATES, STATUS_FIELDS } from './states';

const DESCRIPTION = 'Watches folders for ransomware and wipers, and reports to a Redoubt server.';
const MANAGER_CONNECT_AND_CREATE = 0x3;
const SERVICE_ALL_ACCESS = 0xf01ff;
const AUTO_START = 2;
const ERROR_NORMAL = 1;
const SETTINGS = { description: 1, failureActions: 2 };
const ACTION_RESTART = 1;
/** The last one repeats. */
const RESTART_DELAYS_MS = [2000, 10_000, 60_000];
const FORGET_FAILURES_S = 86_400;
const ERRORS = { locked: 1055, alreadyRunning: 1056, doesNotExist: 1060, markedForDeletion: 1072 };
const TIMEOUT_MS = 60_000;
const CHECK_MS = 100;

const TEXT = koffi.struct({ text: 'str16' });
const FAILURE_ACTIONS = koffi.struct({
  resetSeconds: 'uint32_t',
  rebootMessage: 'str16',
  command: 'str16',
  count: 'uint32_t',
  actions: 'uint32_t *',
});

type Argument = string | number | null;
const advapi = <Call extends (...args: never[]) => number>(prototype: string): Call =>
  systemFunction<Call>('advapi32.dll', prototype);

const openManager = advapi<(machine: null, database: null, access: number) => number>(
  'intptr_t OpenSCManagerW(str16, str16, uint32_t)',
);
const openService = advapi<(manager: number, name: string, access: number) => number>(
  'intptr_t OpenServiceW(intptr_t, str16, uint32_t)',
);
const close = advapi<(handle: number) => number>('int CloseServiceHandle(intptr_t)');
const create = advapi<(...args: Argument[]) => number>(
  'intptr_t CreateServiceW(intptr_t, str16, str16, uint32_t, uint32_t, uint32_t, uint32_t, str16, str16, void *, str16, str16, str16)',
);
const change = advapi<(...args: Argument[]) => number>(
  'int ChangeServiceConfigW(intptr_t, uint32_t, uint32_t, uint32_t, str16, str16, void *, str16, str16, str16, str16)',
);
const changeSetting = advapi<(service: number, setting: number, value: unknown) => number>(
  'int ChangeServiceConfig2W(intptr_t, uint32_t, void *)',
);
const queryConfig = advapi<
  (service: number, config: Buffer, size: number, needed: [number]) => number
>('int QueryServiceConfigW(intptr_t, void *, uint32_t, _Out_ uint32_t *)');
const queryStatus = advapi<(service: number, status: Uint32Array) => number>(
  'int QueryServiceStatus(intptr_t, void *)',
);
const start = advapi<(service: number, count: 0, words: null) => number>(
  'int StartServiceW(intptr_t, uint32_t, void *)',
);
const control = advapi<(service: number, control: number, status: Uint32Array) => number>(
  'int ControlService(intptr_t, uint32_t, void *)',
);
const remove = advapi<(service: number) => number>('int DeleteService(intptr_t)');

function withManager<Result>(use: (manager: number) => Result): Result {
  const manager = openManager(null, null, MANAGER_CONNECT_AND_CREATE);
  if (!manager) throw systemFailure('Cannot reach the service manager');
  try {
    return use(manager);
  } finally {
    close(manager);
  }
}

/** Undefined if there is no such service. */
function withService<Result>(use: (service: number) => Result): Result | undefined {
  return withManager((manager) => {
    const service = openService(manager, SERVICE_NAME, SERVICE_ALL_ACCESS);
    if (!service) {
      const code = lastError();
      if (code === ERRORS.doesNotExist) return undefined;
      throw systemFailure(`Cannot open the service ${SERVICE_NAME}`, code);
    }
    try {
      return use(service);
    } finally {
      close(service);
    }
  });
}

/** One of `STATES`, or undefined if there is no such service. */
export function serviceState(): number | undefined {
  return withService((service) => {
    const status = new Uint32Array(STATUS_FIELDS);
    if (!queryStatus(service, status)) throw systemFailure("Cannot read the service's state");
    return status[1];
  });
}

/** Whether the service exists, starts with the host, and runs this command line. */
export function isRegisteredAs(command: string): boolean {
  return !!withService((service) => {
    // A QUERY_SERVICE_CONFIGW, with its texts behind it.
    const config = Buffer.alloc(8192);
    if (!queryConfig(service, config, config.length, [0])) return false;
    return config.readUInt32LE(4) === AUTO_START && koffi.decode(config, 16, 'str16') === command;
  });
}

/** Makes the service, or puts right the one that is there. It runs as the system. */
export function registerService(command: string): void {
  const failed = `Cannot set up the service ${SERVICE_NAME}`;
  const settings = [OWN_PROCESS, AUTO_START, ERROR_NORMAL, command, null, null, null, null, null];
  if (serviceState() === undefined) {
    withManager((manager) => {
      const made = create(manager, SERVICE_NAME, PRODUCT_NAME, SERVICE_ALL_ACCESS, ...settings);
      if (!made) throw systemFailure(failed);
      close(made);
    });
  }
  const description = koffi.as({ text: DESCRIPTION }, koffi.pointer(TEXT));
  const actions = koffi.as(
    {
      resetSeconds: FORGET_FAILURES_S,
      rebootMessage: null,
      command: null,
      count: RESTART_DELAYS_MS.length,
      actions: RESTART_DELAYS_MS.flatMap((delay) => [ACTION_RESTART, delay]),
    },
    koffi.pointer(FAILURE_ACTIONS),
  );
  withService((service) => {
    const isSet =
      change(service, ...settings, PRODUCT_NAME) &&
      changeSetting(service, SETTINGS.description, description) &&
      changeSetting(service, SETTINGS.failureActions, actions);
    if (!isSet) throw systemFailure(failed);
  });
}

/** The manager is locked while it starts another service, as it does just after a boot. */
export async function startService(): Promise<void> {
  const deadline = performance.now() + TIMEOUT_MS;
  for (;;) {
    const code =
      withService((service) => (start(service, 0, null) ? 0 : lastError())) ?? ERRORS.doesNotExist;
    if (code === 0 || code === ERRORS.alreadyRunning) return;
    if (code !== ERRORS.locked || performance.now() > deadline)
      throw systemFailure('The agent is installed, but its service does not start', code);
    await sleep(CHECK_MS);
  }
}

/** Waits until it has stopped. One that is still starting takes no request, so it is asked again. */
export async function stopService(): Promise<void> {
  const deadline = performance.now() + TIMEOUT_MS;
  for (let state; (state = serviceState() ?? STATES.stopped) !== STATES.stopped;) {
    if (performance.now() > deadline)
      throw new Failure(`The service ${SERVICE_NAME} has not stopped.`);
    if (state === STATES.running)
      withService((service) => control(service, CONTROLS.stop, new Uint32Array(STATUS_FIELDS)));
    await sleep(CHECK_MS);
  }
}

/** Windows removes it once no program has it open. */
export function removeService(): void {
  withService((service) => {
    const code = remove(service) ? 0 : lastError();
    if (code !== 0 && code !== ERRORS.markedForDeletion)
      throw systemFailure('Cannot remove the service', code);
  });
}
