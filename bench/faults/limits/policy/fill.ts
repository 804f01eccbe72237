/** What the trials of this folder fill a customer with. */
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Finding } from '@redoubt/shared-contracts/findings';
import { POLICY_LIMITS } from '@redoubt/shared-contracts/limits';
import { Refused } from '../../../rig/api';
import { aFinding, type Customer } from '../../../rig/hosts';
import { repeat } from '../measure';
import { copyRows, idFrom, type Query } from '../seed';

export const MAX_ENTRIES = 2000;
export const MAX_HASHES = 200;

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Hash 0 is the entry's own, and the others are its further ones. */
export function hashOf(entry: number, hash: number): string {
  return createHash('sha256').update(`${entry}.${hash}`).digest('hex');
}

export function findingWith(process: Partial<Finding['process']>): Finding {
  const finding = aFinding('tool');
  return { ...finding, process: { ...finding.process, ...process } };
}

/** As an agent does, it tries again when it is asked to. */
export async function retrying<Result>(call: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof Refused) || error.status !== 429 || tries === 30) throw error;
      await sleep(Number(error.retryAfter) * 1000);
    }
  }
}

interface Entries {
  first: number;
  count: number;
  allCustomers?: boolean;
  /** Every condition is given, at its greatest length. */
  longestTexts?: boolean;
  /** Of each further hash's reason. */
  reasonLength?: number;
}

/** Each has all the further hashes that it may. */
export async function seedEntries(query: Query, id: string, entries: Entries): Promise<void> {
  const { first, count, allCustomers = false, longestTexts = false, reasonLength = 20 } = entries;
  const text = (start: string, length: number): string =>
    longestTexts ? `rpad('${start}' || n || '-', ${length}, md5(n::text))` : 'null';
  await query(
    `insert into allow_entries (organization_id, id, all_customers, hidden, variant, name, sha256, children,
      created_by, created_at, path, script, command_line, parent_path, signer, parent_signer, hostname, "user")
    select $1, entry.id, $2, false, 'both', 'Entry ' || n, encode(sha256((n || '.0')::bytea), 'hex'),
      (select jsonb_agg(jsonb_build_object('entity_id', gen_random_uuid(), 'parentId', entry.id,
        'sha256', encode(sha256((n || '.' || k)::bytea), 'hex'), 'reason', rpad('Version ' || k, ${reasonLength}, ' of it'),
        'created_by', 'Benchmark', 'created_at', '2020-01-01T00:00:00.000Z')) from generate_series(1, ${MAX_HASHES}) k),
      'Benchmark', '2020-01-01'::timestamptz + n * interval '1 second',
      ${text('/opt/', 4096)}, ${text('/jobs/', 4096)}, ${text('run ', 4096)}, ${text('/usr/', 4096)},
      ${text('Vendor ', 500)}, ${text('Maker ', 500)}, ${text('host', 255)}, ${text('user', 255)}
    from (select n, gen_random_uuid() as id from generate_series(${first}, ${first + count - 1}) n) entry`,
    [id, allCustomers],
  );
}

/** Copies of the customer's one host, named `host-1.example.com` and so on. */
export function seedHosts(query: Query, id: string, count: number): Promise<void> {
  return copyRows(query, 'agents', id, count, {
    id: idFrom(`'host' || n`),
    install_id: 'gen_random_uuid()',
    credential_hash: 'md5(random()::text)',
    hostname: `'host-' || n || '.example.com'`,
  });
}

/** Copies of the customer's one alert, with its finding. `hosts` are those of `seedHosts`. */
export async function seedAlerts(
  query: Query,
  id: string,
  count: number,
  hosts: number,
): Promise<void> {
  const [group_id, agent_id] = [idFrom(`'alert' || n`), idFrom(`'host' || 1 + n % ${hosts}`)];
  await copyRows(query, 'alert_groups', id, count, {
    id: group_id,
    agent_id,
    group_key: 'group_key || n',
  });
  await copyRows(query, 'findings', id, count, { id: 'gen_random_uuid()', group_id, agent_id });
}

/** Each has all the names, of all shapes, that it may. Host `n` is in group `n` modulo 200. */
export async function addPatternGroups({ api }: Customer): Promise<string[]> {
  const shapes = ['host-N.*', '*-N.example.com', '*st-N.*', 'h*-N.*.com', 'host-N.example.com'];
  const { groups, conditions } = POLICY_LIMITS;
  const added = await repeat(groups, 1, (group) =>
    api.call<{ entity_id: string }>('POST', '/hostgroup', {
      name: `Group ${group}`,
      hostnames: times(conditions, (at) =>
        shapes[at % shapes.length]!.replace('N', String(group + at * groups)),
      ),
    }),
  );
  return added.map(({ entity_id }) => entity_id);
}

const long = (start: string, length: number): string => start.padEnd(length, 'x');

export function longestSettings(name: string): Record<'exclusions' | 'watch_folders', string[]> {
  return {
    exclusions: times(200, (n) => long(`/${name}/excluded/${n}/`, 1024)),
    watch_folders: times(100, (n) => long(`/${name}/watched/${n}/`, 1024)),
  };
}

/** All the rules, interpreters, exclusions and folders that there may be, at their greatest length. */
export async function fillRulesAndSettings({ api }: Customer): Promise<void> {
  const { rules, interpreters, data } = POLICY_LIMITS;
  const { total } = await api.call<{ total: number }>('GET', '/exec_script/count');
  await repeat(interpreters - total, 1, (n) => {
    const names = times(data / 16 - 4, (at) => long(`i${n}-${at}`, 13));
    const body = {
      name: long(`Interpreter ${n}`, 100),
      data: JSON.stringify({ executable_name: names }),
    };
    return api.call('POST', '/exec_script', body);
  });
  await repeat(rules, 1, (n) =>
    api.call('POST', '/script_policy', {
      name: long(`Rule ${n}`, 100),
      action: 'block',
      script_pattern: `${long('/srv/', 1000)}/*/job-${n}-*`,
    }),
  );
  await api.call('PUT', '/settings', { settings: longestSettings('all') });
}
