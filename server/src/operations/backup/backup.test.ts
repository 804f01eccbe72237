import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { sql } from 'kysely';
import { readConfig } from '../../core/config/config';
import type { Queries } from '../../core/database/database';
import { applyMigrations } from '../../core/database/migrate';
import { MIGRATIONS } from '../../core/database/migrations';
import { openAsItIs } from '../../core/database/open';
import { aFinding, findingBy } from '../../testing/agent';
import { Client } from '../../testing/client';
import { redoubt } from '../../testing/command';
import { eventually } from '../../testing/eventually';
import { fillFleetTables } from '../../testing/fleet';
import { TestServer, useServer, type Customer } from '../../testing/harness';
import { serve } from '../../testing/outside/http';
import { fillPolicyTables } from '../../testing/policies';
import { fillRestoreTables } from '../../testing/restores';
import { aNodeProgram, uploadRuntime } from '../../testing/rollouts';
import { quiet, rethrow, scratchFolder } from '../../testing/run';
import { createPostgresDatabase, postgresUrl } from '../../testing/storage';
import { CHANNELS, DELIVERIES, fillTriageTables } from '../../testing/triage';
import { catchUp } from '../../triage/incidents/joining/worker';
import { backUp } from './backup';
import { readBackup } from './format';
import { restore } from './restore';
import { foreignKeysIn, tablesIn, useExactText } from './schema';

// It would change rows, such as the numbers of events, between two readings that are compared.
jest.mock('../serve/housekeeping', () => ({ startHousekeeping: () => () => undefined }));

const REDOUBT_ENCRYPTION_KEY = 'k'.repeat(32);
const job = { log: quiet, onFatal: rethrow, say() {} };

const server = useServer({ REDOUBT_ENCRYPTION_KEY });
let customer: Customer;
let file: string;

type Settings = Record<string, string>;
const newFolder = () => ({
  REDOUBT_DATA_DIR: join(scratchFolder(), 'data'),
  REDOUBT_ENCRYPTION_KEY,
});
const newPostgres = async () => ({
  DATABASE_URL: postgresUrl(await createPostgresDatabase('owner redoubt')),
  REDOUBT_ENCRYPTION_KEY,
});
/** On PostgreSQL where the run has one, as that is far quicker to make. */
const newStorage = async (): Promise<Settings> =>
  server.storage!.DATABASE_URL ? newPostgres() : newFolder();

async function within<Result>(settings: Settings, work: (tx: Queries) => Promise<Result>) {
  const database = await openAsItIs(readConfig(settings).storage, job);
  return database.transaction(work).finally(database.close);
}

/** Read in another way than a backup reads it. */
async function everything(tx: Queries) {
  await useExactText(tx);
  const found: Record<string, unknown> = {
    keys: (await foreignKeysIn(tx)).map(({ definition }) => definition).sort(),
  };
  for (const { name } of await tablesIn(tx)) {
    const { rows } = await sql<{
      row: string;
    }>`select t::text as row from ${sql.id(name)} t`.execute(tx);
    found[name] = rows.map(({ row }) => row).sort();
  }
  return found;
}

beforeAll(async () => {
  const provider = await server.organization('Provider', 'mssp');
  customer = await server.customer('Line\nbreak \u2028 "quoted" \\ 🦊 null', provider);
  const { id, agent } = customer;
  await agent.report(aFinding({ attack_id: 'a' }));
  await fillRestoreTables(agent, 'a');
  await fillTriageTables(server, id, agent);
  await fillPolicyTables(server, id, agent);
  await fillFleetTables(server, id, agent);
  await agent.poll({ samples: [{ number: 2, age_ms: 5, agent_cpu: 0.1 + 0.2 }] });
  await server.running.services.samples.flush();
  const release = { name: 'mf-logs', version: '9.0.0' };
  const bytes = randomBytes(300_000);
  const db = server.database.unscoped;
  await db
    .insertInto('remote_releases')
    .values({
      ...release,
      digest: '',
      description: 'null',
      published_at: server.now,
      published_by: '',
    })
    .execute();
  await db
    .insertInto('remote_files')
    .values({ ...release, path: 'a.js', content: bytes, brotli: bytes, gzip: Buffer.alloc(0) })
    .execute();
  await db
    .insertInto('remote_stagings')
    .values({ ...release, organization_ids: [server.platformId] })
    .execute();
  const node = Buffer.concat([aNodeProgram('elf', 183), bytes]);
  await server.owner.post('/runtimes', await uploadRuntime(server, { 'node/node': node }));
  await catchUp(server.running.services, [id], 60_000);
  file = join(scratchFolder(), 'first.backup');
});

