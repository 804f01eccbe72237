import { errorCode } from '../../failure';

const TRIES = 40;
const PAUSE_MS = 25;

/** Windows refuses to replace a file while another process reads it, as `status` or a virus scanner may. */
export function retryWhileBusy<Result>(act: () => Result): Result {
  for (let tries = 1; ; tries++) {
    try {
      return act();
    } catch (error) {
      if (tries === TRIES || !['EPERM', 'EBUSY'].includes(errorCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    }
  }
}
