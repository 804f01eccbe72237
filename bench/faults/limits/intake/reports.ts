/** The limits on what an agent sends. */
import {
  POLL_LIMITS,
  REPORT_LIMITS,
  type ReportsAnswer,
} from '@redoubt/shared-contracts/agent-protocol';
import { FINDING_LIMITS, type Finding } from '@redoubt/shared-contracts/findings';
import { aFinding, type Customer, type Host } from '../../../rig/hosts';
import { isSound } from '../../ledger';
import { Load } from '../../load';
import { elapsedMs, repeat } from '../measure';
import type { Limit, Trial } from '../trial';

const { reports: BATCH, bytes: MAX_BYTES } = REPORT_LIMITS;
const SPOOL = 20_000;
/** More than an organization may have under way, when their batches are full. */
const HOSTS = 10;

/** Random, since the database compresses what is not. */
function text(length: number): string {
  return Buffer.from(crypto.getRandomValues(new Uint8Array(length))).toString('hex', 0, length / 2);
}

/** The JSON of as many as fit in one batch. */
export function batchOf(item: (index: number) => object): string[] {
  const texts: string[] = [];
  for (let bytes = 0; texts.length < BATCH;) {
    const next = JSON.stringify(item(texts.length));
    bytes += next.length + 50;
    if (bytes > MAX_BYTES) break;
    texts.push(next);
  }
  return texts;
}

export function withFiles(count: number, pathLength: number, number: number): Finding {
  const finding = aFinding('openssl', number);
  const files = Array.from({ length: count }, () => ({
    ...finding.files[0]!,
    path: `/srv/${text(pathLength - 6)}`,
  }));
  return { ...finding, files, file_count: count };
}

function largestFinding(): Finding {
  const long = (): string => text(FINDING_LIMITS.text);
  const program = (): object =>
    Object.fromEntries(
      ['name', 'path', 'command_line', 'script', 'user', 'signer'].map((key) => [key, long()]),
    );
  const finding = withFiles(FINDING_LIMITS.files, FINDING_LIMITS.text, 0);
  const signal = (): Finding['signals'][number] => ({ id: long(), description: long(), score: 1 });
  return {
    ...finding,
    files: finding.files.map((file) => ({ ...file, new_path: long() })),
    signals: Array.from({ length: FINDING_LIMITS.signals }, signal),
    process: {
      ...program(),
      attribution: 'certain',
      parents: Array.from({ length: FINDING_LIMITS.parents }, program),
    },
  };
}

/** Each of the customer's hosts sends the batch, all at once, until it is acknowledged. */
export async function sendFromAll(
  customer: Customer,
  hosts: number,
  kind: string,
  batch: string[],
): Promise<{ load: Load; acknowledged: number }> {
  const load = await Load.of(customer, { hosts, batch: 0, obeysRetryAfter: true });
  const reports = batch.map((data, n) => `{"seq":${n + 1},"kind":"${kind}","data":${data}}`).join();
  let acknowledged = 0;
  const send = async ({ api, stream }: Host): Promise<void> => {
    const body = `{"stream":"${stream}","reports":[${reports}]}`;
    const answer = await api.call<ReportsAnswer>('POST', '/agent/v1/reports', body);
    acknowledged += answer.acknowledged - answer.rejected.length;
  };
  await Promise.all(load.hosts.map((host) => load.persist(() => send(host))));
  return { load, acknowledged };
}

export async function findingsOf({ api }: Customer): Promise<number> {
  return (await api.call<{ total: number }>('GET', '/collapsed-alerts/count')).total;
}

async function storeFindings(
  { customer, check }: Trial,
  batch: string[],
  hosts = HOSTS,
): Promise<void> {
  const ms = await elapsedMs(() => sendFromAll(customer, hosts, 'finding', batch));
  const stored = await findingsOf(customer);
  check(`${stored} findings stored in ${ms} ms`, stored === hosts * batch.length);
}

export const fullBatches: Limit = (trial) =>
  storeFindings(
    trial,
    batchOf((n) => withFiles(38, 80, n)),
  );

export const mostFiles: Limit = (trial) =>
  storeFindings(
    trial,
    batchOf((n) => withFiles(FINDING_LIMITS.files, 16, n)),
  );

export const largestFindings: Limit = (trial) => storeFindings(trial, batchOf(largestFinding));

export const manyPrograms: Limit = async (trial) => {
  const load = await Load.of(trial.customer, { hosts: HOSTS, batch: 0 });
  const batch = batchOf((n) => aFinding(`program-${n}`, n));
  // The first batch opens the alerts, and the second adds to them.
  for (const verb of ['opened', 'added to']) {
    const ms = await elapsedMs(() =>
      Promise.all(load.hosts.map((host) => load.persist(() => host.report(batch)))),
    );
    const { total } = await trial.customer.api.call<{ total: number }>(
      'GET',
      '/alerts/grouped/count',
    );
    trial.check(`${total} alerts ${verb} in ${ms} ms`, total === HOSTS * BATCH);
  }
};

export const crashReports: Limit = async ({ customer, check }) => {
  for (const stack of [8000, 32 * 1024]) {
    const batch = batchOf(() => ({ cause: 'exception', message: 'Failed', stack: text(stack) }));
    const { acknowledged } = await sendFromAll(customer, HOSTS, 'crash', batch);
    check(`${acknowledged} with stacks of ${stack} bytes`, acknowledged === HOSTS * batch.length);
  }
};

/** Empty objects take the most memory for their bytes. Each report is rejected, and costs only itself. */
export const unreadableReports: Limit = async ({ customer, check }) => {
  const batch = batchOf(() => Array<object>(2750).fill({}));
  const { acknowledged } = await sendFromAll(customer, 2 * HOSTS, 'finding', batch);
  check(`${2 * HOSTS} batches of ${batch.length} rejected`, acknowledged === 0);
};

/** Samples and script activity travel in polls. */
export const fullPolls: Limit = async ({ customer, check }) => {
  const load = await Load.of(customer, { hosts: 100, batch: 0, obeysRetryAfter: true });
  const { hosts } = load;
  const runs = Array.from({ length: POLL_LIMITS.scriptRuns }, () => ({
    interpreter_id: 'bash',
    path: '/usr/bin/bash',
    script: `/opt/${text(200)}`,
    working_folder: `/srv/${text(200)}`,
    count: 1,
  }));
  const poll = (host: Host, round: number): Promise<unknown> => {
    const samples = Array.from({ length: POLL_LIMITS.samples }, (_, n) => ({
      number: round * POLL_LIMITS.samples + n + 1,
      age_ms: (POLL_LIMITS.samples - n) * 60_000,
      agent_cpu: 1,
    }));
    return host.poll({ samples, script_activity: { number: round + 1, runs } });
  };
  for (const round of [0, 1]) {
    const ms = await elapsedMs(() =>
      Promise.all(hosts.map((host) => load.persist(() => poll(host, round)))),
    );
    check(
      `${hosts.length} polls at once answered in ${ms} ms`,
      [...load.failures.keys()].every((status) => status === 429 || status === 503),
    );
  }
};

export const fullSpool: Limit = async ({ customer, check }) => {
  const load = await Load.of(customer, { hosts: 1, batch: BATCH });
  const ms = await elapsedMs(() => repeat(SPOOL / BATCH, 1, () => load.send(load.hosts[0]!)));
  const outcome = await load.outcome();
  check(`${outcome.stored} stored once, in ${ms} ms`, isSound(outcome) && outcome.stored === SPOOL);
};
