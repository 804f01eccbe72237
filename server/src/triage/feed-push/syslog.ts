/**
 * RFC 5424 messages over TLS, framed as in RFC 5425. Syslog acknowledges nothing, and a write succeeds
 * long before the receiver reads it. So events count as delivered only after two signs:
 *
 * 1. We close our side, and the receiver then closes its own. It has read everything, or has died.
 * 2. An idle connection, made before the events were sent, is still open a moment later. So it has
 *    not died, and has had time to write them.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { TLSSocket } from 'node:tls';
import { OutboundError } from '../../core/outbound/guard';
import { guardedTls } from '../../core/outbound/guarded-tls';
import { codeOf, reasonOf } from '../../core/startup-error';
import { SECOND } from '../../core/time';
import { encode } from './encode';
import type { OcsfEvent } from './ocsf';
import type { Receiver, Send } from './receiver';

/** RFC 5425 asks receivers to take 8,192 bytes. syslog-ng drops the connection at a message beyond its limit. */
const MAX_MESSAGE_BYTES = 8000;
const TIME_TO_WRITE = 2 * SECOND;
const TIMEOUT = 30 * SECOND;

const LOCAL0 = 16;
/** By OCSF's `severity_id`: informational, notice, warning, error, critical. */
const SEVERITIES: Record<number, number> = { 1: 6, 2: 5, 3: 4, 4: 3, 5: 2 };

/** The header has no text of an endpoint's. */
function frame(event: OcsfEvent, sender: string): string {
  const priority = LOCAL0 * 8 + (SEVERITIES[event.severity_id] ?? 6);
  const time = new Date(event.time).toISOString();
  const header = `<${priority}>1 ${time} ${sender} redoubt - ${event.metadata.event_code} - `;
  const message = header + encode(event, MAX_MESSAGE_BYTES - header.length);
  return `${Buffer.byteLength(message)} ${message}`;
}

interface Connection {
  socket: TLSSocket;
  /** With the error, if there was one. */
  closed: Promise<Error | undefined>;
}

async function open({ guard, destination, secret }: Receiver, url: URL): Promise<Connection> {
  const socket = await guardedTls(guard, url, {
    ca: destination.ca_certificate || undefined,
    cert: destination.client_certificate || undefined,
    key: secret,
  });
  const closed = new Promise<Error | undefined>((resolve) =>
    socket.on('error', resolve).on('close', () => resolve(undefined)),
  );
  socket.resume();
  return { socket, closed };
}

function interrupted({ host }: URL, error: Error | undefined): OutboundError {
  if (error instanceof OutboundError) return error;
  const cause = error ? ` (${codeOf(error) ?? reasonOf(error)})` : '';
  const hint = /CERTIFICATE|UNKNOWN_CA/.test(cause)
    ? '. It wants a client certificate that it trusts'
    : '';
  return new OutboundError(
    `${host} closed the connection too early to confirm delivery${cause}${hint}`,
  );
}

export const sendToSyslog: Send = async (receiver, pages) => {
  const { destination, sender, signal } = receiver;
  const url = new URL(`tls://${destination.address}`);
  const opened: Connection[] = [];
  const closeAll = (): void => opened.forEach(({ socket }) => socket.destroy());
  signal.addEventListener('abort', closeAll);
  try {
    const idle = await open(receiver, url);
    opened.push(idle);
    const broken = (connection: Connection): Promise<never> =>
      connection.closed.then((error) => Promise.reject(interrupted(url, error)));
    const data = await open(receiver, url).catch(async (error: unknown) => {
      throw idle.socket.destroyed ? interrupted(url, await idle.closed) : error;
    });
    opened.push(data);
    const { socket } = data;
    socket.setTimeout(TIMEOUT, () =>
      socket.destroy(new OutboundError(`${url.host} read nothing for ${TIMEOUT / SECOND} seconds`)),
    );

    for await (const page of pages) {
      signal.throwIfAborted();
      const text = page.map((event) => frame(event, sender)).join('');
      await Promise.race([
        broken(idle),
        broken(data),
        new Promise((done) => socket.write(text, done)),
      ]);
    }
    if (socket.readableEnded || socket.destroyed) await broken(data);
    socket.end();
    const error = await Promise.race([broken(idle), data.closed]);
    if (error) throw interrupted(url, error);
    await Promise.race([broken(idle), sleep(TIME_TO_WRITE)]);
    // A machine that has restarted says so only when it is sent something.
    idle.socket.setTimeout(TIMEOUT, () =>
      idle.socket.destroy(new OutboundError(`${url.host} has stopped answering`)),
    );
    idle.socket.end();
    const last = await idle.closed;
    signal.throwIfAborted();
    if (last) throw interrupted(url, last);
    return [];
  } finally {
    signal.removeEventListener('abort', closeAll);
    closeAll();
  }
};
