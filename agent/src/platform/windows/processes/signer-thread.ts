/** Windows asks a service about its catalogs, and sets no deadline. So another thread does the asking. */
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { SIGNER_ARGUMENT, type SignerChannel } from './signer-messages';

const DEADLINE_MS = 10_000;
/** The thread holds a second copy of the agent's code, so it is not kept without need. */
const IDLE_MS = 60_000;

let channel: SignerChannel | undefined;
let idleTimer: NodeJS.Timeout | undefined;

/** Throws if there is no answer in time, and then at once for as long as that answer is missing. */
export function askForSigner(path: string): string | undefined {
  const { port, isBusy } = (channel ??= startThread());
  if (Atomics.exchange(isBusy, 0, 1) === 1)
    throw new Error('An earlier signature is still being verified.');
  // An answer that came too late.
  receiveMessageOnPort(port);
  port.postMessage(path);
  clearTimeout(idleTimer);
  if (Atomics.wait(isBusy, 0, 1, DEADLINE_MS) === 'timed-out')
    throw new Error('The signature was not verified in time.');
  idleTimer = setTimeout(() => {
    channel = undefined;
    port.close();
  }, IDLE_MS).unref();
  return receiveMessageOnPort(port)?.message as string | undefined;
}

function startThread(): SignerChannel {
  const { port1, port2 } = new MessageChannel();
  const started = { port: port1, isBusy: new Int32Array(new SharedArrayBuffer(4)) };
  const workerData: SignerChannel = { ...started, port: port2 };
  const forget = (): void => {
    if (channel === started) channel = undefined;
  };
  new Worker(__filename, { argv: [SIGNER_ARGUMENT], workerData, transferList: [port2] })
    .on('error', forget)
    .on('exit', forget)
    .unref();
  return started;
}
