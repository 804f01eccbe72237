/** The service's side of Windows' service manager. Its callbacks come from other threads, and koffi queues them. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Failure } from '../../../failure';
import { CURRENT_PROCESS, koffi, systemFunction, systemLibrary } from '../native';
import { CONTROLS, OWN_PROCESS, SERVICE_NAME, STATES } from './states';

const ACCEPTS_STOP_AND_PRESHUTDOWN = 0x101;
const ERROR_CALL_NOT_IMPLEMENTED = 120;
const ERROR_SERVICE_SPECIFIC = 1066;
const STOP_HINT_MS = 40_000;

const MAIN = koffi.pointer(koffi.proto('void ServiceMain(uint32_t, void *)'));
const HANDLER = koffi.pointer(
  koffi.proto('uint32_t ServiceHandler(uint32_t, uint32_t, void *, void *)'),
);
const ENTRY = koffi.struct({ name: 'str16', main: 'void *' });

const registerHandler = systemFunction<(name: string, handler: unknown, context: null) => number>(
  'advapi32.dll',
  'intptr_t RegisterServiceCtrlHandlerExW(str16, void *, void *)',
);
const setStatus = systemFunction<(handle: number, status: Uint32Array) => number>(
  'advapi32.dll',
  'int SetServiceStatus(intptr_t, void *)',
);
const terminate = systemFunction<(process: number, code: number) => number>(
  'kernel32.dll',
  'int TerminateProcess(intptr_t, uint32_t)',
);

/**
 * Runs `work` as the service, and resolves once Windows knows that it has stopped. `work` resolves to
 * the exit code. If it rejects, the process must end without a word, so that Windows restarts it.
 */
export function runAsService(work: (stop: AbortController) => Promise<number>): Promise<void> {
  const stop = new AbortController();
  let handle = 0;

  function report(state: number, exitCode = 0): void {
    const accepts = state === STATES.running ? ACCEPTS_STOP_AND_PRESHUTDOWN : 0;
    const error = exitCode === 0 ? 0 : ERROR_SERVICE_SPECIFIC;
    const [step, hint] = state === STATES.stopping ? [1, STOP_HINT_MS] : [0, 0];
    setStatus(handle, Uint32Array.of(OWN_PROCESS, state, accepts, error, exitCode, step, hint));
  }

  function obey(control: number): number {
    if (control === CONTROLS.stop || control === CONTROLS.preshutdown) stop.abort();
    else if (control !== CONTROLS.interrogate) return ERROR_CALL_NOT_IMPLEMENTED;
    return 0;
  }

  // Node's own exit would wait for the thread that the dispatcher holds.
  process.on('exit', (code) => terminate(CURRENT_PROCESS, code));

  return new Promise((resolve, reject) => {
    function main(): void {
      handle = registerHandler(SERVICE_NAME, koffi.register(obey, HANDLER), null);
      report(STATES.running);
      stop.signal.addEventListener('abort', () => report(STATES.stopping));
      // Out of the callback, which Windows is waiting for.
      nextTurn()
        .then(() => work(stop))
        .then((code) => report(STATES.stopped, code))
        .then(resolve, reject);
    }
    const table = [
      { name: SERVICE_NAME, main: koffi.register(main, MAIN) },
      { name: null, main: null },
    ];
    systemLibrary('advapi32.dll')
      .func('StartServiceCtrlDispatcherW', 'int', [koffi.pointer(ENTRY)])
      // Its success says nothing: Wine's returns as soon as `main` has.
      .async(table, (_error: unknown, hasRun: number) => {
        if (!hasRun)
          reject(new Failure(`Only Windows runs this command. Use: net start ${SERVICE_NAME}`));
      });
  });
}
