/** The one HTTP client for every address that a tenant can type. */
import { Agent, request, type Dispatcher } from 'undici';
import { codeOf } from '../startup-error';
import { SECOND } from '../time';
import { checkedLookup, ForbiddenAddress, OutboundError, unreachable, type Guard } from './guard';

const LIMITS = { redirects: 3, bytes: 1024 * 1024, time: 10 * SECOND };
const REDIRECTS = [301, 302, 303, 307, 308];
const WITHOUT_BODY = [204, 205, 304];

export interface OutboundRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** The authorities to trust in place of the public ones, in PEM. */
  ca?: string;
}

async function send(
  guard: Guard,
  url: URL,
  { method = 'GET', headers, body, ca }: OutboundRequest,
  signal: AbortSignal,
): Promise<Response> {
  if (!/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ForbiddenAddress('The address must start with https://, and hold no password');
  }
  const dispatcher = new Agent({
    connect: { lookup: checkedLookup(guard, url), ca },
    maxResponseSize: LIMITS.bytes,
  });
  try {
    const options = { method: method as Dispatcher.HttpMethod, headers, body };
    const answer = await request(url, { ...options, signal, dispatcher });
    const content = await answer.body.arrayBuffer();
    return new Response(WITHOUT_BODY.includes(answer.statusCode) ? null : Buffer.from(content), {
      status: answer.statusCode,
      headers: Object.entries(answer.headers).map(([name, value]) => [name, String(value)]),
    });
  } catch (error) {
    throw explain(error, url, signal);
  } finally {
    await dispatcher.destroy();
  }
}

function explain(error: unknown, url: URL, signal: AbortSignal): OutboundError {
  if (error instanceof OutboundError) return error;
  const { host } = url;
  if (signal.aborted) {
    return new OutboundError(`${host} did not answer within ${LIMITS.time / SECOND} seconds`);
  }
  if (codeOf(error) === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') {
    return new OutboundError(`${host} answered with more than 1 MiB`);
  }
  return unreachable(error, url);
}

/** Only a GET follows redirects, and it leaves its headers behind when the origin changes. */
export async function guardedFetch(
  guard: Guard,
  address: string,
  given: OutboundRequest = {},
): Promise<Response> {
  if (!URL.canParse(address)) throw new OutboundError('That is not a web address');
  const signal = AbortSignal.timeout(LIMITS.time);
  let [url, outbound] = [new URL(address), given];
  for (let hops = 0; hops <= LIMITS.redirects; hops++) {
    const response = await send(guard, url, outbound, signal);
    const location = REDIRECTS.includes(response.status) && response.headers.get('location');
    const isGet = (given.method ?? 'GET') === 'GET';
    if (!isGet || !location || !URL.canParse(location, url.href)) return response;
    const next = new URL(location, url);
    if (next.origin !== url.origin) outbound = {};
    url = next;
  }
  throw new OutboundError(`${url.host} redirects more than ${LIMITS.redirects} times`);
}
