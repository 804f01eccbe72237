import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { readConfig } from '../../core/config/config';
import { applyMigrations } from '../../core/database/migrate';
import { MIGRATIONS } from '../../core/database/migrations';
import { openAsItIs } from '../../core/database/open';
import { TestServer, useServer } from '../../testing/harness';
import { COPIES_ON } from '../../testing/restores';
import { quiet, rethrow, scratchFolder } from '../../testing/run';
import { createPostgresDatabase, postgresUrl } from '../../testing/storage';

const DEFAULTS = { budget_mb: 2048, max_file_mb: 100, minutes: 60 };

const copiesSent = async (agent) => (await agent.poll()).policy.copies;
const settingIn = async (admin, key: string, query = '') =>
  (await admin.get(`/settings?${query}`)).settings.find((each) => each.key === key);

describe('a new organization', () => {
  const server = useServer();

  test('it keeps copies, and each layer can set how', async () => {
    const provider = await server.organization('Provider', 'mssp');
    const { id, agent } = await server.customer('Client', provider);
    const [above, admin] = [server.owner.in(provider), server.owner.in(id)];
    const set = (key: string, value: unknown) =>
      admin.post(`/command/${agent.id}`, { command_type: 'setting', data: { key, value } });
    expect(await copiesSent(agent)).toEqual(DEFAULTS);

    await above.put('/settings', { layer: 'provider', settings: { copies_minutes: 30 } });
    await admin.post('/command/organization', {
      command_type: 'setting',
      data: { key: 'copies_budget_mb', value: 512 },
    });
    const group = await admin.post('/hostgroup', { name: 'All', kind: 'rule', hostnames: ['*'] });
    await admin.put('/settings', {
      hostgroup_id: group.entity_id,
      settings: { copies_max_file_mb: 7 },
    });
    expect(await copiesSent(agent)).toEqual({ budget_mb: 512, max_file_mb: 7, minutes: 30 });
    expect((await set('copies_minutes', 5)).data).toEqual({ key: 'copies_minutes', value: '5' });
    expect(await copiesSent(agent)).toMatchObject({ minutes: 5 });
    expect((await server.auditTrail(agent.id)).at(-1)).toMatchObject({
      after: { copies_minutes: 5 },
    });

    await set('keep_copies', false);
    expect((await agent.poll()).policy).not.toHaveProperty('copies');
    await above.put('/settings', { layer: 'provider', locks: { keep_copies: true } });
    expect(await copiesSent(agent)).toMatchObject({ minutes: 5 });
  });

  test.each([
    ['copies_budget_mb', 63],
    ['copies_max_file_mb', 1025],
    ['copies_minutes', 4],
    ['copies_minutes', 1441],
  ])('%s cannot be %d', async (key, value) => {
    expect(
      await server.owner.refusal('PUT', '/settings', { settings: { [key]: value } }),
    ).toMatchObject({
      field: `settings.${key}`,
    });
  });

  test("an agent's row says whether it keeps copies, how full its store is, and why not", async () => {
    const { id, analyst, agent } = await server.customer();
    const shown = async () => (await analyst.get(`/agents/${agent.id}`)).copies;
    const after = (copies?: object) => agent.poll({ copies }).then(shown);
    const problem = { cause: 'It does not run as root.', cure: 'Run it as root.' };
    expect(await shown()).toBeNull();
    expect(await after(COPIES_ON)).toEqual(COPIES_ON);
    expect(await after(COPIES_ON)).toEqual(COPIES_ON);
    expect(await after({ ...COPIES_ON, used_bytes: 9000 })).toMatchObject({ used_bytes: 9000 });
    expect(await after()).toMatchObject({ state: 'too_old', used_bytes: 0 });
    expect(await after({ ...COPIES_ON, state: 'off' })).toMatchObject({ state: 'starting' });
    expect(await after({ ...COPIES_ON, state: 'new', problem })).toMatchObject({
      state: 'unavailable',
      problem,
    });
    await server.owner.in(id).put('/settings', { settings: { keep_copies: false } });
    expect(await shown()).toEqual({ ...COPIES_ON, state: 'off' });
  });
});

test('organizations from before the upgrade keep none until they, or their provider, turn it on', async () => {
  const server = new TestServer();
  server.storage =
    globalThis.DATABASE_ENGINE === 'postgres'
      ? {
          DATABASE_URL: postgresUrl(await createPostgresDatabase('owner redoubt')),
          REDOUBT_ENCRYPTION_KEY: randomUUID(),
        }
      : { REDOUBT_DATA_DIR: scratchFolder() };
  const database = await openAsItIs(readConfig(server.storage).storage, {
    log: quiet,
    onFatal: rethrow,
  });
  const [provider, client] = [randomUUID(), randomUUID()];
  await database
    .transaction(async (tx) => {
      await applyMigrations(
        tx,
        Object.keys(MIGRATIONS).filter((name) => name < '0025'),
      );
      await sql`insert into organizations (id, name, organization_type, managed_by, created_at)
        values (${provider}, 'Provider', 'mssp', null, now()), (${client}, 'Client', 'client', ${provider}, now())`.execute(
        tx,
      );
      await sql`insert into organization_policies (organization_id, settings)
        values (${client}, '{"decoys": true}')`.execute(tx);
    })
    .finally(() => database.close());

  await server.start();
  try {
    const [own, old] = [await server.agent(provider), await server.agent(client)];
    const { agent: newer } = await server.customer('New', provider);
    const keeping = () =>
      Promise.all([own, old, newer].map(async (each) => !!(await copiesSent(each))));
    const [above, admin] = [server.owner.in(provider), server.owner.in(client)];
    expect(await keeping()).toEqual([false, false, true]);
    expect(await settingIn(admin, 'decoys')).toMatchObject({ value: true });
    const off = { value: false, inherited: false, source: 'default' };
    expect(await settingIn(admin, 'keep_copies')).toMatchObject(off);
    expect(await settingIn(above, 'keep_copies', 'layer=provider')).toMatchObject(off);

    await above.put('/settings', { layer: 'provider', settings: { keep_copies: true } });
    expect(await keeping()).toEqual([false, true, true]);
    await above.put('/settings', { layer: 'provider', settings: { keep_copies: false } });
    expect(await keeping()).toEqual([false, false, false]);
    await admin.put('/settings', { settings: { keep_copies: true } });
    expect(await keeping()).toEqual([false, true, false]);
    expect((await server.auditTrail(client)).at(-1)).toMatchObject({
      before: { keep_copies: false },
      after: { keep_copies: true },
    });
  } finally {
    await server.stop();
  }
}, 900_000);
