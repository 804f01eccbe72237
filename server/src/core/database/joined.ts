import { sql } from 'kysely';
import { TENANT_ROLE, type Database, type Queries } from './database';

/**
 * The database for functions that open transactions of their own, when all of their work must
 * commit together: each joins `tx`, which has no scope. Call them one at a time.
 */
export function joinedTo(database: Database, tx: Queries): Database {
  const enter = (role: string, scope: string): Promise<unknown> =>
    sql`select set_config('role', ${role}, true), set_config('redoubt.scope', ${scope}, true)`.execute(
      tx,
    );

  return {
    ...database,
    unscoped: tx,
    transaction: (work) => work(tx),
    async scoped(organizationIds, work) {
      await enter(TENANT_ROLE, organizationIds.join(','));
      try {
        return await work(tx);
      } finally {
        // This fails only in a transaction that can no longer commit, and must not hide the cause.
        await enter('none', '').catch(() => undefined);
      }
    },
  };
}
