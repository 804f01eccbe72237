import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';
import { hasTable } from '../../core/database/migrate';
import {
  channelContext,
  feedDestinationContext,
  jobContext,
  mfaContext,
  secretContext,
  slackContext,
} from '../../core/secrets/contexts';
import type { Vault } from '../../core/secrets/vault';

interface SealedColumn {
  table: string;
  column: string;
  /** Where the column is a JSON object: its field that is sealed. */
  field?: string;
  /** The column from which the context is made. */
  owner: string;
  context: (owner: string) => string;
}

const JOB = { column: 'data', field: 'sealed', owner: 'name', context: jobContext };

/** Every place where something that the vault sealed is stored. Each of these tables has an `id`. */
export const SEALED_COLUMNS: SealedColumn[] = [
  { table: 'users', column: 'mfa_secret', owner: 'id', context: mfaContext },
  { table: 'users', column: 'mfa_pending_secret', owner: 'id', context: mfaContext },
  { table: 'organizations', column: 'slack_hook_sealed', owner: 'id', context: slackContext },
  {
    table: 'identity_providers',
    column: 'client_secret_sealed',
    owner: 'organization_id',
    context: secretContext,
  },
  ...['url_sealed', 'secret_sealed', 'headers_sealed'].map((column) => ({
    table: 'notification_channels',
    column,
    owner: 'id',
    context: channelContext,
  })),
  ...['token_sealed', 'client_key_sealed'].map((column) => ({
    table: 'feed_destinations',
    column,
    owner: 'id',
    context: feedDestinationContext,
  })),
  { table: 'pgboss.job', ...JOB },
  { table: 'pgboss.archive', ...JOB },
];

const BATCH_ROWS = 1000;

export interface Resealed {
  count: number;
  /** Where a value is that the old key did not open either. It is left as it is. */
  unreadable: string[];
}

function valueOf({ column, field }: SealedColumn): RawBuilder<string> {
  return field ? sql`${sql.id(column)} ->> ${sql.lit(field)}` : sql`${sql.id(column)}`;
}

async function replace(tx: Queries, place: SealedColumn, changes: object[]): Promise<void> {
  const column = sql.id(place.column);
  const fresh = place.field
    ? sql`${column} || jsonb_build_object(${sql.lit(place.field)}, change.fresh)`
    : sql`change.fresh`;
  await sql`update ${sql.table(place.table)} as target set ${column} = ${fresh}
    from jsonb_to_recordset(${JSON.stringify(changes)}::text::jsonb) as change (id uuid, sealed text, fresh text)
    where target.id = change.id and ${valueOf(place)} = change.sealed`.execute(tx);
}

async function* rowsOf(
  tx: Queries,
  place: SealedColumn,
): AsyncGenerator<Record<'id' | 'owner' | 'sealed', string>[]> {
  // A restored database has no job tables until a server has started on it.
  if (!(await hasTable(tx, place.table))) return;
  await sql`declare sealed no scroll cursor for
    select id, ${sql.id(place.owner)}::text as owner, ${valueOf(place)} as sealed
    from ${sql.table(place.table)} where ${valueOf(place)} is not null`.execute(tx);
  const fetch = sql<
    Record<'id' | 'owner' | 'sealed', string>
  >`fetch ${sql.lit(BATCH_ROWS)} from sealed`;
  for (let batch = await fetch.execute(tx); batch.rows.length; batch = await fetch.execute(tx))
    yield batch.rows;
  await sql`close sealed`.execute(tx);
}

export async function resealAll(tx: Queries, old: Vault, next: Vault): Promise<Resealed> {
  const outcome: Resealed = { count: 0, unreadable: [] };
  for (const place of SEALED_COLUMNS) {
    for await (const rows of rowsOf(tx, place)) {
      const changes = [];
      for (const { id, owner, sealed } of rows) {
        const context = place.context(owner);
        const text = old.tryOpen(sealed, context);
        if (text === undefined) outcome.unreadable.push(`${place.table}.${place.column} of ${id}`);
        else changes.push({ id, sealed, fresh: next.seal(text, context) });
      }
      await replace(tx, place, changes);
      outcome.count += changes.length;
    }
  }
  return outcome;
}
