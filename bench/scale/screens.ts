/** How quickly each call of each screen answers, with 1,000,000 findings and all that follows from them. */
import type { Api } from '../rig/api';
import { percentile, printTable } from '../rig/table';
import { atMost, whole, type Figure, type Part } from './figure';
import { FINDINGS_IN_A_GROUP, startWithHistory } from './history';
import { writeRelatedRecords } from './related-records';
import { screenCalls } from './screen-calls';

const GROUPS = 50_000;
const LIMIT_MS = 300;
const ROUNDS = 5;
/** No further round of a call begins after so long. */
const MAX_MS_FOR_A_CALL = 1500;
const TIMEOUT_MS = 300_000;
const SLOWEST_SHOWN = 5;

function isEmpty(answer: unknown): boolean {
  if (Array.isArray(answer)) return answer.length === 0;
  const { total, files, alerts } = answer as { total?: number; files?: unknown; alerts?: object };
  return total === 0 || files === 0 || (!!alerts && isEmpty(alerts));
}

/** The first call warms the caches, and counts only where there is no time for another. */
async function p95Of(api: Api, path: string, rounds: number): Promise<number> {
  const times: number[] = [];
  const end = performance.now() + MAX_MS_FOR_A_CALL;
  while (times.length <= rounds && performance.now() < end) {
    const start = performance.now();
    const answer = await api.call('GET', `${path}&scope=managed`);
    times.push(performance.now() - start);
    if (isEmpty(answer)) throw new Error(`${path} found nothing, so its time says nothing.`);
  }
  return percentile(times.length > 1 ? times.slice(1) : times, 0.95);
}

export const measureScreens: Part = async (rig, { brief }) => {
  const history = await startWithHistory(rig, GROUPS);
  await writeRelatedRecords(history);
  const { owner, provider, customers } = history;
  const scopes = { 'the largest customer': customers[0], 'all customers': provider };
  const size = `${whole(GROUPS * FINDINGS_IN_A_GROUP)} findings`;

  const figures: Figure[] = [];
  for (const [scope, organization] of Object.entries(scopes)) {
    const api = owner.with({ organization, timeout: TIMEOUT_MS });
    const calls: { path: string; ms: number }[] = [];
    for (const path of await screenCalls(api, organization === provider))
      calls.push({ path, ms: await p95Of(api, path, brief ? 1 : ROUNDS) });
    calls.sort((one, other) => other.ms - one.ms);
    const over = calls.filter(({ ms }) => ms > LIMIT_MS).length;
    printTable(`${size}, ${scope}: the slowest calls`, [
      ['Call', 'p95 in ms'],
      ...calls.slice(0, over + SLOWEST_SHOWN).map(({ path, ms }) => [path, whole(ms)]),
    ]);
    figures.push(
      atMost(`${size}, ${scope}: of ${calls.length} calls, those over ${LIMIT_MS} ms`, over, 0, ''),
      atMost(`${size}, ${scope}: p95 of the slowest call`, calls[0]?.ms ?? NaN, LIMIT_MS, 'ms'),
    );
  }
  return figures;
};
