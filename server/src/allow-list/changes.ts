import type {
  AllowedProcess,
  AllowPreview,
  SavedAllowance,
} from '@redoubt/shared-contracts/allow-list';

import { readGroups, type Queue } from '../alerts/queue';
import { closeGroups, lockGroups } from '../alerts/triage';
import { auditAll, type AuditEntry } from '../audit/audit';
import { requireUnchanged } from '../audit/edit-conflict';
import type { Queries } from '../database/database';
import { json } from '../database/text';
import { badField, notFound } from '../http/refusal';
import { revise } from '../policies/revision';
import type { Services } from '../services';
import { breadthWarnings } from './breadth';
import { countOutdatedAgents, truePositiveWarning } from './cautions';
import { groupsCovered, namesOfHashes, namesOfParent, queuesFor } from './covered';
import { draftOf, findEntry, type Request } from './draft';
import type { Keeper } from './keeper';
import { fetchEntries } from './list';
import { revisionOf, toRule, type Entry } from './rules';

const PREVIEW_ROWS = 200;

function organizationsOf(keeper: Keeper, entry: Entry): string[] {
  return entry.all_customers ? keeper.inReach : keeper.organizationIds;
}

function queuesOf(keeper: Keeper, entry: Entry): Queue[] {
  return queuesFor({ ...keeper, organizationIds: organizationsOf(keeper, entry) }, toRule(entry));
}

async function readEntry(
  tx: Queries,
  keeper: Keeper,
  id: string,
  now: Date,
): Promise<AllowedProcess> {
  const [entry] = await fetchEntries(
    tx,
    tx.selectFrom('allow_entries').where('id', '=', id),
    keeper,
    now,
  );
  if (!entry) throw notFound('The allow-list entry');
  return entry;
}

export function previewEntry(
  { database, now }: Services,
  keeper: Keeper,
  request: Request,
): Promise<AllowPreview> {
  return database.scoped(keeper.withCustomers, async (tx) => {
    const { entry, isTwin } = await draftOf(tx, keeper, request, now());
    const preview: Pick<AllowPreview, 'entity_ids' | 'alerts'> = { entity_ids: [], alerts: [] };
    const [rule, queues] = [toRule(entry), queuesOf(keeper, entry)];
    for (const queue of queues) {
      const ids = await groupsCovered(tx, queue, rule, now());
      preview.entity_ids = preview.entity_ids.concat(ids);
      preview.alerts.push(
        ...(await readGroups(tx, queue, ids.slice(0, PREVIEW_ROWS - preview.alerts.length))),
      );
    }
    const broad = breadthWarnings(entry, {
      program: [entry.name, ...(await namesOfHashes(tx, rule.hashes))],
      parent: await namesOfParent(tx, entry.parent_sha256),
    });
    const true_positive_warning = await truePositiveWarning(tx, queues, rule, now());
    return {
      ...preview,
      warnings: true_positive_warning ? [true_positive_warning, ...broad] : broad,
      true_positive_warning,
      outdated_agents: await countOutdatedAgents(tx, organizationsOf(keeper, entry), rule),
      existing: isTwin ? await readEntry(tx, keeper, entry.id, now()) : null,
    };
  });
}

/** Changes to one list take turns. A lock on the entry would not cover a new one. */
function changeList<Result>(
  { database }: Services,
  keeper: Keeper,
  work: (tx: Queries) => Promise<Result>,
): Promise<Result> {
  return database.scoped(keeper.withCustomers, async (tx) => {
    await revise(tx, keeper.organization.entity_id);
    return work(tx);
  });
}

/** Every organization that the entry covers or covered hears of it. A client is not told what a hidden one says. */
async function announce(
  { live, heldPolls, now }: Services,
  tx: Queries,
  keeper: Keeper,
  before?: Entry,
  after?: Entry,
): Promise<void> {
  const { actor, organization } = keeper;
  const versions = [before, after];
  const affected = versions.some((entry) => entry?.all_customers)
    ? keeper.withCustomers
    : keeper.organizationIds;
  const entries = affected.map((organizationId) => {
    const isOwn = organizationId === organization.entity_id;
    const [was, is] = versions.map((entry) => (isOwn || entry?.all_customers ? entry : undefined));
    const isSecret =
      (was?.hidden || is?.hidden) && !(isOwn && organization.organization_type !== 'client');
    const change: Omit<AuditEntry, 'actor' | 'at'> = isSecret
      ? { action: 'allow_list.hidden_entry_changed' }
      : {
          action: `allow_list.${was && is ? 'changed' : was ? 'removed' : 'added'}`,
          before: was,
          after: is,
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

async function closeCovered(
  services: Services,
  tx: Queries,
  keeper: Keeper,
  entry: Entry,
  previewed?: string[],
): Promise<string[]> {
  const [rule, now] = [toRule(entry), services.now()];
  const note = entry.hidden ? undefined : `Allowed: ${entry.reason ?? entry.name}`;
  const closed: string[][] = [];
  for (const queue of queuesOf(keeper, entry)) {
    const candidates = await groupsCovered(tx, queue, rule, now, previewed);
    const locked = await lockGroups(tx, queue, candidates);
    // A finding that the rule does not allow may have come in before the lock was ours.
    const still = new Set(await groupsCovered(tx, queue, rule, now, candidates));
    const groups = locked.filter(({ id }) => still.has(id));
    closed.push(
      (await closeGroups(services, tx, queue, groups, 'allowed', { verdict: 'benign', note }))
        .entity_ids,
    );
  }
  return closed.flat();
}

export function saveEntry(
  services: Services,
  keeper: Keeper,
  request: Request,
): Promise<SavedAllowance> {
  return changeList(services, keeper, async (tx) => {
    const now = services.now();
    const { before, entry, isTwin } = await draftOf(tx, keeper, request, now);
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
    await store(tx, entry);
    await announce(services, tx, keeper, before, entry);
    const closed_alerts = await closeCovered(services, tx, keeper, entry, request.closes);
    return { ...(await readEntry(tx, keeper, entry.id, now)), closed_alerts };
  });
}

/** Takes the id of an entry, or of one of its children. */
export function removeEntry(services: Services, keeper: Keeper, id: string): Promise<void> {
  return changeList(services, keeper, async (tx) => {
    const before = await findEntry(tx, keeper, id);
    const rest =
      before.id === id
        ? undefined
        : { ...before, children: before.children.filter((child) => child.entity_id !== id) };
    if (rest) await store(tx, rest);
    else await tx.deleteFrom('allow_entries').where('id', '=', id).execute();
    await announce(services, tx, keeper, before, rest);
  });
}
