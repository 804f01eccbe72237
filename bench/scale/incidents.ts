/** How quickly a very large incident and a provider's list answer, and how soon the banner shows. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Finding } from '@redoubt/shared-contracts/findings';
import type {
  ClosedIncident,
  Incident,
  IncidentDetails,
} from '@redoubt/shared-contracts/incidents';
import type { Page } from '@playwright/test';
import { programs } from '../../tooling/find-postgres.mjs';
import type { Api } from '../rig/api';
import { aFinding, type Host } from '../rig/hosts';
import type { Rig } from '../rig/rig';
import { percentile } from '../rig/table';
import { coldPage, openBrowser, signInToQueue, watchFor } from './browser';
import { atMost, whole, type Figure, type PartOptions } from './figure';
import { CUSTOMERS, populate } from './population';
import { p95Of } from './queue';

const OUTBREAK = { hosts: 500, alertsOnEach: 10 };
const INCIDENTS_OF_OTHERS = 10;
const HOUR = 3_600_000;
const BANNER = `document.querySelector('header a[href^="/incidents"]')`;

function findingAt(
  program: string,
  msAgo: number,
  user: string,
  severity: Finding['severity'] = 'high',
): Finding {
  const finding = aFinding(program, Math.round(msAgo));
  const at = new Date(Date.now() - msAgo).toISOString();
  const pid = 1000 + Number(/\d*$/.exec(program)?.[0]);
  return {
    ...finding,
    severity,
    started_at: at,
    ended_at: at,
    process: { ...finding.process, pid, user },
  };
}

async function timed<Result>(
  what: string,
  work: Promise<Result>,
  figures: Figure[],
): Promise<Result> {
  const start = performance.now();
  const result = await work;
  figures.push({ what, measured: `${whole(performance.now() - start)} ms` });
  return result;
}

/** Each round is a new critical incident at another customer, which is then acknowledged. */
async function timeBanner(page: Page, provider: Api, hosts: Host[]): Promise<Figure> {
  const times: number[] = [];
  for (const [round, host] of hosts.entries()) {
    const painted = await watchFor(page, BANNER);
    const sent = Date.now();
    await host.report([findingAt(`live-${round}`, 0, 'root', 'critical')]);
    times.push((await painted()) - sent);
    const gone = await watchFor(page, `!${BANNER}`);
    const [first] = await provider.call<Incident[]>(
      'GET',
      '/incidents?scope=managed&severity=critical&state=new',
    );
    await provider.call('POST', `/incidents/${first?.entity_id}/acknowledge?scope=managed`);
    await gone();
    await sleep(700);
  }
  return atMost('Report sent to banner on screen, p95', percentile(times, 0.95), 500, 'ms');
}

export async function measureIncidents(rig: Rig, { brief }: PartOptions): Promise<Figure[]> {
  const rounds = brief ? 3 : 20;
  const storage = await rig.postgres(programs);
  const server = await rig.server(storage);
  const owner = await server.signIn();
  const { provider: id, customers, hosts } = await populate(storage, owner, 2 * OUTBREAK.hosts);
  await storage.query(`update agents set capabilities = '["command:suspend", "command:isolate"]'`);
  const provider = owner.with({ organization: id });
  const isHit = (host: Host): boolean => host.api.caller.organization === customers[0];
  const others = hosts.filter((host) => !isHit(host));
  const figures: Figure[] = [];

  for (const host of others)
    await host.report(
      Array.from({ length: INCIDENTS_OF_OTHERS }, (_, n) =>
        findingAt(`tool-${n}`, (n + 1) * 24 * HOUR, 'root'),
      ),
    );
  for (const [index, host] of hosts.filter(isHit).entries()) {
    const msAgo = HOUR * (1 - Math.sqrt(index / OUTBREAK.hosts));
    await host.report(
      Array.from({ length: OUTBREAK.alertsOnEach }, (_, n) =>
        findingAt(`locker-${n}`, msAgo + n * 5000, 'alice'),
      ),
    );
  }
  const largest = async (): Promise<Incident | undefined> =>
    (await provider.call<Incident[]>('GET', '/incidents?scope=managed&sort_by=host_count'))[0];
  const alerts = OUTBREAK.hosts * OUTBREAK.alertsOnEach;
  for (let tries = 0; (await largest())?.alert_count !== alerts; tries++)
    if (tries > 30) throw new Error('The outbreak did not become one incident.');
  const path = `/incidents/${(await largest())?.entity_id}`;

  const size = `${OUTBREAK.hosts} hosts and ${whole(alerts)} alerts`;
  const parts = {
    'its page': '',
    'its damage': '/damage',
    'its indicators': '/indicators',
    'other customers with its programs': '/elsewhere',
    'one host': `/hosts/${hosts[0]?.id}`,
  };
  for (const [name, part] of Object.entries(parts))
    figures.push(
      atMost(
        `An incident of ${size}: ${name}, p95`,
        await p95Of(provider, `${path}${part}?`, rounds),
        300,
        'ms',
      ),
    );
  const lists = {
    'by urgency': '?',
    counts: '/count?',
    'by customer': '?sort_by=organization_name',
    'a search for an account': '?search=alice',
  };
  for (const [name, query] of Object.entries(lists))
    figures.push(
      atMost(
        `The list for ${CUSTOMERS} customers: ${name}, p95`,
        await p95Of(provider, `/incidents${query}`, rounds),
        100,
        'ms',
      ),
    );

  const page = await coldPage(await openBrowser(rig));
  await page.goto(`${server.url}/alerts?org=${id}`);
  await signInToQueue(page);
  await sleep(5000);
  figures.push(await timeBanner(page, provider, others.slice(0, 2 * rounds)));
  await page.close();

  const act = <Answer>(name: string, body: object): Promise<Answer> =>
    provider.call('POST', `${path}/${name}?scope=managed`, body);
  await timed('Containing it, with isolation', act('contain', { isolate: {} }), figures);
  const seen = (await provider.call<IncidentDetails>('GET', `${path}?scope=managed`)).hosts.flatMap(
    (host) => host.alerts,
  );
  const seen_counts = Object.fromEntries(seen.map(({ entity_id, count }) => [entity_id, count]));
  const closed = await timed(
    'Closing it',
    act<ClosedIncident>('close', { verdict: 'true_positive', seen_counts }),
    figures,
  );
  if (closed.incident.state !== 'closed') throw new Error('The incident did not close.');
  return figures;
}
