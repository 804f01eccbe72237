import type { AlertGroup, DismissBody } from '@redoubt/shared-contracts/alerts';
import { lockAgent } from '../agents/lock';
import { audit } from '../audit/audit';
import type { Queries } from '../database/database';
import type { Services } from '../services';
import { liveKind, openGroup, tallyColumns, updateGroup, type GroupRow } from './groups';
import { readGroup, type Queue } from './queue';
import { combine, tallyOf, type Tally } from './tally';

const CHUNK = 500;

/** The group as it stands once no report can change it. */
async function lockGroup(tx: Queries, queue: Queue, id: string): Promise<GroupRow> {
  const { organization_id, agent_id } = await readGroup(tx, queue, id);
  await lockAgent(tx, organization_id, agent_id);
  return tx
    .selectFrom('alert_groups')
    .selectAll()
    .where((eb) => eb.and({ organization_id, id }))
    .executeTakeFirstOrThrow();
}

async function tallyBetween(
  tx: Queries,
  group: GroupRow,
  first: number,
  last: number,
): Promise<Tally> {
  const chunks: Tally[] = [];
  for (let from = first; from <= last; from += CHUNK) {
    const findings = await tx
      .selectFrom('findings')
      .select(['data', 'received_at'])
      .where((eb) => eb.and({ organization_id: group.organization_id, group_id: group.id }))
      .where((eb) => eb.between('position', from, Math.min(from + CHUNK - 1, last)))
      .orderBy('position')
      .execute();
    chunks.push(
      findings.map(({ data, received_at }) => tallyOf(data, received_at)).reduce(combine),
    );
  }
  return chunks.reduce(combine);
}

/** Moves the findings after the first `seen` to a new group, and returns its id. */
async function splitOffUnseen(tx: Queries, group: GroupRow, seen: number): Promise<string> {
  const unseenId = await openGroup(tx, group, await tallyBetween(tx, group, seen + 1, group.count));
  await updateGroup(tx, group, tallyColumns(await tallyBetween(tx, group, 1, seen)));
  await tx
    .updateTable('findings')
    .set((eb) => ({ group_id: unseenId, position: eb('position', '-', seen) }))
    .where((eb) => eb.and({ organization_id: group.organization_id, group_id: group.id }))
    .where('position', '>', seen)
    .execute();
  return unseenId;
}

export function dismissGroup(
  { database, live, now }: Services,
  queue: Queue,
  { entity_id, verdict, note, seen_count }: DismissBody,
): Promise<AlertGroup> {
  const { actor } = queue;
  const kind = liveKind(queue.variant, 'alert');
  return database.scoped(queue.organizationIds, async (tx) => {
    const group = await lockGroup(tx, queue, entity_id);
    const { id, organization_id, hostname, process_name } = group;
    if (group.dismissed) return readGroup(tx, queue, id);

    const count = Math.min(seen_count ?? Infinity, group.count);
    if (count < group.count) {
      live.hint('create', kind, organization_id, [await splitOffUnseen(tx, group, count)]);
    }
    const decision = { verdict: verdict ?? null, note: note || null };
    await updateGroup(tx, group, {
      ...decision,
      dismissed: true,
      dismissed_at: now(),
      dismissed_by: actor.name,
    });
    await audit(tx, organization_id, {
      action: 'alert.dismissed',
      actor,
      at: now(),
      targetId: id,
      after: { hostname, process_name, count, ...decision },
    });
    live.hint('update', kind, organization_id, [id]);
    return readGroup(tx, queue, id);
  });
}

export function reopenGroup(
  { database, live, now }: Services,
  queue: Queue,
  entityId: string,
): Promise<AlertGroup> {
  return database.scoped(queue.organizationIds, async (tx) => {
    const group = await lockGroup(tx, queue, entityId);
    const { id, organization_id, hostname, process_name, dismissed_by, verdict, note } = group;
    if (!group.dismissed) return readGroup(tx, queue, id);

    await updateGroup(tx, group, {
      dismissed: false,
      dismissed_at: null,
      dismissed_by: null,
      verdict: null,
      note: null,
    });
    await audit(tx, organization_id, {
      action: 'alert.reopened',
      actor: queue.actor,
      at: now(),
      targetId: id,
      before: { hostname, process_name, dismissed_by, verdict, note },
    });
    live.hint('update', liveKind(queue.variant, 'alert'), organization_id, [id]);
    return readGroup(tx, queue, id);
  });
}
