/** How many polling agents one server process carries, on each engine. */
import { setTimeout as sleep } from 'node:timers/promises';
import { programs } from '../../tooling/find-postgres.mjs';
import type { Api } from '../rig/api';
import { addCustomer, aFinding, Host } from '../rig/hosts';
import type { Rig } from '../rig/rig';
import { percentile } from '../rig/table';
import { atMost, whole, type Figure, type PartOptions } from './figure';
import { POLL_EVERY_MS, Polling, type Tally } from './polling';
import { populate } from './population';
import { measureCpuTime } from './cpu-time';

const FLEET = 30_000;
const STEPS = [40_000, 50_000, 60_000, 75_000, 90_000];
/**
 * An agent polls as soon as it starts, so only its retries spread a fleet: after a power cut that took
 * the server too, each comes back within the longest pause between two retries.
 */
const RESTART_SPREAD_MS = 15_000;
const EMBEDDED_FLEET = 2000;
const P99_MS = 250;
/** A command that takes longer counts as this long. */
const GIVE_UP_MS = 3000;

/** Every host has then polled once, and the server holds all the polls that it has room for. */
const SETTLING_MS = POLL_EVERY_MS + 3000;

function figuresOf(name: string, { errors, firstError, p99 }: Tally): Figure[] {
  if (firstError) console.error(`${name}: ${firstError}`);
  return [
    atMost(`${name}: errors`, errors, 0, ''),
    atMost(`${name}: p99 of a poll that is not held`, p99, P99_MS, 'ms'),
  ];
}

async function timeCommands(
  polling: Polling,
  owner: Api,
  hosts: Host[],
  over: number,
): Promise<number[]> {
  const times: number[] = [];
  for (const host of hosts) {
    const delivered = new Promise(
      (resolve) => (polling.onCommand = (to) => to === host && resolve(to)),
    );
    const start = performance.now();
    const console = owner.with({ organization: host.api.caller.organization });
    await console.call('POST', `/command/${host.id}`, { command_type: 'collect_diagnostics' });
    await Promise.race([delivered, sleep(GIVE_UP_MS, undefined, { ref: false })]);
    times.push(performance.now() - start);
    await sleep(over / hosts.length / 2);
  }
  return times;
}

export async function measureFleet(rig: Rig, { brief }: PartOptions): Promise<Figure[]> {
  const storage = await rig.postgres(programs);
  const server = await rig.server(storage);
  const owner = await server.signIn();
  const { hosts } = await populate(storage, owner, FLEET);
  // Late in the round, when there is no room left to hold them but what their alerts make.
  const alerted = hosts.slice(FLEET / 2, FLEET / 2 + 40);
  for (const host of alerted) await host.report([aFinding('openssl')]);
  const polling = new Polling();
  rig.atClose(() => polling.stop());
  polling.add(hosts);
  await sleep(SETTLING_MS);

  const ms = brief ? 12_000 : 120_000;
  const processorTime = measureCpuTime(server, storage);
  const [tally, commands] = await Promise.all([
    polling.tally(ms),
    timeCommands(polling, owner, alerted, ms),
  ]);
  return [
    { what: '30,000 agents: polls a second', measured: whole(tally.polls / (ms / 1000)) },
    ...figuresOf('30,000 agents', tally),
    processorTime('a poll', tally.polls),
    atMost("30,000 agents: the server's peak memory", server.peakMemory, 1000, 'MB'),
    atMost(
      'Command to an agent with an open alert, meanwhile, p95',
      percentile(commands, 0.95),
      1000,
      'ms',
    ),
  ];
}

export async function measureCeiling(rig: Rig, { brief }: PartOptions): Promise<Figure[]> {
  const steps = brief ? STEPS.slice(0, 1) : STEPS;
  const storage = await rig.postgres(programs);
  const server = await rig.server(storage);
  const { hosts } = await populate(storage, await server.signIn(), Math.max(...steps));
  const polling = new Polling();
  rig.atClose(() => polling.stop());
  const figures: Figure[] = [];
  let size = 0;
  for (const step of steps) {
    polling.add(hosts.slice(size, step));
    size = step;
    await sleep(SETTLING_MS);
    const { errors, p99 } = await polling.tally(POLL_EVERY_MS);
    figures.push({
      what: `Toward the ceiling: ${whole(step)} agents`,
      measured: `p99 ${whole(p99)} ms, ${whole(errors)} errors, ${whole(server.peakMemory)} MB`,
    });
    if (errors > 0 || !(p99 <= P99_MS)) break;
  }
  return figures;
}

export async function measureRestart(rig: Rig, { brief }: PartOptions): Promise<Figure[]> {
  const share = brief ? 0.1 : 1;
  const storage = await rig.postgres(programs);
  const server = await rig.server(storage);
  const { hosts } = await populate(storage, await server.signIn(), FLEET * share);
  // Each has a new stream, and the policy that it had stored.
  const restarted = hosts.map(({ api, id, hostname, policyVersion }) =>
    Object.assign(new Host(api, id, hostname), { policyVersion }),
  );
  const polling = new Polling();
  rig.atClose(() => polling.stop());

  const processorTime = measureCpuTime(server, storage);
  const start = performance.now();
  const { latencies, errors, firstError } = await polling.restart(
    restarted,
    RESTART_SPREAD_MS * share,
  );
  const seconds = (performance.now() - start) / 1000;
  if (firstError) console.error(`A restart: ${firstError}`);
  return [
    atMost(
      `${whole(hosts.length)} agents restart within ${(RESTART_SPREAD_MS * share) / 1000} s: errors`,
      errors,
      0,
      '',
    ),
    { what: 'p99 of a first poll', measured: `${whole(percentile(latencies, 0.99))} ms` },
    { what: 'From the first start until all are answered', measured: `${seconds.toFixed(1)} s` },
    processorTime('an agent, with the polls that follow meanwhile', hosts.length),
    atMost("The server's peak memory", server.peakMemory, 1000, 'MB'),
  ];
}

export async function measureEmbedded(rig: Rig, { brief }: PartOptions): Promise<Figure[]> {
  // It would otherwise hold every poll, and none could be timed.
  const server = await rig.server(rig.embedded(), {
    REDOUBT_HELD_POLLS: String(EMBEDDED_FLEET / 2),
  });
  const customer = await addCustomer(await server.signIn(), 'Customer');
  const hosts: Host[] = [];
  for (let n = 0; n < EMBEDDED_FLEET; n++) {
    const host = await customer.enrol(`host-${n}`);
    // What is measured is a fleet that is running, and has its policy.
    await host.poll();
    hosts.push(host);
  }
  const polling = new Polling();
  rig.atClose(() => polling.stop());
  polling.add(hosts);
  await sleep(SETTLING_MS);
  const tally = await polling.tally(brief ? 6000 : 60_000);

  const start = performance.now();
  await server.stop();
  await server.start();
  await customer.api.call('GET', '/agents/count');
  return [
    ...figuresOf('Embedded, 2,000 agents', tally),
    atMost(
      'Embedded: stopping, starting and answering again',
      performance.now() - start,
      5000,
      'ms',
    ),
  ];
}
