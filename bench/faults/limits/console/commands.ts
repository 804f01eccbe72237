/** The largest calls on a fleet, and the largest answers from it. */
import { POLL_LIMITS } from '@redoubt/shared-contracts/agent-protocol';
import type { Total } from '@redoubt/shared-contracts/envelope';
import { AGENT_LIMITS, COMMAND_LIMITS } from '@redoubt/shared-contracts/limits';
import { download } from '../download';
import { elapsedMs, repeat } from '../measure';
import type { Limit } from '../trial';

/** Just under 256 kB. Fifteen of them fill a poll. */
const OUTPUT = { lines: Array.from({ length: 63 }, (_, n) => `${n} `.padEnd(4096, 'log ')) };
const OUTPUTS_PER_POLL = 15;

export const commands: Limit = async ({ customer, check, note }) => {
  const { api } = customer;
  const hosts = await repeat(AGENT_LIMITS.atOnce, 8, (n) => customer.enrol(`host-${n}`));
  const [first] = hosts;
  if (!first) throw new Error('No host was enrolled');

  const tags = Array.from({ length: AGENT_LIMITS.tags }, (_, n) =>
    `${n}-`.padEnd(AGENT_LIMITS.tag, 't'),
  );
  const entity_ids = hosts.map(({ id }) => id);
  const processes = Array.from({ length: COMMAND_LIMITS.processes }, (_, n) => ({
    agent_id: first.id,
    pid: 1000 + n,
    start_time: '81234',
  }));
  const calls: [string, string, object][] = [
    ['PUT', '/agents', { entity_ids, tags }],
    ['POST', '/command/organization', { command_type: 'collect_diagnostics' }],
    ['POST', '/command/processes', { command_type: 'suspend', processes }],
  ];
  for (const [method, path, body] of calls)
    note(`${method} ${path} ${await elapsedMs(() => api.call(method, path, body))} ms`);
  const { lines } = await download(api, '/agents/export');
  check(`${lines - 1} agents exported`, lines - 1 === hosts.length);

  const suspended = processes.map(({ pid, start_time }) => ({ pid, start_time, name: 'locker' }));
  for (let { commands = [] } = await first.poll(); commands.length;) {
    const results = commands.slice(0, POLL_LIMITS.results).map(({ id }, n) => ({
      id,
      state: 'done',
      message: 'Done.',
      ...(n < OUTPUTS_PER_POLL && { output: OUTPUT }),
    }));
    ({ commands = [] } = await first.poll({ results, suspended }));
  }
  const { total } = await api.call<Total>('GET', '/commands/count?state=done');
  check(`${total} commands done by one host`, total === processes.length + 1);
  const removal = { entity_ids, removed: true };
  note(`all removed in ${await elapsedMs(() => api.call('PUT', '/agents', removal))} ms`);
};
