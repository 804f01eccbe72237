import { EventEmitter } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import {
  asSysmon,
  jsonLines,
  replacements,
  sampleEvent,
  started,
} from '../../intake/shipped-logs/testing/logs';
import { aFinding, findingBy } from '../../testing/agent';
import { eventually } from '../../testing/eventually';
import { useServer } from '../../testing/harness';
import { Backlog } from './backlog';
import { TimeSlices } from './time-slices';

const MB = 2 ** 20;
const server = useServer();
afterEach(() => jest.restoreAllMocks());

async function customer() {
  const { id, agent, analyst } = await server.customer();
  const headers = { authorization: `Bearer ${(await server.key(id, 'ingest')).token}` };
  const ship = (body: string | Buffer) =>
    fetch(`${server.url}/api/ingest/sysmon`, { method: 'POST', headers, body });
  return { id, agent, analyst, ship };
}

/** Counts the statements, and the journalled events read, in each transaction from now on. */
function watchTransactions(organizationId: string) {
  const { database } = server;
  const { scoped } = database;
  const transactions: { statements: number; replayed: number }[] = [];
  jest.spyOn(database, 'scoped').mockImplementation((ids, work) => {
    if (ids[0] !== organizationId) return scoped(ids, work);
    const own = { statements: 0, replayed: 0 };
    transactions.push(own);
    return scoped(ids, (tx) =>
      work(
        tx.withPlugin({
          transformQuery: ({ node }) => node,
          async transformResult({ result }) {
            own.statements += 1;
            for (const row of result.rows)
              own.replayed += (row.events as [] | undefined)?.length ?? 0;
            return result;
          },
        }),
      ),
    );
  });
  return transactions;
}

/** Takes every turn that the organization's logs may have, until the answer is called. */
function holdLogs(organizationId: string) {
  let release: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  const { queue } = server.running.services.load.logs;
  for (let n = 0; n < 2; n++) void queue.run(organizationId, () => held).catch(() => undefined);
  return () => release();
}

describe('the backlog', () => {
  const reply = () => ({ raw: new EventEmitter() as ServerResponse });
  const refusal = (status: number) => expect.objectContaining({ status });

  test('a batch that grows is refused once the others have all the room, and the last never is', () => {
    const backlog = new Backlog();
    const ended = reply();
    const [first, second] = [backlog.reserve('a', 0, ended), backlog.reserve('a', 0, reply())];
    first.growTo(32 * MB);
    expect(() => second.growTo(MB)).toThrow(refusal(429));
    ended.raw.emit('close');
    second.growTo(32 * MB);
  });

  test('a full server still takes a little from each organization', () => {
    const backlog = new Backlog();
    for (const name of 'abcd') backlog.reserve(name, 32 * MB, reply());
    const small = backlog.reserve('e', 4 * MB, reply());
    expect(() => small.growTo(6 * MB)).toThrow(refusal(503));
    backlog.reserve('e', 0, reply());
    expect(() => backlog.reserve('e', MB, reply())).toThrow(refusal(503));
  });

  test('a batch whose sender has left counts until it is stored', async () => {
    const backlog = new Backlog();
    const left = reply();
    await backlog.reserve('a', 32 * MB, left).during(async () => {
      left.raw.emit('close');
      expect(() => backlog.reserve('a', 0, reply())).toThrow(refusal(429));
    });
    backlog.reserve('a', 0, reply());
  });
});

test('one time slice runs in each turn of the event loop, and organizations take turns', async () => {
  const slices = new TimeSlices();
  const order: string[] = [];
  const all = [...'aaab'].map((name) => slices.next(name).then(() => order.push(name)));
  await setImmediate();
  expect(order.length).toBeLessThanOrEqual(2);
  await Promise.all(all);
  expect(order.join('')).toBe('aaba');
});

test("gzip counts as it unpacks, and logs that wait hold up none of the agents' reports", async () => {
  const { id, agent, ship } = await customer();
  const event = JSON.stringify(asSysmon(started('tool')));
  const body = gzipSync(`${event}\n${'{"event.code":3}'.padEnd(MB - 1)}\n`.padEnd(32 * MB));
  const run = jest.spyOn(server.running.services.load.logs.queue, 'run');
  const release = holdLogs(id);
  const first = ship(body);
  await eventually(async () => expect(run).toHaveBeenCalledTimes(3));

  const second = await ship(body);
  expect([second.status, Number(second.headers.get('retry-after')) > 0]).toEqual([429, true]);
  expect(await agent.report(aFinding())).toMatchObject({ acknowledged: 1 });
  release();
  // On a slow machine its wait for a turn may have run out.
  expect([200, 429, 503]).toContain((await first).status);
  await eventually(async () => expect((await ship(event)).status).toBe(200));
});

