/** How many findings a second are stored for good, beside what the database alone could take. */
import { REPORT_LIMITS } from '@redoubt/shared-contracts/agent-protocol';
import pg from 'pg';
import { programs } from '../../tooling/find-postgres.mjs';
import { aFinding, type Host } from '../rig/hosts';
import type { PostgresStorage, Rig } from '../rig/rig';
import { whole, type Figure, type PartOptions } from './figure';
import { populate } from './population';
import { measureCpuTime } from './cpu-time';

const HOSTS = 500;
/** As many as an agent with a backlog sends at once, and as one sends that is a few seconds behind. */
const [FULL_BATCH, SMALL_BATCH] = [REPORT_LIMITS.reports, 100];
/** Each target is a share of the rate of plain inserts. */
const BATCHES = [
  { size: SMALL_BATCH, target: 0.35 },
  { size: FULL_BATCH, target: 0.55, leastRate: 10_000 },
];
const CONCURRENCY = 8;

function acknowledgedBy(hosts: Host[]): number {
  return hosts.reduce((sum, host) => sum + host.acknowledged, 0);
}

function perSecond(what: string, value: number, least?: number): Figure {
  const target = least === undefined ? {} : { target: whole(least), met: value >= least };
  return { what, measured: whole(value), amount: { value, unit: '' }, ...target };
}

/** Keeps `CONCURRENCY` batches under way, and gives the findings a second. */
export async function rateOf(
  ms: number,
  size: number,
  send: (turn: number) => Promise<unknown>,
): Promise<number> {
  const start = performance.now();
  let turns = 0;
  async function lane(): Promise<void> {
    while (performance.now() - start < ms) await send(turns++);
  }
  await Promise.all(Array.from({ length: CONCURRENCY }, lane));
  return (turns * size) / ((performance.now() - start) / 1000);
}

/** Into a table with the same columns and indexes, but no foreign keys, groups or row-level security. */
async function plainRate(
  { postgres, query }: PostgresStorage,
  ms: number,
  findings: string[],
  hosts: Host[],
): Promise<number> {
  await query('drop table if exists plain; create table plain (like findings including all)');
  const pool = new pg.Pool({ connectionString: postgres.url('redoubt'), max: CONCURRENCY });
  const rows = findings.map(
    (_, n) => `($1, gen_random_uuid(), $2, 'ransomware', $2, $3::bigint + ${n}, now(), $${n + 4})`,
  );
  const text = `insert into plain (organization_id, id, agent_id, variant, group_id, position, received_at, data) values ${rows.join()}`;
  return rateOf(ms, findings.length, (turn) => {
    const { id, api } = hosts[turn % HOSTS] as Host;
    return pool.query({
      name: 'plain',
      text,
      values: [api.caller.organization, id, turn * findings.length, ...findings],
    });
  }).finally(() => pool.end());
}

export async function measureIntake(rig: Rig, { brief }: PartOptions): Promise<Figure[]> {
  const ms = brief ? 3000 : 20_000;
  const storage = await rig.postgres(programs);
  const server = await rig.server(storage);
  const { hosts } = await populate(storage, await server.signIn(), HOSTS);
  const findings = Array.from({ length: FULL_BATCH }, (_, n) =>
    JSON.stringify(aFinding('openssl', n)),
  );
  const report = (duration: number, size: number): Promise<number> =>
    rateOf(duration, size, (turn) => (hosts[turn % HOSTS] as Host).report(findings.slice(0, size)));
  await report(5000, SMALL_BATCH);
  const runs = [];
  for (const { size, target, leastRate } of BATCHES) {
    const processorTime = measureCpuTime(server, storage);
    const before = acknowledgedBy(hosts);
    const rate = await report(ms, size);
    const cost = processorTime(`a finding, ${size} to a batch`, acknowledgedBy(hosts) - before);
    runs.push({ size, target, leastRate, rate, cost });
  }

  const acknowledged = acknowledgedBy(hosts);
  const [stored] = await storage.query<{ count: number }>('select count(*)::int from findings');
  if (stored?.count !== acknowledged)
    throw new Error(`${acknowledged} were acknowledged, and ${stored?.count} stored.`);
  // What it has left to do would slow the plain inserts, and so flatter the ratio.
  await server.stop();

  const figures: Figure[] = [];
  for (const { size, target, leastRate, rate, cost } of runs.toReversed()) {
    const plain = await plainRate(storage, ms / 2, findings.slice(0, size), hosts);
    figures.push(
      perSecond(`Durable findings a second, over 500 hosts, ${size} to a batch`, rate, leastRate),
      perSecond(`Plain inserts of the same rows a second, ${size} to a batch`, plain),
      {
        what: `Durable findings against plain inserts, ${size} to a batch`,
        measured: (rate / plain).toFixed(2),
        target: target.toFixed(2),
        met: rate / plain >= target,
        amount: { value: rate / plain, unit: '', decimals: 2 },
      },
      cost,
    );
  }
  return figures;
}