test('a backup of a running server comes back row for row on either engine, and serves', async () => {
  const before = await server.database.transaction(everything);
  const made = await redoubt({ ...server.storage, REDOUBT_ENCRYPTION_KEY }, ['backup', file]).ended;
  expect(made).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Keep a copy of REDOUBT_ENCRYPTION_KEY'),
  });
  expect(made.stderr).toMatch(/Writing: 100%.*Checking: 100%/s);
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);

  let target: Settings = newFolder();
  expect(await redoubt(target, ['restore', file]).ended).toMatchObject({ code: 0 });
  expect(fs.readdirSync(target.REDOUBT_DATA_DIR)).toEqual(['database']);
  const embedded = Object.assign(new TestServer(), { storage: target, owner: server.owner });
  expect(await within(target, everything)).toEqual(before);
  await embedded.start();
  try {
    const second = await backUp(readConfig(target).storage, scratchFolder(), {}, job);
    expect(
      fs.readdirSync(target.REDOUBT_DATA_DIR).filter((name) => name.startsWith('snapshot')),
    ).toEqual([]);
    target = await newStorage();
    await restore(readConfig(target), second.file, job);
    expect(await within(target, everything)).toEqual(before);
  } finally {
    await embedded.stop();
  }

  const restored = Object.assign(new TestServer(), {
    storage: target,
    owner: server.owner,
    now: server.now,
  });
  await restored.start();
  try {
    const reports = [{ seq: 99, kind: 'finding', data: findingBy('later') }];
    await new Client(restored, customer.agent.client.token).post('/agent/v1/reports', {
      stream: customer.agent.stream,
      reports,
    });
    const analyst = new Client(restored, customer.analyst.token);
    const [{ entity_id }] = await analyst.get('/alerts?process_name=later');
    await analyst.post('/alerts/dismiss', { entity_id });
    await expect(restored.database.unscoped.deleteFrom('audit_log').execute()).rejects.toThrow(
      'append-only',
    );
  } finally {
    await restored.stop();
  }
}, 900_000);

test('what is written meanwhile is in a backup whole or not at all', async () => {
  // The backup's snapshot can come before the loop's first commit.
  await customer.agent.report(findingBy('busy'));
  let writing = true;
  const writer = (async () => {
    while (writing) await customer.agent.report(findingBy('busy'));
  })();
  const made = await backUp(readConfig(server.storage!).storage, scratchFolder(), {}, job).finally(
    () => (writing = false),
  );
  await writer;

  const sums = { counted: 0, found: 0 };
  await readBackup(made.file, ({ table, rows }) => {
    const values = (column: string) =>
      rows.map((row) => JSON.parse(row)[table.columns.indexOf(column)]);
    if (table.name === 'alert_groups')
      sums.counted += values('count').reduce((sum, count) => sum + Number(count), 0);
    if (table.name === 'findings') sums.found += values('group_id').filter(Boolean).length;
  });
  expect(sums.found).toBeGreaterThan(1);
  expect(sums.counted).toBe(sums.found);
});

