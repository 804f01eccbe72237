import { once } from 'node:events';
import { createServer } from 'node:net';
import { KitError } from '../kit-error';

/** webpack-dev-server would end with a stack trace. */
export async function requireFreePort(given: string): Promise<number> {
  const port = Number(given);
  if (!Number.isInteger(port) || port < 1 || port > 65_535)
    throw new KitError(`${given} is not a port. Give --port a number from 1 to 65535.`);
  const probe = createServer().listen(port, '127.0.0.1');
  await once(probe, 'listening').catch((error: Error) => {
    throw new KitError(
      `Port ${port} cannot be used (${error.message}). Choose another with --port.`,
    );
  });
  await once(probe.close(), 'close');
  return port;
}
