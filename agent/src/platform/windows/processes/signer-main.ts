/** The thread that verifies signatures. */
import { workerData } from 'node:worker_threads';
import { attempt } from '../../../failure';
import { verifiedSigner } from './signer';
import type { SignerChannel } from './signer-messages';

export function runSigner(): void {
  const { port, isBusy } = workerData as SignerChannel;
  port.on('message', (path: string) => {
    port.postMessage(attempt(() => verifiedSigner(path)));
    Atomics.store(isBusy, 0, 0);
    Atomics.notify(isBusy, 0);
  });
}
