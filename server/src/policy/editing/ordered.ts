/** Host groups and rules are both short lists whose order counts. */
import { isDeepStrictEqual } from 'node:util';
import { POLICY_LIMITS } from '@redoubt/shared-contracts/limits';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { json } from '../../core/database/text';
import { conflict, forbidden } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import type { Scope } from '../../identity/access/scope';
import {
  auditedFieldsOf,
  auditEdit,
  findAmong,
  refuseIfEdited,
  refuseSameName,
  stamp,
} from './edits';
import { announcePolicy, revise } from './revision';
import { announceShared, providerOf } from './sharing';
import { groupsInOrder } from './stored-groups';

const LISTS = {
  host_groups: { kind: 'host_group', noun: 'host group', max: POLICY_LIMITS.groups },
  script_policies: { kind: 'script_policy', noun: 'rule', max: POLICY_LIMITS.rules },
} as const;

type List = keyof typeof LISTS;
type Item = Row<List>;

export async function inOrder<Table extends List>(
  tx: Queries,
  table: Table,
  organizationId: string,
  which: 'all' | 'shared' = 'all',
): Promise<Row<Table>[]> {
  if (table === 'host_groups')
    return (await groupsInOrder(tx, organizationId, which)) as Row<Table>[];
  const { rows } = await sql<Row<Table>>`select * from ${sql.table(table)}
    where organization_id = ${organizationId} and (shared or ${which === 'all'}) order by priority`.execute(
    tx,
  );
  return rows;
}

/** An organization's own, and after them those that its provider shares, numbered on from its own. */
export async function withInherited<Table extends List>(
  tx: Queries,
  table: Table,
  organizationId: string,
): Promise<Row<Table>[]> {
  const own = await inOrder(tx, table, organizationId);
  const providerId = await providerOf(tx, organizationId);
  const inherited = providerId ? await inOrder(tx, table, providerId, 'shared') : [];
  return [
    ...own,
    ...inherited.map((item, index) => ({ ...item, priority: own.length + index + 1 })),
  ];
}

/** For a change to one: a customer sees those that its provider shares, and cannot change them. */
export async function refuseInherited(
  tx: Queries,
  { organization }: Scope,
  table: List,
  id: string | undefined,
): Promise<void> {
  if (!id || !organization.managed_by) return;
  const inherited = await tx
    .selectFrom(table)
    .select('name')
    .where('organization_id', '=', organization.managed_by)
    .where('id', '=', id)
    .where('shared', '=', true)
    .executeTakeFirst();
  if (!inherited) return;
  throw forbidden(
    'inherited',
    `${organization.managed_by_name} shares the ${LISTS[table].noun} "${inherited.name}" with its customers, and only it can change it`,
  );
}

/** The list with the item at its `priority`, or last if that is beyond the end. */
export function placed<Entity extends Item>(all: Entity[], item: Entity): Entity[] {
  return all
    .filter(({ id }) => id !== item.id)
    .toSpliced(item.priority - 1, 0, item)
    .map((each, index) => ({ ...each, priority: index + 1 }));
}

async function renumber(
  tx: Queries,
  table: List,
  organizationId: string,
  items: Item[],
): Promise<void> {
  await sql`update ${sql.table(table)} t set priority = place
    from unnest(${items.map(({ id }) => id)}::uuid[]) with ordinality as wanted (id, place)
    where organization_id = ${organizationId} and t.id = wanted.id and priority <> place`.execute(
    tx,
  );
}

export async function store(tx: Queries, table: List, item: Item): Promise<void> {
  const row = 'settings' in item ? { ...item, settings: json(item.settings) } : item;
  await tx
    .insertInto(table)
    .values(row)
    .onConflict((same) => same.columns(['organization_id', 'id']).doUpdateSet(row))
    .execute();
}

export interface Edit {
  entity_id?: string;
  revision?: number;
}

/** The item that `entity_id` names. Without one, the edit makes a new item. */
export function startingPoint<Table extends List>(
  table: Table,
  all: Row<Table>[],
  { entity_id }: Edit,
): Row<Table> | undefined {
  return entity_id
    ? (findAmong(all as Item[], entity_id, LISTS[table].noun) as Row<Table>)
    : undefined;
}

/** Adds or changes one. `draft` is given the item as it is stored, if it is. */
export async function saveInOrder<Table extends List>(
  services: Services,
  tx: Queries,
  scope: Scope,
  table: Table,
  edit: Edit,
  draft: (before: Row<Table> | undefined) => Row<Table> | Promise<Row<Table>>,
): Promise<string> {
  const { kind, noun, max } = LISTS[table];
  const organizationId = scope.organization.entity_id;
  await refuseInherited(tx, scope, table, edit.entity_id);
  await revise(tx, organizationId);
  const stored = await inOrder(tx, table, organizationId);
  const found = startingPoint(table, stored, edit);
  const [all, before] = [stored as Item[], found as Item | undefined];
  if (before) refuseIfEdited(before, edit.revision);
  else if (all.length >= max)
    throw conflict('limit_reached', `An organization can have ${max} ${noun}s`);

  const drafted = (await draft(found)) as Item;
  refuseSameName(all, drafted, noun);
  const order = placed(all, drafted);
  const wanted = findAmong(order, drafted.id, noun);
  const isSame = (one: Item): boolean =>
    !!before && isDeepStrictEqual(auditedFieldsOf(one), auditedFieldsOf(before));
  if (isSame(wanted)) return wanted.id;

  // A move is no edit, and so never conflicts with one.
  const editor = { actor: scope.actor, at: services.now() };
  const isMove = isSame({ ...wanted, priority: before?.priority ?? 0 });
  const after = isMove ? wanted : { ...wanted, ...stamp(editor, before?.revision) };
  await store(tx, table, after);
  await renumber(tx, table, organizationId, order);
  await auditEdit(tx, organizationId, editor, kind, { before, after });
  announcePolicy(services, [organizationId]);
  await announceShared(services, tx, scope, kind, { before, after });
  return after.id;
}

/** `check` may refuse. */
export function removeFromOrder<Table extends List>(
  services: Services,
  scope: Scope,
  table: Table,
  id: string,
  check?: (tx: Queries, item: Row<Table>) => Promise<void>,
): Promise<void> {
  const { kind, noun } = LISTS[table];
  const organizationId = scope.organization.entity_id;
  return services.database.scoped([organizationId], async (tx) => {
    await refuseInherited(tx, scope, table, id);
    await revise(tx, organizationId);
    const all = (await inOrder(tx, table, organizationId)) as Item[];
    const before = findAmong(all, id, noun);
    await check?.(tx, before as Row<Table>);
    await tx
      .deleteFrom<List>(table)
      .where('organization_id', '=', organizationId)
      .where('id', '=', id)
      .execute();
    await renumber(
      tx,
      table,
      organizationId,
      all.filter((each) => each !== before),
    );
    await auditEdit(tx, organizationId, { actor: scope.actor, at: services.now() }, kind, {
      before,
    });
    announcePolicy(services, [organizationId]);
    await announceShared(services, tx, scope, kind, { before });
  });
}