test('a large batch of reports is stored in parts, and a retry after a failed part counts once', async () => {
  const { id, agent, analyst } = await customer();
  // Three parts and more, at either engine's size.
  const description = 'x'.repeat(4000);
  const length = server.running.services.load.reports.maxPartBytes / (256 * 1024);
  const signals = Array.from({ length }, () => ({ id: 'long', description, score: 1 }));
  const data = aFinding({ signals });
  const reports = Array.from({ length: 150 }, (_, n) => ({ seq: n + 1, kind: 'finding', data }));
  const send = () => agent.client.post('/agent/v1/reports', { stream: agent.stream, reports });
  const stored = async () => (await analyst.get('/collapsed-alerts/count')).total;

  const { queue } = server.running.services.load.reports;
  const run = queue.run.bind(queue);
  const busy = Object.assign(new Error('Busy'), { statusCode: 429 });
  jest.spyOn(queue, 'run').mockImplementationOnce(run).mockRejectedValueOnce(busy);
  await expect(send()).rejects.toThrow();
  expect(await stored()).toBeGreaterThan(0);
  expect(await stored()).toBeLessThan(75);

  const transactions = watchTransactions(id);
  expect(await send()).toEqual({ acknowledged: 150, rejected: [] });
  expect(transactions.length).toBeGreaterThanOrEqual(3);
  expect(await stored()).toBe(150);
});

test('many programs take no more statements than a few, whether their alerts are new or not', async () => {
  const { id, agent, analyst } = await customer();
  const findings = Array.from({ length: 60 }, (_, n) => findingBy(`tool-${n}`, { files: [] }));
  const transactions = watchTransactions(id);
  await agent.report(...findings.slice(0, 30));
  await agent.report(...findings);
  expect(Math.max(...transactions.map(({ statements }) => statements))).toBeLessThan(20);
  expect(await analyst.get('/alerts/grouped/count')).toEqual({ total: 60 });
  expect(await analyst.get('/collapsed-alerts/count')).toEqual({ total: 90 });
});

test('so do shipped commands that each open an alert', async () => {
  const { id, analyst, ship } = await customer();
  const commands = Array.from({ length: 60 }, (_, n) =>
    started('vssadmin delete shadows /all', {
      pid: 10 + n,
      hash: n.toString(16).padStart(64, 'a'),
    }),
  );
  const transactions = watchTransactions(id);
  await ship(jsonLines(commands.map(asSysmon)));
  expect(Math.max(...transactions.map(({ statements }) => statements))).toBeLessThan(30);
  expect(await analyst.get('/alerts/grouped/count')).toEqual({ total: 60 });
});

test('large polls are bounded too, and a usual one is still answered', async () => {
  const { id, agent } = await customer();
  const raw = new EventEmitter() as ServerResponse;
  server.running.services.load.largePolls.reserve(id, 32 * MB, { raw });
  const large = { version: '1'.repeat(MB / 2) };
  await expect(agent.poll(large)).rejects.toThrow('faster than the server can store');
  await agent.poll();
  raw.emit('close');
  await agent.poll(large);
});

test('small events that inherit long commands are stored a few at a time', async () => {
  const { id, ship } = await customer();
  const line = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((pid) =>
    started('tool '.padEnd(4096, 'x'), { pid, parent: { pid: pid - 1, image: 'C:\\tool.exe' } }),
  );
  await ship(jsonLines(line.map(asSysmon)));
  const saves = Array.from({ length: 120 }, (_, n) =>
    sampleEvent(11, { pid: 9, target: `D:\\${n}.docx` }),
  );
  const transactions = watchTransactions(id);
  const answer = await ship(jsonLines(saves.map(asSysmon)));
  expect(await answer.json()).toMatchObject({ data: { accepted: 120 } });
  expect(transactions.length).toBeGreaterThanOrEqual(3);
});

test('more known processes than are read at once all keep what is known of them', async () => {
  const { analyst, ship } = await customer();
  const pids = Array.from({ length: 130 }, (_, n) => 10 + n);
  await ship(jsonLines(pids.map((pid) => asSysmon(started(`tool ${pid}`, { pid })))));
  const saves = pids.map((pid) => sampleEvent(11, { pid, target: `D:\\${pid}.docx` }));
  await ship(jsonLines([...saves.slice(0, -1), ...replacements(8, { pid: 139 })].map(asSysmon)));
  const [finding] = await analyst.get('/collapsed-alerts/paginated');
  expect(JSON.stringify(finding)).toContain('tool 139');
});

test('after a restart, a long journal is replayed in parts and still completes a pattern', async () => {
  const { id, analyst, ship } = await customer();
  for (let batch = 0; batch < 6; batch++) {
    const saves = Array.from({ length: 200 }, (_, n) =>
      sampleEvent(11, { pid: 77, target: `D:\\${batch}\\${n}.docx` }),
    );
    await ship(jsonLines(saves.map(asSysmon)));
  }
  const attack = replacements(6).map(asSysmon);
  await ship(jsonLines(attack.slice(0, 6)));
  await server.restart();

  const transactions = watchTransactions(id);
  const answer = await ship(jsonLines(attack.slice(6)));
  expect(await answer.json()).toMatchObject({ data: { accepted: 6, duplicate: 0 } });
  const replayed = transactions.map((each) => each.replayed);
  expect(replayed.reduce((sum, rows) => sum + rows)).toBe(1206);
  expect(Math.max(...replayed)).toBeLessThanOrEqual(600);
  expect(await analyst.get('/alerts/grouped/paginated')).toMatchObject([{ file_count: 6 }]);
});
