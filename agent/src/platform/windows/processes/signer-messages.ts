import type { MessagePort } from 'node:worker_threads';

export const SIGNER_ARGUMENT = '--signer';

/** A path is sent to the port, and its signer comes back. */
export interface SignerChannel {
  port: MessagePort;
  /** Its one number is 1 from a question until its answer has been sent. */
  isBusy: Int32Array;
}
