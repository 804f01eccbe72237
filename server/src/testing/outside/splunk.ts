/** A stand-in for Splunk's HTTP Event Collector, with the limits and errors that Splunk documents. */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { readFileSync } from 'node:fs';
import { privateCertificate } from '../certificates';
import { listenOnLoopback } from '../ports';

type Answer = [status: number, body: object];

const ENVELOPE = ['time', 'host', 'source', 'sourcetype', 'index', 'fields', 'event'];
const GUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

const fault = (status: number, code: number, text: string, more = {}): Answer => [
  status,
  { text, code, ...more },
];

function parsed(line: string) {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

export async function startSplunk(folder?: string) {
  const certificate = privateCertificate('IP:127.0.0.1', folder);
  const splunk = {
    token: randomUUID() as string,
    indexes: ['main', 'security'],
    maxContentLength: 1_000_000,
    isBusy: false,
    /** With indexer acknowledgement: `confirming`, or `waiting` for an indexer. */
    acknowledgement: 'off' as 'off' | 'waiting' | 'confirming',
    /** Which events it takes for malformed. */
    refuses: (_line: string): boolean => false,
    requests: [] as string[],
    indexed: [] as ReturnType<typeof parsed>[],
  };
  let nextAckId = 0;

  /** As in Splunk, what comes before a bad event is indexed. */
  function index(body: string): Answer {
    if (!body) return fault(400, 5, 'No data');
    for (const [number, line] of body.trimEnd().split('\n').entries()) {
      const [entry, which] = [parsed(line), { 'invalid-event-number': number }];
      if (
        !entry ||
        Object.keys(entry).some((key) => !ENVELOPE.includes(key)) ||
        splunk.refuses(line)
      )
        return fault(400, 6, 'Invalid data format', which);
      if (entry.event === undefined) return fault(400, 12, 'Event field is required', which);
      if (entry.event === '') return fault(400, 13, 'Event field cannot be blank', which);
      if (!splunk.indexes.includes(entry.index ?? 'main'))
        return fault(400, 7, 'Incorrect index', which);
      splunk.indexed.push(entry);
    }
    const ack = splunk.acknowledgement !== 'off' && { ackId: nextAckId++ };
    return [200, { text: 'Success', code: 0, ...ack }];
  }

  function answer({ method, url = '', headers }: IncomingMessage, body: string): Answer {
    splunk.requests.push(url);
    if (method !== 'POST' || !/^\/services\/collector\/(event|ack)$/.test(url))
      return fault(404, 404, 'The requested URL was not found on this server.');
    if (Buffer.byteLength(body) > splunk.maxContentLength) return [413, {}];
    if (!headers.authorization) return fault(401, 2, 'Token is required');
    if (!headers.authorization.startsWith('Splunk ')) return fault(401, 3, 'Invalid authorization');
    if (headers.authorization !== `Splunk ${splunk.token}`) return fault(403, 4, 'Invalid token');
    if (splunk.isBusy) return fault(503, 9, 'Server is busy');
    const channel = headers['x-splunk-request-channel'];
    if (!channel && splunk.acknowledgement !== 'off')
      return fault(400, 10, 'Data channel is missing');
    if (channel && !GUID.test(String(channel))) return fault(400, 11, 'Invalid data channel');
    if (url.endsWith('/event')) return index(body);
    if (splunk.acknowledgement === 'off') return fault(400, 14, 'ACK is disabled');
    const isIndexed = (id: number) => splunk.acknowledgement === 'confirming' && id < nextAckId;
    return [
      200,
      { acks: Object.fromEntries(parsed(body).acks.map((id: number) => [id, isIndexed(id)])) },
    ];
  }

  const server = createServer(certificate, async (request, response) => {
    const [status, body] = answer(request, await text(request));
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  const address = `https://127.0.0.1:${await listenOnLoopback(server)}`;
  const ca_certificate = readFileSync(certificate.authorityFile, 'utf8');
  return Object.assign(splunk, {
    /** The body that adds it as a destination. */
    settings: { kind: 'splunk_hec', address, token: splunk.token, ca_certificate },
    stop() {
      server.close();
      server.closeAllConnections();
    },
  });
}
