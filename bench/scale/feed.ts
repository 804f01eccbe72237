/** What the feed costs intake: the same load on a server with it and one without, in alternating turns. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { REPORT_LIMITS } from '@redoubt/shared-contracts/agent-protocol';
import { programs } from '../../tooling/find-postgres.mjs';
import type { Api } from '../rig/api';
import { aFinding, type Host } from '../rig/hosts';
import type { PostgresStorage, Rig } from '../rig/rig';
import { median } from '../rig/table';
import { whole, type Figure, type PartOptions } from './figure';
import { rateOf } from './intake';
import { populate } from './population';
import { buildWithoutFeed } from './without-feed';

const HOSTS = 500;
const MAX_SLOWING = 0.1;
const TURN_MS = 3000;
/** Those of the intake benchmark, which have the target. One finding to a batch makes an event of each. */
const BATCHES = [
  { size: REPORT_LIMITS.reports, hasTarget: true },
  { size: 100, hasTarget: true },
  { size: 1, hasTarget: false },
];

interface Side {
  query: PostgresStorage['query'];
  provider: Api;
  /** Gives the findings a second of one turn. */
  turn: (findings: string[], ms?: number) => Promise<number>;
}

const UNFINISHED = `select from incident_tasks union all
  select from feed_events where position is null or position > (select min(position) from feed_destinations) limit 1`;

async function startSide(rig: Rig, program?: string): Promise<Side> {
  const storage = await rig.postgres(programs);
  const server = await rig.server(
    storage,
    { REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1/32' },
    program,
  );
  const owner = await server.signIn();
  const { hosts, provider } = await populate(storage, owner, HOSTS);
  let next = 0;
  return {
    query: storage.query,
    provider: owner.with({ organization: provider }),
    async turn(findings, ms = TURN_MS) {
      const rate = await rateOf(ms, findings.length, () =>
        (hosts[next++ % HOSTS] as Host).report(findings),
      );
      // What is left to do in the background must not slow the other side's turn.
      for (let tries = 0; (await storage.query(UNFINISHED)).length; tries++) {
        if (tries === 480)
          throw new Error('Incidents or the push did not catch up within two minutes.');
        await sleep(250);
      }
      return rate;
    },
  };
}

/** Takes whatever is sent, as Splunk would, and counts the events. */
async function startCollector(rig: Rig): Promise<{ address: string; count: () => number }> {
  let count = 0;
  const collector = createServer((request, response) => {
    void text(request).then((body) => {
      count += body.split('\n').length - 1;
      response.end('{"text":"Success","code":0}');
    });
  });
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  rig.atClose(() => collector.close());
  return {
    address: `http://127.0.0.1:${(collector.address() as AddressInfo).port}`,
    count: () => count,
  };
}

async function storedBy({ query }: Side): Promise<number> {
  const [row] = await query<{ count: number }>('select count(*)::int from feed_events');
  return row?.count ?? 0;
}

export async function measureFeed(rig: Rig, { brief }: PartOptions): Promise<Figure[]> {
  const [withFeed, without] = [
    await startSide(rig),
    await startSide(rig, await buildWithoutFeed(rig)),
  ];
  const collector = await startCollector(rig);
  await withFeed.provider.call('PUT', '/organization/feed-destinations', {
    kind: 'splunk_hec',
    address: collector.address,
    token: 'benchmark',
    all_customers: true,
  });
  const all = Array.from({ length: REPORT_LIMITS.reports }, (_, n) =>
    JSON.stringify(aFinding('openssl', n)),
  );
  for (const side of [withFeed, without]) await side.turn(all.slice(0, 100), 8000);

  const figures: Figure[] = [];
  for (const { size, hasTarget } of BATCHES) {
    const rates = new Map<Side, number[]>([
      [withFeed, []],
      [without, []],
    ]);
    for (let pair = 0; pair < (brief ? 4 : 12); pair++) {
      for (const side of pair % 2 ? [withFeed, without] : [without, withFeed])
        rates.get(side)?.push(await side.turn(all.slice(0, size)));
    }
    const [ours = [], baseline = []] = rates.values();
    const slowing = 1 - median(ours.map((rate, pair) => rate / (baseline[pair] ?? NaN)));
    figures.push({
      what: `Findings a second without and with the feed, ${size} to a batch; the median slowing`,
      measured: `${whole(median(baseline))}, ${whole(median(ours))}; ${(slowing * 100).toFixed(1)}%`,
      ...(hasTarget && { target: `under ${MAX_SLOWING * 100}%`, met: slowing < MAX_SLOWING }),
    });
  }

  const [stored, stray] = [await storedBy(withFeed), await storedBy(without)];
  if (stray || !stored || collector.count() < stored)
    throw new Error(
      `${stored} events were stored, ${collector.count()} pushed, and ${stray} stored without the feed.`,
    );
  return [...figures, { what: 'Events stored and pushed meanwhile', measured: whole(stored) }];
}
