import { once } from 'node:events';
import { isIP } from 'node:net';
import { connect, type SecureContextOptions, type TLSSocket } from 'node:tls';
import { SECOND } from '../time';
import { checkedLookup, hostOf, OutboundError, unreachable, type Guard } from './guard';

const TIMEOUT = 10 * SECOND;

/** A connection whose other end has proved its name. The caller must listen for its errors. */
export async function guardedTls(
  guard: Guard,
  url: URL,
  certificates: Pick<SecureContextOptions, 'ca' | 'cert' | 'key'>,
): Promise<TLSSocket> {
  const host = hostOf(url);
  const socket = connect({
    ...certificates,
    host,
    port: Number(url.port),
    servername: isIP(host) ? undefined : host,
    lookup: checkedLookup(guard, url),
  });
  const signal = AbortSignal.timeout(TIMEOUT);
  try {
    await once(socket, 'secureConnect', { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    if (!signal.aborted) throw unreachable(error, url);
    throw new OutboundError(`${url.host} did not answer within ${TIMEOUT / SECOND} seconds`);
  }
}
