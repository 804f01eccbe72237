import { randomUUID } from 'node:crypto';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { LiveKind } from '@redoubt/shared-contracts/live';
import type { Updateable } from 'kysely';
import type { Queries } from '../database/database';
import type { Row, Tables } from '../database/tables';
import { json } from '../database/text';
import { summarise } from './summary';
import type { Tally } from './tally';

export type GroupRow = Row<'alert_groups'>;

type Identity = Pick<
  GroupRow,
  'organization_id' | 'agent_id' | 'variant' | 'group_key' | 'hostname' | 'drill'
> &
  Partial<Pick<GroupRow, 'assignee_id' | 'assignee_name'>>;

export function liveKind(variant: Variant, kind: 'alert' | 'suspicious_process'): LiveKind {
  return variant === 'wiper' ? `wiper_${kind}` : kind;
}

export function tallyColumns(
  tally: Tally,
): Omit<Tally, 'response' | 'process'> & Record<'response' | 'process' | 'summary', string> {
  return {
    ...tally,
    response: json(tally.response),
    process: json(tally.process),
    summary: summarise(tally),
  };
}

export async function openGroup(tx: Queries, identity: Identity, tally: Tally): Promise<string> {
  const { organization_id, agent_id, variant, group_key, hostname, drill } = identity;
  const { assignee_id, assignee_name } = identity;
  const id = randomUUID();
  await tx
    .insertInto('alert_groups')
    .values({
      organization_id,
      id,
      agent_id,
      variant,
      group_key,
      hostname,
      drill,
      assignee_id,
      assignee_name,
      ...tallyColumns(tally),
    })
    .execute();
  return id;
}

export async function updateGroup(
  tx: Queries,
  { organization_id, id }: Pick<GroupRow, 'organization_id' | 'id'>,
  changes: Updateable<Tables['alert_groups']>,
): Promise<void> {
  await tx
    .updateTable('alert_groups')
    .set(changes)
    .where((eb) => eb.and({ organization_id, id }))
    .execute();
}
