/** What an entry would be once a request is saved. The preview and the saving both start here. */
import { randomUUID } from 'node:crypto';
import type { allowBody } from '@redoubt/shared-contracts/allow-list';
import { sql } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../../core/database/database';
import { totalOf } from '../../core/database/queries';
import {
  CONDITIONS,
  ENTRY_COLUMNS,
  PARENT_CONDITIONS,
} from '../../core/database/tables/allow-list';
import { badField, conflict, forbidden, notFound } from '../../core/http/api-error';
import { storableTime } from '../../core/time';
import { entriesFor, type Entry } from '../../policy/allow-rules/rules';
import { defaultName, readConditions, readHash } from './conditions';
import { refuseGivenName } from './host-names';
import { requireEveryCustomer, requireHiddenAccess, type AllowListScope } from './scope';

/** Every agent is sent the whole list. */
export const LIMITS = { entries: 2000, children: 200 };

export type Request = z.output<typeof allowBody>;

export interface Draft {
  before?: Entry;
  entry: Entry;
  /** The request named no entry, and `before` has the same conditions. */
  isTwin?: boolean;
}

/** The entry with this id, or with a child that has it, if it is the caller's to change. */
export async function findEntry(
  tx: Queries,
  listScope: AllowListScope,
  id: string,
): Promise<Entry> {
  const { entity_id, managed_by_name } = listScope.organization;
  const entries = entriesFor(tx, entity_id).select(ENTRY_COLUMNS);
  // Looking among the children reads every entry whole, so it comes second.
  const entry =
    (await entries.where('id', '=', id).executeTakeFirst()) ??
    (await entries
      .where(sql<boolean>`children @> ${JSON.stringify([{ entity_id: id }])}::jsonb`)
      .executeTakeFirst());
  if (!entry || (entry.hidden && !listScope.seesHidden)) throw notFound('The allow-list entry');
  if (entry.all_customers) requireEveryCustomer(listScope);
  if (entry.organization_id === entity_id) return entry;
  throw forbidden(
    'inherited',
    `${managed_by_name} keeps this entry for all of its customers, and only it can change it`,
  );
}

function withChild(parent: Entry, { actor }: AllowListScope, request: Request, now: Date): Entry {
  const sha256 = readHash('sha256', request.sha256);
  if (!sha256) throw badField('sha256', 'Enter the hash to add');
  if (!parent.sha256)
    throw badField('parentId', 'Only an entry that has a hash can take further hashes');
  if ([parent, ...parent.children].some((known) => known.sha256 === sha256)) return parent;
  if (parent.children.length >= LIMITS.children)
    throw conflict(
      'too_many',
      `An entry can have ${LIMITS.children} further hashes. Remove some that are no longer in use.`,
    );
  const child = {
    entity_id: randomUUID(),
    parentId: parent.id,
    sha256,
    reason: request.reason || null,
    created_by: actor.name,
    created_at: now.toISOString(),
  };
  return { ...parent, children: [...parent.children, child] };
}

/** Saving the same conditions again changes that entry, and makes no duplicate. */
function findDuplicate(tx: Queries, entry: Entry): Promise<Entry | undefined> {
  const same = ['organization_id', 'variant', 'hidden', 'all_customers', ...CONDITIONS] as const;
  return tx
    .selectFrom('allow_entries')
    .select(ENTRY_COLUMNS)
    .where((eb) => eb.and(same.map((column) => eb(column, 'is not distinct from', entry[column]))))
    .executeTakeFirst();
}

/** A program written before entries had parents sends none back, and must not widen the entry. */
function keptParent(request: Request, replaced: Entry | undefined): Partial<Request> {
  if (!replaced || PARENT_CONDITIONS.some((name) => request[name] !== undefined)) return {};
  return Object.fromEntries(PARENT_CONDITIONS.map((name) => [name, replaced[name]]));
}

export async function draftOf(
  tx: Queries,
  listScope: AllowListScope,
  request: Request,
  now: Date,
): Promise<Draft> {
  if (request.parentId) {
    const before = await findEntry(tx, listScope, request.parentId);
    return { before, entry: withChild(before, listScope, request, now) };
  }
  const { organization, actor } = listScope;
  const { hidden, all_customers } = request;
  if (hidden) requireHiddenAccess(listScope);
  if (all_customers) requireEveryCustomer(listScope);
  if (all_customers && organization.organization_type !== 'mssp')
    throw badField('all_customers', `${organization.name} is not a provider`);
  const replaced = request.entity_id
    ? await findEntry(tx, listScope, request.entity_id)
    : undefined;
  const conditions = readConditions(
    { ...request, ...keptParent(request, replaced) },
    listScope.variant,
  );
  const expires_at = request.expires_at ? storableTime(request.expires_at) : null;

  const entry: Entry = {
    ...conditions,
    organization_id: organization.entity_id,
    id: randomUUID(),
    hidden,
    all_customers,
    name: request.name || defaultName(conditions),
    reason: request.reason || null,
    expires_at,
    children: [],
    created_by: actor.name,
    created_at: now,
  };
  const before = replaced ?? (await findDuplicate(tx, entry));
  // An entry that has expired can be edited, and stays expired.
  if (expires_at && expires_at <= now && expires_at.getTime() !== before?.expires_at?.getTime())
    throw badField('expires_at', 'Choose a time in the future');
  if (entry.hostname && entry.hostname !== before?.hostname)
    await refuseGivenName(
      tx,
      all_customers ? listScope.inReach : listScope.organizationIds,
      entry.hostname,
    );
  if (before && !request.entity_id) {
    const name = request.name || before.name;
    const reason = entry.reason ?? before.reason;
    const renewed = { ...before, name, reason, expires_at: expires_at ?? before.expires_at };
    return { before, entry: renewed, isTwin: true };
  }
  if (before) {
    const { id, children, created_by, created_at } = before;
    if (children.length && !entry.sha256)
      throw badField('sha256', 'Remove the further hashes before this one');
    return { before, entry: { ...entry, id, children, created_by, created_at } };
  }
  const { total } = await totalOf(
    tx.selectFrom('allow_entries').where('organization_id', '=', organization.entity_id),
  );
  if (total >= LIMITS.entries)
    throw conflict(
      'too_many',
      `An allow-list holds ${LIMITS.entries} entries. Remove some that have expired or have no hits.`,
    );
  return { entry };
}
