import http, { type IncomingMessage } from 'node:http';
import {
  AGENT_API,
  enrollment,
  MAX_POLL_ANSWER_BYTES,
  placedIn,
  policy,
  policyPart,
  pollAnswer,
  reportsAnswer,
  type EnrollBody,
  type Enrollment,
  type PlacedIn,
  type Placement,
  type PolicyPart,
  type PollAnswer,
  type PollBody,
  type ReportsAnswer,
  type ReportsBody,
} from '@redoubt/shared-contracts/agent-protocol';
import { failure, success } from '@redoubt/shared-contracts/envelope';
import { z } from 'zod';
import { errorCode, systemCause } from '../failure';
import { AGENT_VERSION } from '../manifest';
import { Connections } from './connections';
import type { Route } from './route';

const RESPONSE_TIMEOUT_MS = 20_000;

/** Of silence. The server may have to pack an archive first. */
const DOWNLOAD_TIMEOUT_MS = 60_000;
/** The part with the settings, rules and interpreters is not divided further. */
const MAX_PART_BYTES = 32 * 1024 * 1024;

/**
 * `refused`: Redoubt answered, and said no. `foreign`: something else answered, such as a proxy.
 * `unreachable`: nothing did.
 */
type Fault = 'refused' | 'foreign' | 'unreachable';

/** With `policy_fault` in place of a policy that could not be read. */
export type Polled = PollAnswer & { policy_fault?: string };

/** A policy that this agent cannot read must not cost it the commands beside it. */
const polled = pollAnswer.extend({ policy: z.unknown().optional() }).transform((answer): Polled => {
  const { data, error } = policy.optional().safeParse(answer.policy);
  return { ...answer, policy: data, policy_fault: error && faultIn(error) };
});

/** One or the other. */
interface FetchedPart {
  part?: PolicyPart;
  fault?: string;
}

const fetchedPart = z.unknown().transform((answer): FetchedPart => {
  const { data, error } = policyPart.safeParse(answer);
  return { part: data, fault: error && faultIn(error) };
});

function faultIn({ issues }: z.ZodError): string {
  const field = issues[0]?.path.find((key) => key !== 'core');
  return `this version does not understand ${field ? `its ${String(field)}` : 'it'}`;
}

export class CallError extends Error {
  constructor(
    readonly fault: Fault,
    message: string,
    readonly status?: number,
    readonly retryAfterMs?: number,
    /** The refusal's stable name, such as `agent_revoked`. */
    readonly code?: string,
  ) {
    super(message);
  }

  /** Only this ends an agent. No other refusal, and no proxy's 401, may switch protection off. */
  get isRevocation(): boolean {
    return this.code === 'agent_revoked';
  }

  /** The server may be running on another database than the one that the agent enrolled in. */
  get isAgentUnknown(): boolean {
    return this.code === 'agent_unknown';
  }
}

/** The agent's side of the protocol. Redirects are not followed, so a token goes nowhere else. */
export class ServerClient {
  private readonly connections: Connections;

  constructor(
    readonly address: string,
    private readonly token: string,
    route: Route = {},
  ) {
    this.connections = new Connections(new URL(address), route);
  }

  enroll(body: EnrollBody, signal: AbortSignal): Promise<Enrollment> {
    return this.call('enroll', body, enrollment, signal);
  }

  /** With an enrolment key. It changes nothing. */
  checkPlacement(body: Placement, signal: AbortSignal): Promise<PlacedIn> {
    return this.call('placement', body, placedIn, signal);
  }

  /** Rejects if the server does not accept the credential. */
  async check(signal: AbortSignal): Promise<void> {
    await this.call('check', {}, z.null(), signal);
  }

  poll(body: PollBody, signal: AbortSignal): Promise<Polled> {
    return this.call('poll', body, polled, signal, { holdMs: body.max_wait_ms });
  }

  policyPart(digest: string, signal: AbortSignal): Promise<FetchedPart> {
    return this.call('policy-part', { digest }, fetchedPart, signal, { maxBytes: MAX_PART_BYTES });
  }

