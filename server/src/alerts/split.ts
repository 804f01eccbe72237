import { addDamage, removeDamage } from '../damage/tasks';
import type { Queries } from '../database/database';
import { openGroup, tallyColumns, updateGroup, type GroupRow } from './groups';
import { combine, tallyOf, type Tally } from './tally';

const CHUNK = 500;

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
export async function splitOffUnseen(tx: Queries, group: GroupRow, seen: number): Promise<string> {
  const unseenId = await openGroup(tx, group, await tallyBetween(tx, group, seen + 1, group.count));
  await updateGroup(tx, group, tallyColumns(await tallyBetween(tx, group, 1, seen)));
  await tx
    .updateTable('findings')
    .set((eb) => ({ group_id: unseenId, position: eb('position', '-', seen) }))
    .where((eb) => eb.and({ organization_id: group.organization_id, group_id: group.id }))
    .where('position', '>', seen)
    .execute();
  await removeDamage(tx, [group]);
  await addDamage(tx, group, seen);
  await addDamage(tx, { ...group, id: unseenId }, group.count - seen);
  return unseenId;
}
