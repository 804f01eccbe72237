import type { SavedAllowance } from '@redoubt/shared-contracts/allow-list';
import { auditAll, type AuditEntry } from '../../core/audit/audit';
import { requireUnchanged } from '../../core/audit/edit-conflict';
import type { Queries } from '../../core/database/database';
import type { Transact } from '../../core/database/short-transactions';
import { json } from '../../core/database/text';
import { badField } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { revisionOf, toRule, type Entry } from '../../policy/allow-rules/rules';
import { revise } from '../../policy/editing/revision';
import type { Queue } from '../alerts/queue';
import { closeGroups, lockGroups } from '../alerts/triage';
import { groupsCovered, matchFindings, queuesFor } from './covered';
import { draftOf, findEntry, type Request } from './draft';
import { readEntry } from './list';
import type { AllowListScope } from './scope';

export function organizationsOf(listScope: AllowListScope, entry: Entry): string[] {
  return entry.all_customers ? listScope.inReach : listScope.organizationIds;
}

export function queuesOf(listScope: AllowListScope, entry: Entry): Queue[] {
  return queuesFor(
    { ...listScope, organizationIds: organizationsOf(listScope, entry) },
    toRule(entry),
  );
}

/** Changes to one list are serialized. A lock on the entry would not cover a new one. */
function changeList<Result>(
  { database }: Services,
  listScope: AllowListScope,
  work: (tx: Queries) => Promise<Result>,
): Promise<Result> {
  return database.scoped(listScope.withCustomers, async (tx) => {
    await revise(tx, listScope.organization.entity_id);
    return work(tx);
  });
}

/** A further hash is a change of its own, and is recorded without the rest of its entry. */
function auditedChange(was?: Entry, is?: Entry): Pick<AuditEntry, 'before' | 'after'> {
  const substance = ({ children, ...entry }: Entry): object => ({
    ...entry,
    further_hashes: children.map(({ sha256 }) => sha256),
  });
  if (!was || !is || was.children.length === is.children.length)
    return { before: was && substance(was), after: is && substance(is) };
  const onlyIn = ({ name, children }: Entry, other: Entry): object => {
    const ids = new Set(other.children.map(({ entity_id }) => entity_id));
    const child = children.find(({ entity_id }) => !ids.has(entity_id));
    return { name, further_hash: child?.sha256, reason: child?.reason ?? undefined };
  };
  return { before: onlyIn(was, is), after: onlyIn(is, was) };
}

/** Every organization that the entry covers or covered hears of it. A client is not told what a hidden one says. */
async function announce(
  { live, heldPolls, now }: Services,
  tx: Queries,
  listScope: AllowListScope,
  before?: Entry,
  after?: Entry,
): Promise<void> {
  const { actor, organization } = listScope;
  const versions = [before, after];
  const affected = versions.some((entry) => entry?.all_customers)
    ? listScope.withCustomers
    : listScope.organizationIds;
  const entries = affected.map((organizationId) => {
    const isOwn = organizationId === organization.entity_id;
    const [was, is] = versions.map((entry) => (isOwn || entry?.all_customers ? entry : undefined));
    const isSecret =
      (was?.hidden || is?.hidden) && !(isOwn && organization.organization_type !== 'client');
    const change: Omit<AuditEntry, 'actor' | 'at'> = isSecret
      ? { action: 'allow_list.hidden_entry_changed' }
      : {
          action: `allow_list.${was && is ? 'changed' : was ? 'removed' : 'added'}`,
          ...auditedChange(was, is),
        };
    return { ...change, organizationId, actor, at: now(), targetId: (after ?? before)?.id };
  });
  await auditAll(tx, entries);
  for (const id of affected) {
    live.hint(before ? 'update' : 'create', 'allow_list', id, []);
    heldPolls.wake(id);
  }
}

async function store(tx: Queries, entry: Entry): Promise<void> {
  const row = { ...entry, children: json(entry.children) };
  await tx
    .insertInto('allow_entries')
    .values(row)
    .onConflict((conflict) => conflict.columns(['organization_id', 'id']).doUpdateSet(row))
    .execute();
}

/** A batch at a time. If it is cut short, saving the entry again closes the rest. */
export async function closeCovered(
  services: Services,
  listScope: AllowListScope,
  entry: Entry,
  previewed?: string[],
): Promise<string[]> {
  const transact: Transact = (work) => services.database.scoped(listScope.withCustomers, work);
  const [rule, now] = [toRule(entry), services.now()];
  const note = entry.hidden ? undefined : `Allowed: ${entry.reason ?? entry.name}`;
  const closed: string[] = [];
  for (const queue of queuesOf(listScope, entry)) {
    for await (const covered of groupsCovered(transact, queue, rule, now, previewed)) {
      const counts = new Map(covered.map(({ id, count }) => [id, count]));
      const { entity_ids } = await transact(async (tx) => {
        const open = (await lockGroups(tx, queue, [...counts.keys()])).filter(
          (group) => !group.dismissed,
        );
        // A finding that the rule does not allow may have come in before the lock was ours.
        const grown = open.filter(({ id, count }) => count !== counts.get(id));
        const { refused } = await matchFindings((work) => work(tx), queue, rule, now, grown);
        const groups = open.filter(({ id }) => !refused.has(id));
        return closeGroups(services, tx, queue, groups, 'allowed', { verdict: 'benign', note });
      });
      closed.push(...entity_ids);
    }
  }
  return closed;
}

export async function saveEntry(
  services: Services,
  listScope: AllowListScope,
  request: Request,
): Promise<SavedAllowance> {
  const { entry, saved } = await changeList(services, listScope, async (tx) => {
    const now = services.now();
    const { before, entry, isTwin } = await draftOf(tx, listScope, request, now);
    if (before) {
      const { organization_id: organizationId, id, name } = before;
      await requireUnchanged(
        tx,
        { organizationId, id, name, revision: revisionOf(before) },
        request.revision,
      );
    }
    // Saving would either allow nothing or drop the expiry, and nobody asked for either.
    if (isTwin && entry.expires_at && entry.expires_at <= now)
      throw badField(
        'expires_at',
        `The entry "${entry.name}" has these conditions, and has expired. Give it a new last day, or change it in the allow-list`,
      );
    // A hash that the entry has already leaves it as it is.
    if (entry !== before) {
      await store(tx, entry);
      await announce(services, tx, listScope, before, entry);
    }
    return { entry, saved: await readEntry(tx, listScope, entry.id, now) };
  });
  return {
    ...saved,
    closed_alerts: await closeCovered(services, listScope, entry, request.closes),
  };
}

/** Takes the id of an entry, or of one of its children. */
export function removeEntry(
  services: Services,
  listScope: AllowListScope,
  id: string,
): Promise<void> {
  return changeList(services, listScope, async (tx) => {
    const before = await findEntry(tx, listScope, id);
    const rest =
      before.id === id
        ? undefined
        : { ...before, children: before.children.filter((child) => child.entity_id !== id) };
    if (rest) await store(tx, rest);
    else await tx.deleteFrom('allow_entries').where('id', '=', id).execute();
    await announce(services, tx, listScope, before, rest);
  });
}
