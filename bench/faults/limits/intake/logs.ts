/** The limits on shipped logs. */
import type { IngestSource } from '@redoubt/shared-contracts/ingest';
import { INGEST_LIMITS } from '@redoubt/shared-contracts/limits';
import type { Customer } from '../../../rig/hosts';
import { elapsedMs, repeat } from '../measure';
import type { Limit, Trial } from '../trial';
import {
  asJson,
  asXml,
  destructive,
  linesOf,
  MAX_BODY,
  processNamed,
  replacing,
  saved,
  type Event,
} from './events';
import { MB, Shipper } from './shipper';

const { events: MAX_EVENTS, eventMegabytes, nesting } = INGEST_LIMITS;
const RATE = { perSecond: 10_000, burstSeconds: 20 };

async function totalOf({ api }: Customer, path: string): Promise<number> {
  return (await api.call<{ total: number }>('GET', path)).total;
}

async function ship(
  { customer, check }: Trial,
  count: number,
  body: Buffer,
  source: IngestSource = 'sysmon',
): Promise<void> {
  const shipper = await Shipper.of(customer);
  let accepted = 0;
  const ms = await elapsedMs(async () => ({ accepted } = await shipper.send(source, body)));
  const size = Math.round(body.length / MB);
  check(`${accepted} events of ${size} MB taken in ${ms} ms`, accepted === count);
}

export function fullRequest(write: (event: Event) => string): Limit {
  return (trial) =>
    ship(
      trial,
      MAX_EVENTS,
      linesOf(MAX_EVENTS, (n) => write(saved(n)), MAX_BODY),
    );
}

/** Nested as deep as it may be, and filled with what is slowest to read: small fields. */
export const largestEvents: Limit = async (trial) => {
  const size = eventMegabytes * MB - 1;
  const filled = (around: string, field: (n: number) => string): string => {
    const count = Math.floor((size - around.length) / field(0).length);
    return around.replace('*', Array.from({ length: count }, (_, n) => field(n)).join(''));
  };
  const name = (n: number): string => `f${n.toString(36).padStart(4, '0')}`;
  const json = (n: number): string => {
    const deep = `${'{"a":'.repeat(nesting - 1)}1${'}'.repeat(nesting - 1)}`;
    return filled(asJson(saved(n)).replace(/}$/, `,*"deep":${deep}}`), (i) => `"${name(i)}":1,`);
  };
  const xml = (n: number): string => {
    const deep = `${'<a>'.repeat(nesting - 2)}${'</a>'.repeat(nesting - 2)}`;
    const around = asXml(saved(100 + n)).replace('</EventData>', `*${deep}</EventData>`);
    return filled(around, (i) => `<${name(i)}>1</${name(i)}>`);
  };
  for (const write of [json, xml]) await ship(trial, 32, linesOf(32, write, MAX_BODY));
};

/** Each costs an exception, and the smallest come thousands to a piece of the body. */
export const unreadableEvents: Limit = async ({ customer, check }) => {
  const shipper = await Shipper.of(customer);
  const body = linesOf(MAX_EVENTS, (n) => (n ? '{a}' : asJson(saved(n))));
  const answers = await repeat(2, 2, () => shipper.send('sysmon', body));
  const counts = answers.map(({ rejected }) => rejected);
  check(
    `${counts.join(' and ')} rejected`,
    counts.every((count) => count === MAX_EVENTS - 1),
  );
};

/** Events that no rule reads, since only they come faster than the rate on a small machine. */
export const eventRate: Limit = async ({ customer, check }) => {
  const shipper = await Shipper.of(customer);
  const batch = 5000;
  const body = linesOf(batch, () => '{"event.code":3}');
  const began = performance.now();
  const seconds = (): number => (performance.now() - began) / 1000;
  let taken = 0;
  await repeat(8, 8, async () => {
    while (seconds() < 10) {
      const { ignored } = await shipper.send('sysmon', body);
      taken += ignored;
    }
  });
  const burst = RATE.perSecond * RATE.burstSeconds;
  const allowed = burst + RATE.perSecond * seconds() + 8 * batch;
  check(`${taken} events in ${Math.round(seconds())} s`, taken > burst && taken <= allowed);
  check(`${shipper.refusals.length} × 429`, shipper.refusals.length > 0);
};

export const manyHosts: Limit = async (trial) => {
  const hosts = 2000;
  await ship(
    trial,
    5 * hosts,
    linesOf(5 * hosts, (n) => asJson(saved(n, `WS-${n % hosts}`))),
  );
  const listed = await totalOf(trial.customer, '/agents/count');
  trial.check(`${listed} hosts`, listed === hosts);
};

export const attackEvents: Limit = async (trial) => {
  await ship(
    trial,
    MAX_EVENTS,
    linesOf(MAX_EVENTS, (n) => asJson(replacing(n))),
  );
  const alerts = await totalOf(trial.customer, '/alerts/grouped/count');
  trial.check(`${alerts} alerts`, alerts >= 10);
};

export const alertPerEvent: Limit = async (trial) => {
  const count = 10_000;
  await ship(
    trial,
    count,
    linesOf(count, (n) => asJson(destructive(n))),
  );
  const alerts = await totalOf(trial.customer, '/alerts/grouped/count');
  trial.check(`${alerts} alerts`, alerts === count);
};

/** Nine generations of processes with the longest commands, which every small event then inherits. */
function ancestry(host?: string): Event[] {
  return Array.from({ length: 9 }, (_, n) => {
    const parent = Object.entries(processNamed('tool', 100 + n - 1));
    const data = {
      ...processNamed('tool', 100 + n),
      ...Object.fromEntries(parent.map(([name, value]) => [`Parent${name}`, value])),
      CommandLine: 'tool '.padEnd(4096, String(n)),
    };
    return { id: 1, number: n, host, data };
  });
}

function byDescendant(number: number, host?: string): Event {
  const { data, ...rest } = saved(number, host);
  return { ...rest, data: { ...data, ...processNamed('tool', 108) } };
}

export const longAncestry: Limit = async (trial) => {
  const events = [...ancestry(), ...Array.from({ length: 10_000 }, (_, n) => byDescendant(10 + n))];
  await ship(trial, events.length, Buffer.from(events.map(asJson).join('\n')));
};

const JOURNALLED = 10_000;
/** What each host has logged. */
const HISTORIES = [saved, saved, replacing, byDescendant];

function historyOf(host: number, from: number, count: number): Buffer {
  return linesOf(count, (n) => asJson(HISTORIES[host]!(10 + from + n, `WS-${host}`)));
}

export const rebuiltMonitors: Limit = async ({ customer, check }) => {
  const shipper = await Shipper.of(customer);
  const hosts = HISTORIES.length;
  const began = performance.now();
  const answers = await repeat(hosts, hosts, (host) =>
    shipper.send('sysmon', historyOf(host, JOURNALLED, 2)),
  );
  check(
    `${hosts} full journals replayed in ${Math.round(performance.now() - began)} ms`,
    answers.every(({ accepted }) => accepted === 2),
  );
};

rebuiltMonitors.prepare = async ({ server }, customer) => {
  const shipper = await Shipper.of(customer);
  await shipper.send('sysmon', Buffer.from(ancestry('WS-3').map(asJson).join('\n')));
  for (const host of HISTORIES.keys()) await shipper.send('sysmon', historyOf(host, 0, JOURNALLED));
  await server.stop();
  await server.start();
};
