import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { readConfig } from '../../core/config/config';
import { keyFileOf } from '../../core/secrets/operator-key';
import { DAY, MINUTE } from '../../core/time';
import { backUp } from '../../operations/backup/backup';
import { restore } from '../../operations/backup/restore';
import { applyRetention } from '../../operations/retention/retention';
import { eraseDeleted } from '../../tenancy/organizations/deletion';
import { findingBy } from '../../testing/agent';
import { DESTINATIONS, follow, readAll } from '../../testing/feed';
import { useServer } from '../../testing/harness';
import { quiet, rethrow, scratchFolder } from '../../testing/run';
import { createPostgresDatabase, postgresUrl } from '../../testing/storage';

const server = useServer();
const MANAGED = { scope: 'managed' };
const programsOf = (events) =>
  events.filter(({ type }) => type === 'alert.opened').map(({ data }) => data.process_name);

async function provider() {
  const id = await server.organization('Provider', 'mssp');
  const [one, other] = [await server.customer('One', id), await server.customer('Other', id)];
  return { id, one, other, key: await server.key(id, 'read') };
}

async function afterDays(days: number) {
  server.advance(days * DAY);
  await applyRetention(server.running.services);
  await server.signInOwner();
}

test('pages of any size give the same events once, oldest first', async () => {
  const { analyst, agent } = await server.customer();
  const programs = Array.from({ length: 30 }, (_, n) => `program-${n}`);
  await agent.report(...programs.map((name) => findingBy(name)));
  await analyst.get('/incidents');
  const all = await readAll(analyst);
  expect(programsOf(all)).toEqual(programs);
  expect(await analyst.get('/events')).toEqual(all.slice(0, 25));
  expect(await readAll(analyst, undefined, { per_page: '7' })).toEqual(all);
  expect(await analyst.refusal('GET', '/events?per_page=501')).toMatchObject({
    status: 400,
    field: 'per_page',
  });
});

test('each caller gets its own scope, and an event has one id in all', async () => {
  const { id, one, other, key } = await provider();
  await one.agent.report(findingBy('one'));
  await other.agent.report(findingBy('other'), findingBy('wiper', { variant: 'wiper' }));
  await (await server.customer()).agent.report(findingBy('stranger'));
  const [all, own] = [await readAll(key, undefined, MANAGED), await readAll(one.analyst)];
  expect([programsOf(all), programsOf(own), await readAll(key)]).toEqual([
    ['one', 'other', 'wiper'],
    ['one'],
    [],
  ]);
  expect(all[0].id).toBe(own[0].id);
  const limited = await server.limitedUser(id, 'viewer', [one.id]);
  expect(programsOf(await readAll(limited, undefined, MANAGED))).toEqual(['one']);

  await server.owner.put('/organization', { entity_id: other.id, variants: ['ransomware'] });
  expect(programsOf(await readAll(key, undefined, MANAGED))).toEqual(['one', 'other']);
});

test('a cursor that is malformed, altered or of another feed is refused', async () => {
  const { one, other, key } = await provider();
  await one.agent.report(findingBy('one'));
  const [[{ cursor }], [managed]] = [
    await readAll(one.analyst),
    await readAll(key, undefined, MANAGED),
  ];
  for (const [caller, after, code] of [
    [one.analyst, '', 'cursor_invalid'],
    [one.analyst, '12', 'cursor_invalid'],
    [one.analyst, cursor.replace(/^./, '9'), 'cursor_foreign'],
    [other.analyst, cursor, 'cursor_foreign'],
    [key, managed.cursor, 'cursor_foreign'],
  ] as const)
    expect(await caller.refusal('GET', `/events?after=${after}`)).toMatchObject({
      status: 400,
      field: 'after',
      code,
    });
});

test('after a restore, a cursor from since the backup misses no new event', async () => {
  const { id, agent } = await server.customer();
  const key = await server.key(id, 'read');
  const news = follow(key);
  const job = { log: quiet, onFatal: rethrow, say() {} };
  const file = join(scratchFolder(), 'backup');
  await agent.report(findingBy('before'));
  const before = await news();
  await server.stop();
  await backUp(readConfig(server.storage).storage, file, {}, job);
  await server.start();
  server.advance(MINUTE);
  await agent.report(...['undone', 'undone-too', 'undone-as-well'].map((name) => findingBy(name)));
  expect(programsOf(await news())).toHaveLength(3);

  await server.stop();
  const empty =
    globalThis.DATABASE_ENGINE === 'postgres'
      ? { DATABASE_URL: postgresUrl(await createPostgresDatabase('owner redoubt')) }
      : { REDOUBT_DATA_DIR: scratchFolder() };
  const keyFile = keyFileOf(readConfig(server.storage));
  server.storage = { ...server.storage, ...empty };
  if (empty.REDOUBT_DATA_DIR) copyFileSync(keyFile, keyFileOf(readConfig(server.storage)));
  await restore(readConfig(server.storage), file, job);
  server.advance(MINUTE);
  await server.start();
  expect([await readAll(key), await news()]).toEqual([before, []]);
  await agent.report(findingBy('after'));
  expect(programsOf(await news())).toEqual(['after']);
}, 120_000);

test('retention ends only a cursor that has lost events, and a destination counts its own', async () => {
  const { id, agent } = await server.customer();
  const key = await server.key(id, 'read');
  await agent.report(findingBy('read'));
  const early = (await readAll(key)).at(-1).cursor;
  await server.owner
    .in(id)
    .put(DESTINATIONS, { kind: 'syslog_tls', address: '127.0.0.1:1', enabled: false });
  await agent.report(findingBy('missed'));
  const missed = await readAll(key, early);

  await afterDays(29);
  expect(await readAll(key, early)).toEqual(missed);
  await afterDays(2);
  await agent.report(findingBy('new'));
  expect(await key.refusal('GET', `/events?after=${early}`)).toMatchObject({
    status: 410,
    code: 'cursor_expired',
    message: expect.stringContaining('older than retention'),
  });
  expect(programsOf(await readAll(key, missed.at(-1).cursor))).toEqual(['new']);
  expect(programsOf(await readAll(key))).toEqual(['new']);
  expect(await server.owner.in(id).get(DESTINATIONS)).toMatchObject([
    { lost_count: missed.length, last_lost_at: server.now.toISOString() },
  ]);
});

test("one customer's shorter retention does not stop a reader who starts after it, until it removes more", async () => {
  const { one, other, key } = await provider();
  await server.owner.in(other.id).put('/settings', { settings: { keep_events_days: 2 } });
  await one.agent.report(findingBy('kept'));
  await other.agent.report(findingBy('gone'));
  await readAll(key, undefined, MANAGED);
  await afterDays(3);
  await other.agent.report(findingBy('recent'));
  const events = await readAll(key, undefined, { ...MANAGED, per_page: '1' });
  expect(programsOf(events)).toEqual(['kept', 'recent']);
  await afterDays(3);
  expect((await key.call('GET', `/events?scope=managed&after=${events[0].cursor}`)).status).toBe(
    410,
  );
});

test("an erased organization's events go", async () => {
  const { id, agent, analyst } = await server.customer();
  await agent.report(findingBy('one'));
  await analyst.get('/events');
  const stored = sql`select from feed_events where organization_id = ${id}`;
  expect((await stored.execute(server.database.unscoped)).rows).toHaveLength(2);
  await server.owner.delete(`/organization/${id}`);
  server.advance(31 * DAY);
  await eraseDeleted(server.running.services);
  expect((await stored.execute(server.database.unscoped)).rows).toEqual([]);
});
