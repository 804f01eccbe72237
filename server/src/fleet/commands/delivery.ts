/** The commands' side of a poll. The agent must be locked. */
import {
  POLL_LIMITS,
  type CommandResult,
  type DeliveredCommand,
} from '@redoubt/shared-contracts/agent-protocol';
import { FINDING_LIMITS } from '@redoubt/shared-contracts/findings';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { cut, isTooDeep, json, MAX_JSON_LEVELS, storable } from '../../core/database/text';
import { ofAgent, type AgentKey } from '../../core/hosts/keys';
import type { Services } from '../../core/services';
import { addCommandsToFeed } from './feed';
import { POLICY_COMMANDS } from './offered';
import { isOpenAt } from './state';

const MAX_OUTPUT_LENGTH = 256 * 1024;

/** It is never refused, since the agent would send it again with every poll. */
function storableOutput(output: object): string {
  if (isTooDeep(output))
    return json({ left_out: `It was nested more than ${MAX_JSON_LEVELS} levels deep.` });
  const withStorableKeys = JSON.parse(json(output, FINDING_LIMITS.text), (_key, value: unknown) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [storable(key), item]))
      : value,
  ) as object;
  const text = JSON.stringify(withStorableKeys);
  return text.length <= MAX_OUTPUT_LENGTH ? text : json({ left_out: 'It was larger than 256 kB.' });
}

/** A result that comes after the expiry still counts: it tells what really happened on the host. */
export async function takeResults(
  { hooks, live, now }: Services,
  tx: Queries,
  agent: AgentKey,
  results: CommandResult[],
): Promise<void> {
  if (results.some(({ state }) => state !== 'running')) await hooks.commandEnded(tx, agent);
  for (const { id, state, message, output } of results) {
    const command = tx
      .updateTable('commands')
      .where(ofAgent(agent))
      .where('id', '=', id)
      .where('delivered_at', 'is not', null);
    const update =
      state === 'running'
        ? command.set({ state }).where('state', '=', 'delivered')
        : command
            .set({
              state: state === 'done' ? state : 'failed',
              result: cut(message ?? 'The agent gave no details.', FINDING_LIMITS.text),
              output: output && storableOutput(output),
              ended_at: now(),
            })
            .where('state', 'in', ['delivered', 'running', 'expired']);
    const changed = await update.returningAll().executeTakeFirst();
    if (!changed) continue;
    await addCommandsToFeed(tx, [changed], { at: now() });
    live.hint('update', 'command', agent.organization_id, [id]);
    if (['run_drill', 'upgrade'].includes(changed.command_type) && changed.ended_at)
      await hooks.drillEnded(tx, agent, changed);
  }
}

export interface OpenCommands {
  /** The ids of those that only wait for the agent to have the present policy. */
  settings: string[];
  /** Those that the agent has not acknowledged, oldest first. */
  actions: DeliveredCommand[];
}

export async function openCommands(tx: Queries, agent: AgentKey, now: Date): Promise<OpenCommands> {
  const open = await tx
    .selectFrom('commands')
    .select(['id', 'command_type as type', 'data', 'expires_at', 'state'])
    .where(ofAgent(agent))
    .where(isOpenAt(now))
    .orderBy('serial')
    .execute();
  // An agent refuses a restore while another runs, so each waits for the one before it.
  const [, ...waiting] = open.filter(({ type }) => type === 'restore_files');
  const rows = open.filter((row) => row.state !== 'running' && !waiting.includes(row));
  return {
    settings: rows.filter(({ type }) => POLICY_COMMANDS.includes(type)).map(({ id }) => id),
    actions: rows
      .filter(({ type }) => !POLICY_COMMANDS.includes(type))
      .slice(0, POLL_LIMITS.results)
      .map(({ id, type, data, expires_at }) => ({
        id,
        type,
        data,
        expires_in_ms: expires_at.getTime() - now.getTime(),
      })),
  };
}

export async function confirmSettings(
  { live, now }: Services,
  tx: Queries,
  agent: AgentKey,
  ids: string[],
): Promise<void> {
  if (!ids.length) return;
  const confirmed = await tx
    .updateTable('commands')
    .set({ state: 'done', result: 'In force on the host.', delivered_at: now(), ended_at: now() })
    .where(ofAgent(agent))
    .where(among('id', ids))
    .where(isOpenAt(now()))
    .returning(['organization_id', 'id'])
    .execute();
  await addCommandsToFeed(tx, confirmed, { at: now() });
  live.hint('update', 'command', agent.organization_id, ids);
}

/** A subquery sees the row as it was before the update. */
const WAS_PENDING = sql<boolean>`(select state = 'pending' from commands was
  where (was.organization_id, was.id) = (commands.organization_id, commands.id))`;

/** Answers with those that may go: one that was cancelled meanwhile may not. */
export async function markDelivered(
  { live, now }: Services,
  tx: Queries,
  agent: AgentKey,
  commands: DeliveredCommand[],
): Promise<DeliveredCommand[]> {
  if (!commands.length) return [];
  const ids = commands.map(({ id }) => id);
  const marked = await tx
    .updateTable('commands')
    .set((eb) => ({
      state: 'delivered',
      delivered_at: eb.fn.coalesce('delivered_at', eb.val(now())),
    }))
    .where(ofAgent(agent))
    .where(among('id', ids))
    .where(isOpenAt(now()))
    .returning(['organization_id', 'id', WAS_PENDING.as('is_first')])
    .execute();
  const first = marked.filter(({ is_first }) => is_first);
  await addCommandsToFeed(tx, first, { at: now() });
  live.hint('update', 'command', agent.organization_id, ids);
  return commands.filter(({ id }) => marked.some((row) => row.id === id));
}