  report(body: ReportsBody, signal: AbortSignal): Promise<ReportsAnswer> {
    return this.call('reports', body, reportsAnswer, signal);
  }

  /** A file of the server's own downloads. */
  async *download(file: string, signal: AbortSignal): AsyncGenerator<Buffer> {
    let response: IncomingMessage;
    try {
      const path = `/downloads/${encodeURIComponent(file)}`;
      response = await this.request(path, undefined, signal, DOWNLOAD_TIMEOUT_MS);
      if (response.statusCode === 200) return yield* response as AsyncIterable<Buffer, void>;
    } catch (error) {
      throw new CallError('unreachable', whyUnreachable(error));
    }
    response.destroy();
    throw new CallError('foreign', `it answered HTTP ${response.statusCode}`, response.statusCode);
  }

  private async call<Data>(
    path: string,
    body: unknown,
    schema: z.ZodType<Data>,
    signal: AbortSignal,
    { holdMs = 0, maxBytes = MAX_POLL_ANSWER_BYTES }: { holdMs?: number; maxBytes?: number } = {},
  ): Promise<Data> {
    let response: IncomingMessage;
    let answer: unknown;
    try {
      response = await this.request(
        `${AGENT_API}/${path}`,
        JSON.stringify(body),
        signal,
        RESPONSE_TIMEOUT_MS + holdMs,
      );
      answer = await readAnswer(response, maxBytes);
    } catch (error) {
      throw new CallError('unreachable', whyUnreachable(error));
    }

    const accepted = success(schema).safeParse(answer);
    if (accepted.success) return accepted.data.data;

    const { statusCode: status, headers } = response;
    const wait = retryAfterMs(headers['retry-after']);
    const refusal = failure.safeParse(answer).data;
    if (refusal) {
      const message = refusal.message.slice(0, 300).replace(/\.$/, '');
      throw new CallError('refused', message, status, wait, refusal.code);
    }
    const redirect = headers.location ? `, a redirect to ${headers.location}` : '';
    throw new CallError('foreign', `it answered HTTP ${status}${redirect}`, status, wait);
  }

  /** Without `json` it fetches a public file, and sends no token. */
  private request(
    path: string,
    json: string | undefined,
    signal: AbortSignal,
    timeout: number,
  ): Promise<IncomingMessage> {
    const { host, pathname } = new URL(`${this.address}${path}`);
    return new Promise((resolve, reject) => {
      const abandon = (): void => reject(new Error('it was given up on'));
      const request = http.request({
        agent: this.connections,
        method: json ? 'POST' : 'GET',
        path: pathname,
        signal,
        timeout,
        headers: {
          host,
          ...(json && {
            authorization: `Bearer ${this.token}`,
            'content-type': 'application/json',
          }),
          'user-agent': `redoubt-agent/${AGENT_VERSION}`,
        },
      });
      request.on('timeout', () => request.destroy(new Error('it did not answer in time')));
      // A request that still waits for its connection would not end until that came.
      request.on('close', () => signal.removeEventListener('abort', abandon));
      signal.addEventListener('abort', abandon);
      request.on('response', resolve).on('error', reject).end(json);
    });
  }
}

function whyUnreachable(error: unknown): string {
  const code = errorCode(error) ?? '';
  if (/^(EPROTO|ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG))$/.test(code)) {
    return 'it does not speak HTTPS';
  }
  if (/SELF_SIGNED|^UNABLE_TO_(GET_ISSUER|VERIFY)/.test(code)) {
    return 'its certificate is from an authority that is not trusted here (name a private one with --ca-file)';
  }
  return systemCause(error);
}

async function readAnswer(response: IncomingMessage, maxBytes: number): Promise<unknown> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > maxBytes) return undefined;
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString('utf8'));
  } catch {
    return undefined;
  }
}

/** The header holds either seconds or a date. */
function retryAfterMs(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return wait > 0 ? wait : undefined;
}
