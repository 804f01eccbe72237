import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { codeOf, reasonOf, StartupError } from '../startup-error';
import { HOUR, SECOND } from '../time';

export type UpgradeHandler = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

interface Handlers {
  request: (request: IncomingMessage, response: ServerResponse) => void;
  upgrade: UpgradeHandler;
}

export interface Listener {
  url: string;
  /** Requests that come before this wait for it. */
  serve: (handlers: Handlers) => void;
  /** Takes no more requests, and gives those under way a few seconds. */
  drain: () => Promise<void>;
  abort: () => void;
}

/**
 * Connections that may wait to be accepted. Node's own 511 is half a second of a large fleet. The system
 * lowers this to its own limit, which on Linux is `net.core.somaxconn`.
 */
const BACKLOG = 65_535;
const GRACE = 5 * SECOND;
const TIMEOUTS = {
  // Longer than a proxy's usual minute, so that the proxy is the one to close an idle connection.
  keepAliveTimeout: 72 * SECOND,
  // For a whole request to arrive: the largest batch of logs at 10 kB a second.
  requestTimeout: HOUR,
};

export async function listen(host: string, port: number): Promise<Listener> {
  let serve!: Listener['serve'];
  const ready = new Promise<Handlers>((resolve) => (serve = resolve));
  const underWay = new Set<ServerResponse>();

  const server = createServer(TIMEOUTS, (request, response) => {
    underWay.add(response);
    response.once('close', () => underWay.delete(response));
    void ready.then((handlers) => handlers.request(request, response));
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    void ready.then((handlers) => handlers.upgrade(request, socket, head));
  });

  try {
    await once(server.listen({ port, host, backlog: BACKLOG }), 'listening');
  } catch (error) {
    throw explain(error, host, port);
  }

  function abort(): void {
    server.close();
    server.closeAllConnections();
  }

  async function drain(): Promise<void> {
    server.close();
    // Or the caller would send its next request into a connection that is about to be cut.
    for (const response of underWay)
      if (!response.headersSent) response.setHeader('connection', 'close');
    const signal = AbortSignal.timeout(GRACE);
    await Promise.allSettled([...underWay].map((response) => once(response, 'close', { signal })));
    abort();
  }

  const bound = (server.address() as AddressInfo).port;
  return { url: `http://${isIPv6(host) ? `[${host}]` : host}:${bound}`, serve, drain, abort };
}

function explain(error: unknown, host: string, port: number): StartupError {
  switch (codeOf(error)) {
    case 'EADDRINUSE':
      return new StartupError(
        `Port ${port} on ${host} is already in use`,
        'Stop the program that has it, or set PORT to another',
      );
    case 'EACCES':
      return new StartupError(`This user may not listen on port ${port}`, 'Set PORT above 1023');
    default:
      return new StartupError(
        `Cannot listen on ${host} (${reasonOf(error)})`,
        'Set HOST to an address of this machine, such as 127.0.0.1',
      );
  }
}
