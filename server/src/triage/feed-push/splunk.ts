/** Splunk's HTTP Event Collector. */
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { batchesOf } from '../../core/database/short-transactions';
import { cut } from '../../core/database/text';
import { OutboundError } from '../../core/outbound/guard';
import { guardedFetch } from '../../core/outbound/guarded-fetch';
import { SECOND } from '../../core/time';
import { encode } from './encode';
import type { OcsfEvent } from './ocsf';
import type { Receiver, Send } from './receiver';

/** The smallest default of `max_content_length` is 1,000,000 bytes. */
const MAX_BYTES = { request: 900_000, event: 100_000 };
const ACKNOWLEDGEMENT = { interval: SECOND, tries: 120 };

/** Invalid data format, a missing event, a blank one, and bad indexed fields. No retry cures these. */
const CONTENT_FAULTS = [6, 12, 13, 15];

const answer = z
  .object({
    text: z.string(),
    code: z.int(),
    'invalid-event-number': z.int().min(0),
    ackId: z.int(),
    acks: z.record(z.string(), z.boolean()),
  })
  .partial();
type Answer = z.infer<typeof answer> & { status: number };

interface Entry {
  event: OcsfEvent;
  line: string;
}

interface Round {
  receiver: Receiver;
  refusals: string[];
  /** The requests that an indexer has yet to confirm, where the token asks for that. */
  unconfirmed: number[];
}

function entryOf({ destination, sender }: Receiver, event: OcsfEvent): Entry {
  const envelope = JSON.stringify({
    time: event.time / SECOND,
    host: sender,
    source: 'redoubt',
    sourcetype: 'redoubt:ocsf',
    index: destination.index || undefined,
  });
  return { event, line: `${envelope.slice(0, -1)},"event":${encode(event, MAX_BYTES.event)}}\n` };
}

async function post(receiver: Receiver, path: 'event' | 'ack', body: string): Promise<Answer> {
  const { guard, destination, secret, signal } = receiver;
  signal.throwIfAborted();
  const response = await guardedFetch(guard, `${destination.address}/services/collector/${path}`, {
    method: 'POST',
    headers: {
      authorization: `Splunk ${secret}`,
      'content-type': 'application/json',
      'x-splunk-request-channel': destination.id,
    },
    body,
    ca: destination.ca_certificate || undefined,
  });
  const content: unknown = await response.json().catch(() => undefined);
  return { ...answer.safeParse(content).data, status: response.status };
}

function describe({ destination, secret = '' }: Receiver, { status, text }: Answer): string {
  const said = text
    ? `: ${cut(text.replaceAll(secret, '…'), 200)}`
    : ', and not as an HTTP Event Collector does';
  return `${new URL(destination.address).host} answered ${status}${said}`;
}

/** Gives the answer if it refuses what the events hold, or their size. */
async function offer(
  { receiver, unconfirmed }: Round,
  entries: Entry[],
): Promise<Answer | undefined> {
  const given = await post(receiver, 'event', entries.map(({ line }) => line).join(''));
  const { status, code = -1, ackId } = given;
  if (status === 413 || (status === 400 && CONTENT_FAULTS.includes(code))) return given;
  // A web page at the wrong port answers 200 too.
  if (status !== 200 || code < 0) throw new OutboundError(describe(receiver, given));
  if (ackId !== undefined) unconfirmed.push(ackId);
  return undefined;
}

async function replace(round: Round, { event }: Entry, refusal: Answer): Promise<void> {
  const { receiver, refusals } = round;
  const reason =
    refusal.status === 413 ? 'It is too large for the receiver' : describe(receiver, refusal);
  const again = await offer(round, [entryOf(receiver, receiver.noticeFor(event, reason))]);
  // Then the fault is not this event's, and nothing may be skipped.
  if (again) throw new OutboundError(describe(receiver, again));
  refusals.push(`${event.metadata.event_code} ${event.metadata.uid}: ${reason}`);
}

/** What comes before a refused event is sent again, since the refusal confirms none of it. */
async function deliver(round: Round, entries: Entry[]): Promise<void> {
  const [first] = entries;
  const refusal = first && (await offer(round, entries));
  if (!refusal) return;
  if (entries.length === 1) return replace(round, first, refusal);
  const named = refusal['invalid-event-number'] ?? Infinity;
  const suspect = named < entries.length ? named : Math.floor(entries.length / 2);
  await deliver(round, entries.slice(0, suspect));
  await deliver(round, entries.slice(suspect, suspect + 1));
  await deliver(round, entries.slice(suspect + 1));
}

async function awaitIndexing({ receiver, unconfirmed }: Round): Promise<void> {
  let acks = unconfirmed;
  for (let tries = 0; acks.length; tries++) {
    if (tries === ACKNOWLEDGEMENT.tries)
      throw new OutboundError(
        'Splunk took the events, but did not confirm within two minutes that it had indexed them',
      );
    await sleep(ACKNOWLEDGEMENT.interval, undefined, { signal: receiver.signal });
    const given = await post(receiver, 'ack', JSON.stringify({ acks }));
    if (!given.acks) throw new OutboundError(describe(receiver, given));
    acks = acks.filter((id) => !given.acks?.[id]);
  }
}

export const sendToSplunk: Send = async (receiver, pages) => {
  const round: Round = { receiver, refusals: [], unconfirmed: [] };
  for await (const page of pages) {
    const entries = page.map((event) => entryOf(receiver, event));
    for (const batch of batchesOf(entries, MAX_BYTES.request, ({ line }) =>
      Buffer.byteLength(line),
    ))
      await deliver(round, batch);
  }
  await awaitIndexing(round);
  return round.refusals;
};