test('a damaged or foreign file, a wrong key and a used target are refused, and nothing is changed', async () => {
  const bytes = fs.readFileSync(file);
  const edited = (from: string | RegExp, to: string) =>
    gzipSync(gunzipSync(bytes).toString().replace(from, to));
  const target = newFolder();
  const other = join(scratchFolder(), 'other');
  for (const [content, message] of [
    [bytes.subarray(0, -20), 'is damaged'],
    [
      Buffer.concat([bytes.subarray(0, 900), Buffer.from('changed'), bytes.subarray(907)]),
      /is damaged|not a Redoubt/,
    ],
    [edited('Provider', 'Imposter'), 'checksum does not fit'],
    [edited(/\n\[.*\n/, '\n'), 'are missing'],
    [edited('"version":1', '"version":2'), 'newer format'],
    [gunzipSync(bytes), 'not a Redoubt backup'],
    [gzipSync('select 1;\n'), 'not a Redoubt backup'],
    ['', /is damaged|not a Redoubt/],
  ] as const) {
    fs.writeFileSync(other, content);
    await expect(restore(readConfig(target), other, job)).rejects.toThrow(message);
  }
  for (const [key, message] of [
    ['', 'key is missing'],
    ['x'.repeat(32), 'does not fit'],
  ])
    await expect(
      restore(readConfig({ ...target, REDOUBT_ENCRYPTION_KEY: key }), file, job),
    ).rejects.toThrow(message);
  expect(fs.existsSync(target.REDOUBT_DATA_DIR)).toBe(false);

  const served = readConfig({ ...server.storage, REDOUBT_ENCRYPTION_KEY });
  await expect(restore(served, file, job)).rejects.toThrow('is not empty');
  await expect(backUp(served.storage, file, {}, job)).rejects.toThrow('exists already');
  expect(fs.readFileSync(file).equals(bytes)).toBe(true);

  // Compared where no server runs, as one would go on working between the two readings.
  const used = await newStorage();
  await restore(readConfig(used), file, job);
  await within(used, (tx) => tx.updateTable('users').set({ last_name: 'Since' }).execute());
  const before = await within(used, everything);
  await expect(restore(readConfig(used), file, job)).rejects.toThrow('is not empty');
  expect(await within(used, everything)).toEqual(before);
}, 900_000);

test('an older database is backed up as it is and upgraded by the restore, and a newer one is refused', async () => {
  const [old, target] = [await newStorage(), await newStorage()];
  await within(old, async (tx) => {
    await applyMigrations(
      tx,
      Object.keys(MIGRATIONS).filter((name) => name < '0010'),
    );
    await sql`insert into organizations (id, name, organization_type, created_at, decoys, exclusions)
      values (gen_random_uuid(), 'Old', 'client', now(), true, '{*.tmp}')`.execute(tx);
  });
  const backUpOld = async () =>
    (await backUp(readConfig(old).storage, join(scratchFolder(), 'old'), {}, job)).file;
  const older = await backUpOld();
  await within(old, (tx) =>
    tx.insertInto('redoubt_migrations').values({ name: '9999', applied_by: '9.0.0' }).execute(),
  );
  await expect(restore(readConfig(target), await backUpOld(), job)).rejects.toThrow(
    'newer database',
  );

  await restore(readConfig(target), older, job);
  const policies = await within(target, (tx) =>
    tx.selectFrom('organization_policies').select('settings').execute(),
  );
  expect(policies).toEqual([{ settings: { decoys: true, exclusions: ['*.tmp'] } }]);
}, 900_000);

test('a notification that was waiting for its receiver is sent from the restored database', async () => {
  const ids: unknown[] = [];
  let status = 503;
  const receiver = await serve(({ request, response }) => {
    ids.push(request.headers['webhook-id']);
    response.statusCode = status;
  });
  const settings = { REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1' };
  const restored = Object.assign(new TestServer(settings), {
    storage: await newStorage(),
    owner: server.owner,
    now: server.now,
  });
  try {
    await server.restart(settings);
    const { id, agent, analyst } = await server.customer();
    const logShows = (from: TestServer, expected: string) =>
      eventually(async () =>
        expect(await new Client(from, analyst.token).get(DELIVERIES)).toMatchObject([
          { status: expected },
        ]),
      );
    await server.owner.in(id).put(CHANNELS, { kind: 'webhook', url: receiver.url });
    await agent.report(aFinding());
    await logShows(server, 'retrying');
    await server.stop();
    const made = await backUp(readConfig(server.storage!).storage, scratchFolder(), {}, job);

    await restore(readConfig(restored.storage), made.file, job);
    status = 200;
    await restored.start();
    await logShows(restored, 'sent');
    expect(new Set(ids).size).toBe(1);
  } finally {
    await restored.stop();
    await receiver.stop();
  }
}, 900_000);
