import { VERDICT_LABELS } from '@redoubt/shared-contracts/alert-labels';
import type {
  AlertEvent,
  Assignee,
  ChangedAlerts,
  Decision,
  DismissMultipleBody,
} from '@redoubt/shared-contracts/alerts';
import { sql, type UpdateObject } from 'kysely';
import { auditAll, type Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { among, chunksOf } from '../../core/database/queries';
import type { Tables } from '../../core/database/tables';
import { notFound } from '../../core/http/api-error';
import { liveKind } from '../../core/live/variants';
import type { Services } from '../../core/services';
import { HARMLESS_VERDICTS } from '../damage/scope';
import { recountDamage } from '../damage/tasks';
import { refuseBeyondLimit } from './assignees';
import { addAlertsToFeed, addSplitToFeed } from './feed';
import { namesForAudit, type GroupRow } from './groups';
import { addIncidentTasks } from './incident-tasks';
import { groupsMatching, type Queue } from './queue';
import { precomputeTallies, splitOffUnseen } from './split';

/** What is done to some groups: their new columns, and the line in their history. */
interface Change {
  columns?: UpdateObject<Tables, 'alert_groups'>;
  event: Pick<AlertEvent, 'kind'> & Partial<Pick<AlertEvent, 'note' | 'verdict' | 'assignee_name'>>;
  /** It changes nothing but the history, or is nobody's decision, and so leaves no entry in the audit trail. */
  unaudited?: boolean;
}

/** The groups as they stand once no report can change them. Hosts are locked in order, against deadlock. */
export async function lockGroups(tx: Queries, queue: Queue, ids: string[]): Promise<GroupRow[]> {
  const groups = groupsMatching(tx, queue).where(among('id', ids));
  await tx
    .selectFrom('agents')
    .select('id')
    .where(among('organization_id', queue.organizationIds))
    .where('id', 'in', groups.select('agent_id'))
    .orderBy('id')
    .forNoKeyUpdate()
    .execute();
  return groups.selectAll().orderBy('serial').execute();
}

async function apply(
  { hooks, live, now }: Services,
  tx: Queries,
  { actor }: Pick<Queue, 'actor'>,
  groups: GroupRow[],
  { columns, event, unaudited }: Change,
): Promise<ChangedAlerts> {
  const at = now();
  const { kind, ...details } = event;
  const notes = event.note ? sql<string>`concat_ws(E'\\n', notes, ${event.note}::text)` : undefined;
  for (const chunk of chunksOf(groups)) {
    if (columns || notes) {
      await tx
        .updateTable('alert_groups')
        .set({ ...columns, notes })
        .where(among('organization_id', [...new Set(chunk.map((group) => group.organization_id))]))
        .where(
          among(
            'id',
            chunk.map((group) => group.id),
          ),
        )
        .execute();
    }
    const events = chunk.map(({ organization_id, id }) => ({
      ...event,
      organization_id,
      group_id: id,
      at,
      actor_name: actor.name,
    }));
    await tx.insertInto('alert_events').values(events).execute();
    await addAlertsToFeed(tx, `alert.${kind}`, chunk, {
      at,
      actor_name: actor.name,
      description: event.verdict
        ? `Gave the verdict "${VERDICT_LABELS[event.verdict]}".`
        : undefined,
      note: event.note,
    });
  }
  if (columns && 'verdict' in columns) {
    const isHarmless = HARMLESS_VERDICTS.includes(event.verdict ?? null);
    const changed = groups.filter((was) => HARMLESS_VERDICTS.includes(was.verdict) !== isHarmless);
    await recountDamage(tx, changed);
    await addIncidentTasks(tx, groups);
    for (const id of new Set(groups.map((group) => group.organization_id)))
      hooks.incidentTasksAdded(id, true);
  }
  await auditAll(
    tx,
    (unaudited ? [] : groups).map((was) => ({
      organizationId: was.organization_id,
      action: `alert.${kind}`,
      actor,
      at,
      targetId: was.id,
      before: { dismissed: was.dismissed, verdict: was.verdict, assignee_name: was.assignee_name },
      after: { ...namesForAudit(was), count: was.count, ...details },
    })),
  );
  for (const { variant, organization_id, id } of groups)
    live.hint('update', liveKind(variant, 'alert'), organization_id, [id]);
  return { entity_ids: groups.map((group) => group.id) };
}

/** All of the groups are changed or, if one is not there, none. */
function withGroups(
  { database }: Services,
  queue: Queue,
  ids: string[],
  work: (tx: Queries, groups: GroupRow[]) => Promise<ChangedAlerts>,
): Promise<ChangedAlerts> {
  return database.scoped(queue.organizationIds, async (tx) => {
    const groups = await lockGroups(tx, queue, ids);
    const missing = new Set(ids).size - groups.length;
    if (missing) throw notFound(ids.length === 1 ? 'The alert' : 'One of the alerts');
    return work(tx, groups);
  });
}

/** For what the server clears away by itself. The groups must be locked, and open. */
export function dismissUnaudited(
  services: Services,
  tx: Queries,
  actor: Actor,
  groups: GroupRow[],
): Promise<ChangedAlerts> {
  return apply(services, tx, { actor }, groups, {
    columns: { dismissed: true, dismissed_at: services.now(), dismissed_by: actor.name },
    event: { kind: 'dismissed' },
    unaudited: true,
  });
}

/** The groups must be locked, and open. */
export function closeGroups(
  services: Services,
  tx: Queries,
  queue: Queue,
  groups: GroupRow[],
  kind: 'dismissed' | 'allowed',
  given: Decision,
): Promise<ChangedAlerts> {
  const decision = { verdict: given.verdict ?? null, note: given.note || null };
  return apply(services, tx, queue, groups, {
    columns: {
      ...decision,
      dismissed: true,
      dismissed_at: services.now(),
      dismissed_by: queue.actor.name,
    },
    event: { kind, ...decision },
  });
}

/**
 * Keeps a decision on groups that were dismissed already. It goes into their history, and a verdict
 * becomes theirs only where they have none. Sending the same decision again adds nothing.
 */
async function keepLateDecision(
  services: Services,
  tx: Queries,
  queue: Queue,
  groups: GroupRow[],
  given: Decision,
): Promise<void> {
  const [verdict, note] = [given.verdict ?? null, given.note || null];
  if (!groups.length || !(verdict || note)) return;
  const repeats = await tx
    .selectFrom('alert_events as event')
    .innerJoin('alert_groups as alert', (join) =>
      join
        .onRef('alert.organization_id', '=', 'event.organization_id')
        .onRef('id', '=', 'group_id'),
    )
    .select('id')
    .where(among('alert.organization_id', queue.organizationIds))
    .where(
      among(
        'id',
        groups.map(({ id }) => id),
      ),
    )
    .whereRef('at', '>=', 'dismissed_at')
    .where('actor_name', '=', queue.actor.name)
    .where('event.verdict', 'is not distinct from', verdict)
    .where('event.note', 'is not distinct from', note)
    .execute();
  const late = groups.filter((group) => !repeats.some(({ id }) => id === group.id));
  const event = { kind: 'noted', verdict, note } as const;
  await apply(
    services,
    tx,
    queue,
    late.filter((group) => !group.verdict),
    {
      columns: { verdict, note: sql`coalesce(note, ${note})` },
      event,
    },
  );
  await apply(
    services,
    tx,
    queue,
    late.filter((group) => group.verdict),
    { event, unaudited: !note },
  );
}

export async function dismissGroups(
  services: Services,
  queue: Queue,
  { entity_ids, seen_counts = {}, ...decision }: DismissMultipleBody,
): Promise<ChangedAlerts> {
  const tallies = await precomputeTallies(services, queue, seen_counts);
  return withGroups(services, queue, entity_ids, async (tx, groups) => {
    await keepLateDecision(
      services,
      tx,
      queue,
      groups.filter(({ dismissed }) => dismissed),
      decision,
    );
    const seen: GroupRow[] = [];
    for (const group of groups.filter(({ dismissed }) => !dismissed)) {
      const count = Math.min(seen_counts[group.id] ?? Infinity, group.count);
      if (count < group.count) {
        const unseenId = await splitOffUnseen(tx, group, count, tallies);
        await addIncidentTasks(tx, [{ ...group, id: unseenId }]);
        await addSplitToFeed(tx, group, unseenId, {
          at: services.now(),
          actor_name: queue.actor.name,
        });
        services.live.hint('create', liveKind(group.variant, 'alert'), group.organization_id, [
          unseenId,
        ]);
      }
      seen.push({ ...group, count });
    }
    return closeGroups(services, tx, queue, seen, 'dismissed', decision);
  });
}

export function reopenGroups(
  services: Services,
  queue: Queue,
  ids: string[],
): Promise<ChangedAlerts> {
  return withGroups(services, queue, ids, (tx, groups) =>
    apply(
      services,
      tx,
      queue,
      groups.filter(({ dismissed }) => dismissed),
      {
        columns: {
          dismissed: false,
          dismissed_at: null,
          dismissed_by: null,
          verdict: null,
          note: null,
        },
        event: { kind: 'reopened' },
      },
    ),
  );
}

export function assignGroups(
  services: Services,
  queue: Queue,
  ids: string[],
  assignee: Assignee | null,
): Promise<ChangedAlerts> {
  const [assignee_id, assignee_name] = [assignee?.entity_id ?? null, assignee?.name ?? null];
  return withGroups(services, queue, ids, async (tx, groups) => {
    const changed = groups.filter((group) => group.assignee_id !== assignee_id);
    const owners = changed.map((group) => group.organization_id);
    if (assignee) await refuseBeyondLimit(tx, queue, assignee, owners);
    return apply(services, tx, queue, changed, {
      columns: { assignee_id, assignee_name },
      event: { kind: 'assigned', assignee_name },
    });
  });
}

export function noteGroups(
  services: Services,
  queue: Queue,
  ids: string[],
  note: string,
): Promise<ChangedAlerts> {
  return withGroups(services, queue, ids, (tx, groups) =>
    apply(services, tx, queue, groups, { event: { kind: 'noted', note } }),
  );
}
