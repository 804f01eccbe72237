import { errorCode } from '../../failure';
import { blockFor } from '../block-for';

const TRIES = 40;
const PAUSE_MS = 25;

/** Windows refuses to replace a file while another process reads it, as `status` or a virus scanner may. */
export function retryWhileBusy<Result>(act: () => Result): Result {
  for (let tries = 1; ; tries++) {
    try {
      return act();
    } catch (error) {
      if (tries === TRIES || !['EPERM', 'EBUSY'].includes(errorCode(error) ?? '')) throw error;
      blockFor(PAUSE_MS);
    }
  }
}
