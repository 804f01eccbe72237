import { sql } from 'kysely';
import { aFinding } from '../../testing/agent';
import { fillFeedTables } from '../../testing/feed';
import { fillFleetTables } from '../../testing/fleet';
import { useServer, type Customer } from '../../testing/harness';
import { insertIdentityProvider } from '../../testing/identity-provider';
import { fillIncidentTables } from '../../testing/incidents';
import { fillOverviewTables } from '../../testing/overview';
import { fillPolicyTables } from '../../testing/policies';
import { fillRestoreTables } from '../../testing/restores';
import { fillTriageTables } from '../../testing/triage';
import { addIncidentTasks } from '../../triage/alerts/incident-tasks';
import { removeDamage } from '../../triage/damage/tasks';
import { json } from './text';

// They would do the tasks, and leave their tables empty.
jest.mock('../../triage/incidents/joining/worker', () => ({
  ...jest.requireActual('../../triage/incidents/joining/worker'),
  incidentScheduler: () => () => undefined,
}));
jest.mock('../../operations/serve/housekeeping', () => ({
  startHousekeeping: () => () => undefined,
}));

const server = useServer();
let ours: Customer;
let theirs: Customer;

beforeAll(async () => {
  [ours, theirs] = [await server.customer('Ours'), await server.customer('Theirs')];
  for (const { id, agent } of [ours, theirs]) {
    await agent.report(aFinding({ attack_id: 'a' }));
    await fillRestoreTables(agent, 'a');
    await fillFleetTables(server, id, agent);
    await fillTriageTables(server, id, agent);
    await fillPolicyTables(server, id, agent);
    await fillIncidentTables(server, id, agent);
    await fillOverviewTables(server, id, agent);
    await fillFeedTables(server, id);
    await removeDamage(server.database.unscoped, [{ organization_id: id, agent_id: agent.id, id }]);
    await addIncidentTasks(server.database.unscoped, [
      { organization_id: id, agent_id: agent.id, id },
    ]);
    await server.owner.post(`/organization/${id}/user`, { email: 'invited@example.com' });
    await insertIdentityProvider(server, id);
    await sql`insert into former_members select ${id}::uuid, id, now() from users limit 1`.execute(
      server.database.unscoped,
    );
    await server.database.unscoped.insertInto('brands').values({ organization_id: id }).execute();
  }
});

describe('row-level security', () => {
  test('a query without its organization filter returns no foreign row, from any table', async () => {
    const { rows: tables } = await sql<{ name: string }>`select table_name as name
      from information_schema.columns where table_schema = 'public' and column_name = 'organization_id'`.execute(
      server.database.unscoped,
    );
    expect(tables.length).toBeGreaterThanOrEqual(7);

    for (const [name, column] of [
      ...tables.map(({ name }) => [name, 'organization_id']),
      ['organizations', 'id'],
    ]) {
      const unfiltered = sql<{
        id: string;
      }>`select distinct ${sql.ref(column)} as id from ${sql.table(name)}`;
      expect((await unfiltered.execute(server.database.unscoped)).rows).toContainEqual({
        id: theirs.id,
      });
      const { rows } = await server.database.scoped([ours.id], (tx) => unfiltered.execute(tx));
      expect({ name, rows }).toEqual({ name, rows: [{ id: ours.id }] });
      expect((await server.database.scoped([], (tx) => unfiltered.execute(tx))).rows).toEqual([]);
    }
  });

  test('nor can it change a foreign row, or write one', async () => {
    const { scoped } = server.database;
    const changed = await scoped([ours.id], (tx) =>
      tx.updateTable('agents').set({ system: 'x' }).returning('organization_id').execute(),
    );
    // Its agent, and its monitor-only host.
    expect(changed).toEqual([{ organization_id: ours.id }, { organization_id: ours.id }]);
    const membership = {
      organization_id: theirs.id,
      user_id: ours.analyst.id,
      role: 'admin',
      created_at: server.now,
    } as const;
    await expect(
      scoped([ours.id], (tx) => tx.insertInto('memberships').values(membership).execute()),
    ).rejects.toThrow('row-level security');
  });

  test('accounts are closed to a scoped transaction, and open again after it', async () => {
    const users = sql`select * from users`;
    await expect(server.database.scoped([ours.id], (tx) => users.execute(tx))).rejects.toThrow(
      'permission denied',
    );
    expect((await users.execute(server.database.unscoped)).rows).toHaveLength(3);
  });
});

test.each([`update audit_log set action = 'x'`, 'delete from audit_log', 'truncate audit_log'])(
  'the database refuses: %s',
  async (statement) => {
    await expect(sql.raw(statement).execute(server.database.unscoped)).rejects.toThrow(
      'append-only',
    );
  },
);

describe('transactions', () => {
  const count = (counter: string) =>
    sql`insert into attempts values (${counter}, 1, ${server.now})`;
  const counted = async (pattern: string) =>
    (
      await sql`select from attempts where counter like ${pattern}`.execute(
        server.database.unscoped,
      )
    ).rows.length;

  test('taking a second connection inside one throws', async () => {
    const { transaction, unscoped } = server.database;
    await expect(transaction(() => sql`select 1`.execute(unscoped))).rejects.toThrow(
      'second connection',
    );
    await expect(transaction(() => transaction(async () => 1))).rejects.toThrow(
      'second connection',
    );
  });

  test("a rollback takes no other caller's statement with it, and runs no effect", async () => {
    const effects: number[] = [];
    const { transaction, unscoped, afterCommit } = server.database;
    await Promise.allSettled(
      Array.from({ length: 20 }, (_, index) => [
        transaction(async (tx) => {
          await count(`inside ${index}`).execute(tx);
          afterCommit(() => effects.push(index));
          await new Promise((resolve) => setImmediate(resolve));
          if (index % 2) throw new Error('Rolled back');
        }),
        count(`outside ${index}`).execute(unscoped),
      ]).flat(),
    );
    expect([await counted('inside%'), await counted('outside%')]).toEqual([10, 20]);
    expect(effects.map((index) => index % 2)).toEqual(Array(10).fill(0));
  });

  test('one whose failed statement was swallowed does not pass for committed', async () => {
    const swallowing = server.database.transaction(async (tx) => {
      await count('swallowed').execute(tx);
      await sql`select 1 / 0`.execute(tx).catch(() => undefined);
    });
    await expect(swallowing).rejects.toThrow('rolled back');
  });
});

test('values come back alike from both engines', async () => {
  const { rows } = await sql`select ${2 ** 53 - 1}::bigint as big, ${'a\0b\ud800😀'}::text as text,
    ${json({ odd: '\0\udc00' })}::jsonb as json, ${['a"b', 'c,\\']}::text[] as list,
    'ÜBER Привет' ilike '%über привет%' as folds`.execute(server.database.unscoped);
  expect(rows).toEqual([
    { big: 2 ** 53 - 1, text: 'a�b�😀', json: { odd: '��' }, list: ['a"b', 'c,\\'], folds: true },
  ]);
});
