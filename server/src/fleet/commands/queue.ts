/** Turns requests into stored commands. A request that repeats the last on its subject makes none. */
import { createHash, randomUUID } from 'node:crypto';
import { OWN_FOLDERS } from '@redoubt/shared-contracts/agent-protocol';
import type { CommandData, CommandType } from '@redoubt/shared-contracts/commands';
import { sql, type Insertable } from 'kysely';
import type { Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { among, chunksOf } from '../../core/database/queries';
import type { Row, Tables } from '../../core/database/tables';
import { json } from '../../core/database/text';
import type { Services } from '../../core/services';
import { after, MINUTE, SECOND } from '../../core/time';
import { addCommandsToFeed } from './feed';
import { POLICY_COMMANDS, whyNotOffered } from './offered';
import { isOpenAt } from './state';

/** A held poll can finish a command between the two halves of a double click. */
const DOUBLE_CLICK = 5 * SECOND;
const WAIT_MINUTES = { action: 60, policy: 24 * 60 };

export const RECIPIENT_COLUMNS = [
  'organization_id',
  'id',
  'hostname',
  'source',
  'version',
  'platform',
  'architecture',
  'capabilities',
  'own_settings',
  'revoked_at',
] as const;
export type Recipient = Pick<Row<'agents'>, (typeof RECIPIENT_COLUMNS)[number]>;

export interface CommandRequest {
  agent: Recipient;
  data: CommandData;
  alertId?: string;
  /** The name of a host group whose value overrides the one that is sent. */
  overridingGroup?: string;
  /** Why the command fails at once, where the sender already knows. */
  refusal?: string;
}

/** What the requests of one call have in common. */
export interface Dispatch {
  actor: Actor;
  batchId: string;
  type: CommandType;
  organizationWide: boolean;
  waitMinutes?: number;
}

export interface Queued {
  order: CommandRequest;
  id: string;
  batchId: string;
  outcome: 'queued' | 'refused' | 'repeated';
}

function subjectOf({ type, organizationWide }: Dispatch, data: CommandData): string {
  if (data.key) return `${organizationWide ? 'shared' : 'own'} ${data.key}`;
  if (type === 'restore_files') {
    const files = json([data.attack_ids, data.folder, data.paths?.toSorted()]);
    return `restore ${createHash('sha256').update(files).digest('hex')}`;
  }
  if (data.pid) return `process ${data.pid} ${data.start_time}`;
  if (type === 'resume_client') return `client ${json([data.address, data.user], 200)}`;
  if (data.address) return `address ${data.address}`;
  return type === 'isolate' || type === 'release' ? 'isolation' : type;
}

function whyRefused(
  dispatch: Dispatch,
  { agent, data, overridingGroup }: CommandRequest,
): string | undefined {
  if (data.key === 'watch_folders' && agent.capabilities.includes(OWN_FOLDERS)) {
    return 'The setting is saved, but this agent keeps to the folders that it was given with --watch.';
  }
  if (data.key && dispatch.organizationWide && data.key in agent.own_settings) {
    return "This host has a value of its own, which overrides the organization's.";
  }
  if (overridingGroup) {
    return `The host group "${overridingGroup}" has a value of its own, which overrides the organization's.`;
  }
  return whyNotOffered(agent, dispatch.type);
}

/** The requests are all for one organization, which must be locked, so that two calls are serialized. */
export async function queueCommands(
  { heldPolls, live, now }: Services,
  tx: Queries,
  organizationId: string,
  dispatch: Dispatch,
  orders: CommandRequest[],
): Promise<Queued[]> {
  const at = now();
  const { type, batchId } = dispatch;
  const isPolicy = POLICY_COMMANDS.includes(type);
  const minutes = dispatch.waitMinutes ?? WAIT_MINUTES[isPolicy ? 'policy' : 'action'];
  const latest = await latestCommands(tx, organizationId, dispatch, orders, at);

  const rows: Insertable<Tables['commands']>[] = [];
  const replaced: string[] = [];
  const queued = orders.map((order): Queued => {
    const subject = subjectOf(dispatch, order.data);
    const last = latest.get(`${order.agent.id} ${subject}`);
    const isSame = last?.command_type === type && termsOf(last.data) === termsOf(order.data);
    if (isSame && (last.open || last.recent)) {
      return { order, id: last.id, batchId: last.batch_id, outcome: 'repeated' };
    }
    if (last?.open && isPolicy) replaced.push(last.id);

    const id = randomUUID();
    const refusal = order.refusal ?? whyRefused(dispatch, order);
    rows.push({
      organization_id: organizationId,
      id,
      batch_id: batchId,
      agent_id: order.agent.id,
      alert_id: order.alertId,
      command_type: type,
      data: json(order.data),
      subject,
      organization_wide: dispatch.organizationWide,
      created_by: dispatch.actor.name,
      created_at: at,
      expires_at: after(at, minutes * MINUTE),
      ...(refusal ? { state: 'failed', result: refusal, ended_at: at } : { state: 'pending' }),
    });
    return { order, id, batchId, outcome: refusal ? 'refused' : 'queued' };
  });
  if (!rows.length) return queued;

  const by = { at, actor_name: dispatch.actor.name };
  if (replaced.length) {
    const cancelled = await tx
      .updateTable('commands')
      .set({ state: 'cancelled', result: 'A later value took its place.', ended_at: at })
      .where('organization_id', '=', organizationId)
      .where(among('id', replaced))
      .where(isOpenAt(at))
      .returning(['organization_id', 'id'])
      .execute();
    await addCommandsToFeed(tx, cancelled, by);
  }
  for (const some of chunksOf(rows)) await tx.insertInto('commands').values(some).execute();
  await addCommandsToFeed(tx, rows, { ...by, type: 'command.sent' });
  const refused = rows.filter(({ state }) => state === 'failed');
  await addCommandsToFeed(tx, refused, { at });
  for (const { id } of rows) live.hint('create', 'command', organizationId, [id]);
  heldPolls.wake(organizationId, [...new Set(rows.map((row) => row.agent_id))]);
  return queued;
}

/** What two commands of one type on one subject can still differ in. */
function termsOf({ value, minutes, kind, version }: CommandData): string {
  return json([value, minutes, kind, version]);
}

type Latest = Pick<Row<'commands'>, 'id' | 'batch_id' | 'command_type' | 'data'> &
  Record<'open' | 'recent', boolean>;

/** By agent and subject. */
async function latestCommands(
  tx: Queries,
  organizationId: string,
  dispatch: Dispatch,
  orders: CommandRequest[],
  at: Date,
): Promise<Map<string, Latest>> {
  const agentIds = orders.map(({ agent }) => agent.id);
  const subjects = [...new Set(orders.map(({ data }) => subjectOf(dispatch, data)))];
  // A restore that was refused is sent again as soon as the process is stopped, which can take a second.
  // So is an upgrade that was refused for the same reason.
  const recent = sql<boolean>`state <> 'cancelled' and created_at > ${after(at, -DOUBLE_CLICK)}
    and (command_type, state) not in (('restore_files', 'failed'), ('upgrade', 'failed'))`;
  const rows = await tx
    .selectFrom('commands')
    .distinctOn(['agent_id', 'subject'])
    .select(['agent_id', 'subject', 'id', 'batch_id', 'command_type', 'data'])
    .select([isOpenAt(at).as('open'), recent.as('recent')])
    .where('organization_id', '=', organizationId)
    .where(among('agent_id', agentIds))
    .where(sql<boolean>`subject = any(${subjects}::text[])`)
    .orderBy('agent_id')
    .orderBy('subject')
    .orderBy('serial', 'desc')
    .execute();
  return new Map(rows.map((row) => [`${row.agent_id} ${row.subject}`, row]));
}
