/** How quickly the queue pages, filters, searches and counts when there is much in it. */
import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import type { Api } from '../rig/api';
import { percentile, printTable } from '../rig/table';
import { atMost, whole, type Part } from './figure';
import { FINDINGS_IN_A_GROUP, startWithHistory } from './history';

const ROUNDS = 20;

const aWeekAgo = new Date(Date.now() - 7 * 86_400_000).toISOString();

const FILTERS = {
  'no filter': '',
  'severity and week': `severity=critical&last_seen_start=${aWeekAgo}`,
  'host name': 'hostname=host-420',
  dismissed: 'dismissed=true',
  'search, rare': 'search=host-4242',
  'search, a tenth': 'search=OpenSSL',
  'search, nearly all': 'search=srv',
  'search, none': 'search=nowhere',
};

function callsFor(group: string): Record<string, string> {
  const page = '/alerts/grouped/paginated?';
  return {
    ...Object.fromEntries(
      Object.entries(FILTERS).flatMap(([name, filter]) => [
        [`Page: ${name}`, page + filter],
        [`Count: ${name}`, `/alerts/grouped/count?${filter}`],
      ]),
    ),
    'Page 200': `${page}page=200`,
    'Page by severity': `${page}sort_by=severity`,
    'Page by host': `${page}sort_by=hostname&sort_desc=false`,
    'Page of outbreaks': '/alerts/outbreaks/paginated?',
    'Count of outbreaks': '/alerts/outbreaks/count?',
    "One group's findings": `/collapsed-alerts/paginated?group_id=${group}`,
    'Page of all findings': '/collapsed-alerts/paginated?',
    'Count of all findings': '/collapsed-alerts/count?',
  };
}

export async function p95Of(api: Api, path: string, rounds: number): Promise<number> {
  const times: number[] = [];
  // The first call warms the caches, and does not count.
  for (let round = 0; round <= rounds; round++) {
    const start = performance.now();
    await api.call('GET', `${path}&scope=managed`);
    if (round > 0) times.push(performance.now() - start);
  }
  return percentile(times, 0.95);
}

export function measureQueue(groups: number, limitMs: number): Part {
  return async (rig, { brief }) => {
    const { owner, provider, customers } = await startWithHistory(rig, groups);

    const scopes = {
      'the largest customer': customers[0],
      'a small customer': customers[1],
      'all customers': provider,
    };
    const table = new Map<string, number[]>();
    for (const organization of Object.values(scopes)) {
      const api = owner.with({ organization });
      const [newest] = await api.call<AlertGroup[]>('GET', '/alerts?scope=managed');
      for (const [name, path] of Object.entries(callsFor(newest?.entity_id ?? '')))
        table.set(name, [...(table.get(name) ?? []), await p95Of(api, path, brief ? 2 : ROUNDS)]);
    }
    const size = `${whole(groups * FINDINGS_IN_A_GROUP)} findings`;
    printTable(`${size} in ${whole(groups)} groups: p95 in ms`, [
      ['Call', ...Object.keys(scopes)],
      ...[...table].map(([name, times]) => [name, ...times.map(whole)]),
    ]);
    return Object.keys(scopes).map((scope, column) =>
      atMost(
        `${size}, ${scope}: p95 of the slowest call`,
        Math.max(...[...table.values()].map((times) => times[column] ?? NaN)),
        limitMs,
        'ms',
      ),
    );
  };
}
