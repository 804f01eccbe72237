import {
  commandState,
  type Command,
  type CommandCounts,
  type commandFilters,
  type commandsQuery,
} from '@redoubt/shared-contracts/commands';
import { sql, type SelectQueryBuilder } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../../core/database/database';
import { among, pageOf } from '../../core/database/queries';
import type { Row, Tables } from '../../core/database/tables';
import { shownNameOf } from '../../core/hosts/names';
import { notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { isoOrNull } from '../../core/time';
import type { Scope } from '../../identity/access/scope';
import { POLICY_COMMANDS } from './offered';
import { isCancellableAt, stateAt } from './state';

type Filters = z.output<typeof commandFilters>;
type Commands = SelectQueryBuilder<Tables, 'commands', object>;

export function commandsIn(tx: Queries, scope: Scope): Commands {
  return tx.selectFrom('commands').where(among('organization_id', scope.organizationIds));
}

function matching(tx: Queries, scope: Scope, filters: Filters, now: Date): Commands {
  let query = commandsIn(tx, scope);
  for (const column of ['agent_id', 'batch_id', 'alert_id'] as const) {
    const id = filters[column];
    if (id) query = query.where(column, '=', id);
  }
  const { command_type, state } = filters;
  if (command_type?.length) query = query.where('command_type', 'in', command_type);
  if (state?.length) query = query.where(stateAt(now), 'in', state);
  return query;
}

function whyExpired(row: Pick<Row<'commands'>, 'command_type' | 'delivered_at'>): string {
  if (POLICY_COMMANDS.includes(row.command_type)) {
    return 'The agent did not confirm it in time. The setting is saved, and comes with its next poll.';
  }
  return row.delivered_at
    ? 'It was sent, but no result came in time. It may have run.'
    : 'The agent did not poll in time, and will never be sent it.';
}

type Times = 'created_at' | 'expires_at' | 'delivered_at' | 'ended_at';

export function present(row: Omit<Command, Times> & Pick<Row<'commands'>, Times>): Command {
  return {
    ...row,
    result: row.state === 'expired' ? whyExpired(row) : row.result,
    created_at: row.created_at.toISOString(),
    expires_at: row.expires_at.toISOString(),
    delivered_at: isoOrNull(row.delivered_at),
    ended_at: isoOrNull(row.state === 'expired' ? row.expires_at : row.ended_at),
  };
}

export async function fetchCommands(commands: Commands, now: Date): Promise<Command[]> {
  const rows = await commands
    .select(['id as entity_id', 'batch_id', 'organization_id', 'agent_id', 'alert_id'])
    .select(['command_type', 'data', 'organization_wide', 'result', 'created_by'])
    .select(['created_at', 'expires_at', 'delivered_at', 'ended_at'])
    .select(shownNameOf('commands').as('hostname'))
    .select([stateAt(now).as('state'), isCancellableAt(now).as('cancellable')])
    .execute();
  return rows.map(present);
}

export function listCommands(
  { database, now }: Services,
  scope: Scope,
  query: z.output<typeof commandsQuery>,
): Promise<Command[]> {
  const at = now();
  return database.scoped(scope.organizationIds, (tx) => {
    const page = pageOf(matching(tx, scope, query, at), query);
    return fetchCommands(page.orderBy('serial', query.sort_desc ? 'desc' : 'asc'), at);
  });
}

export async function countCommands(
  { database, now }: Services,
  scope: Scope,
  filters: Filters,
): Promise<CommandCounts> {
  const at = now();
  const rows = await database.scoped(scope.organizationIds, (tx) =>
    matching(tx, scope, filters, at)
      .select([stateAt(at).as('shown'), sql<number>`count(*)`.as('total')])
      .groupBy('shown')
      .execute(),
  );
  const counts = commandState.options.map((state) => [
    state,
    rows.find(({ shown }) => shown === state)?.total ?? 0,
  ]);
  return {
    total: rows.reduce((sum, row) => sum + row.total, 0),
    by_state: Object.fromEntries(counts) as CommandCounts['by_state'],
  };
}

export async function readCommand(
  tx: Queries,
  scope: Scope,
  id: string,
  now: Date,
): Promise<Command> {
  const one = commandsIn(tx, scope).where('id', '=', id);
  const [command] = await fetchCommands(one, now);
  if (!command) throw notFound('The command');
  const { output } = await one.select('output').executeTakeFirstOrThrow();
  return { ...command, output: output ?? undefined };
}

export function getCommand(
  { database, now }: Services,
  scope: Scope,
  id: string,
): Promise<Command> {
  return database.scoped(scope.organizationIds, (tx) => readCommand(tx, scope, id, now()));
}
