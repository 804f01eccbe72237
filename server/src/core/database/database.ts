import { AsyncLocalStorage } from 'node:async_hooks';
import { Kysely, PostgresDialect, sql, type PostgresPoolClient } from 'kysely';
import type { Connection, Engine } from './engine';
import type { Tables } from './tables';
import { storable } from './text';
import { markTransient } from './transient-errors';

export type Queries = Kysely<Tables>;
type Work<Result> = (tx: Queries) => Promise<Result>;

/**
 * Row-level security binds neither a superuser nor a table's owner, so tenant queries change role.
 * This built-in role owns none of our tables, and a database's owner may take it without the right
 * to create roles. A dump also restores on any cluster, as the role is always there.
 */
export const TENANT_ROLE = 'pg_database_owner';

export interface Database extends Pick<
  Engine,
  'location' | 'checkConnections' | 'broadcast' | 'listen' | 'close'
> {
  /** A transaction that can see and write only the rows of these organizations. */
  scoped: <Result>(organizationIds: readonly string[], work: Work<Result>) => Promise<Result>;
  /** A transaction without row-level security: for accounts, and to find out who is calling. */
  transaction: <Result>(work: Work<Result>) => Promise<Result>;
  /** Single statements without row-level security. */
  unscoped: Queries;
  /** Runs when the open transaction has committed, or at once if there is none. */
  afterCommit: (effect: () => void) => void;
}

interface OpenTransaction {
  /** Timers made inside a transaction inherit its context, and outlive it. */
  ended: boolean;
  effects: (() => void)[];
}

const lastSteps = new WeakMap<Queries, (() => Promise<void>)[]>();

/** Runs in the transaction, once its work is done. */
export function beforeCommit(tx: Queries, step: () => Promise<void>): void {
  if (!tx.isTransaction) throw new Error('There is no transaction to commit');
  lastSteps.set(tx, [...(lastSteps.get(tx) ?? []), step]);
}

async function withLastSteps<Result>(tx: Queries, work: Work<Result>): Promise<Result> {
  const result = await work(tx);
  for (const step of lastSteps.get(tx) ?? []) await step();
  return result;
}

export function createDatabase(engine: Engine): Database {
  const context = new AsyncLocalStorage<OpenTransaction>();
  const current = (): OpenTransaction | undefined => {
    const open = context.getStore();
    return open?.ended ? undefined : open;
  };

  async function connect(organizationId?: string): Promise<PostgresPoolClient> {
    // It would wait for ever on the embedded engine, and on PostgreSQL only under load.
    if (current()) throw new Error('A second connection was taken inside a transaction');
    return asKyselyClient(await engine.connect(organizationId));
  }

  function queriesFor(organizationId?: string): Queries {
    const pool = { connect: () => connect(organizationId), end: engine.close };
    return new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  }
  const unscoped = queriesFor();

  async function transaction<Result>(queries: Queries, work: Work<Result>): Promise<Result> {
    const open: OpenTransaction = { ended: false, effects: [] };
    const result = await queries
      .transaction()
      .execute((tx) => context.run(open, () => withLastSteps(tx, work)))
      .finally(() => (open.ended = true));
    for (const effect of open.effects) effect();
    return result;
  }

  return {
    ...engine,
    unscoped,
    transaction: (work) => transaction(unscoped, work),
    scoped: (organizationIds, work) =>
      transaction(queriesFor(organizationIds[0]), async (tx) => {
        // SET LOCAL ROLE and the scope, in one round trip.
        await sql`select set_config('role', ${TENANT_ROLE}, true),
          set_config('redoubt.scope', ${organizationIds.join(',')}, true)`.execute(tx);
        return work(tx);
      }),
    afterCommit(effect) {
      const open = current();
      if (open) open.effects.push(effect);
      else effect();
    },
  };
}

/** Steps out of a scoped transaction's role for a moment, to reach what belongs to no tenant. */
export async function asOwner<Result>(tx: Queries, work: () => Promise<Result>): Promise<Result> {
  const { rows } = await sql<{ role: string }>`select current_setting('role') as role`.execute(tx);
  await sql`set local role none`.execute(tx);
  const result = await work();
  await sql`select set_config('role', ${rows[0]?.role}, true)`.execute(tx);
  return result;
}

function storableParameter(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(storableParameter);
  return typeof value === 'string' ? storable(value) : value;
}

function asKyselyClient(connection: Connection): PostgresPoolClient {
  async function query(text: string, parameters: readonly unknown[]): Promise<unknown> {
    const result = await connection
      .query(text, parameters.map(storableParameter))
      .catch(markTransient);
    // After a failed statement, PostgreSQL answers COMMIT with a rollback and no error.
    if (text === 'commit' && result.command === 'ROLLBACK') {
      throw new Error('The transaction was rolled back, because a statement in it had failed');
    }
    return result;
  }
  // Kysely's type also has an overload for cursors, which neither engine is given.
  return { query, release: connection.release } as unknown as PostgresPoolClient;
}
