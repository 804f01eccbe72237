/** Putting a task off. A client's own users and its provider's staff neither see nor undo each other's. */
import { SNOOZE_LIMITS } from '@redoubt/shared-contracts/limits';
import type { Snooze, snoozeBody } from '@redoubt/shared-contracts/overview';
import type { z } from 'zod';
import { audit } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Transact } from '../../core/database/short-transactions';
import type { Row } from '../../core/database/tables';
import { badField, conflict } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { after, DAY, storableTime } from '../../core/time';
import { offeredVersion } from '../../fleet/agent-queries/version';
import {
  isProviderOrPlatformStaff,
  type OrganizationAccess,
} from '../../identity/access/organization-access';
import type { Scope } from '../../identity/access/scope';
import { organizationIn, type Survey, type Task } from './task';
import { findTasks } from './tasks';

export type SnoozeRow = Row<'task_snoozes'>;

export async function snoozesOf(
  tx: Queries,
  survey: Survey,
  access: OrganizationAccess,
): Promise<SnoozeRow[]> {
  const rows = await tx
    .selectFrom('task_snoozes')
    .selectAll()
    .where(among('organization_id', survey.ids))
    .where('until', '>', survey.now)
    .execute();
  return rows.filter(
    ({ organization_id, by_provider }) =>
      by_provider === isProviderOrPlatformStaff(access, organizationIn(survey, organization_id)),
  );
}

function present({ until, note, by_name }: Pick<SnoozeRow, 'until' | 'note' | 'by_name'>): Snooze {
  return { until: until.toISOString(), note, by: by_name };
}

/** Gives a task's snooze, unless the task has grown since: putting off one dark host must not hide the next. */
export function snoozeFinder(rows: SnoozeRow[]): (task: Task) => Snooze | null {
  const byTask = new Map(rows.map((row) => [`${row.organization_id} ${row.key}`, row]));
  return ({ organization_id, key, subjects }) => {
    const row = byTask.get(`${organization_id} ${key}`);
    if (!row) return null;
    const known = new Set(row.subjects);
    return subjects.every((subject) => known.has(subject)) ? present(row) : null;
  };
}

export async function snoozeTask(
  { config, database, live, now }: Services,
  { actor, organization }: Scope,
  access: OrganizationAccess,
  { key, note, ...body }: z.output<typeof snoozeBody>,
): Promise<Snooze> {
  const [organization_id, at, until] = [organization.entity_id, now(), storableTime(body.until)];
  if (until <= at) throw badField('until', 'Choose a time that is still to come');
  if (until > after(at, SNOOZE_LIMITS.days * DAY))
    throw badField('until', `It can be put off for ${SNOOZE_LIMITS.days} days at most`);

  const ids = [organization_id];
  const survey: Survey = {
    organizations: new Map([[organization_id, organization]]),
    ids,
    detailedIds: ids,
    variant: 'ransomware',
    now: at,
  };
  const transact: Transact = (work) => database.scoped(ids, work);
  const { tasks } = await findTasks(transact, survey, offeredVersion(config));
  const task = tasks.find((each) => each.key === key);
  if (!task) throw conflict('task_gone', 'This is no longer on the list of what to do.');

  return transact(async (tx) => {
    const by_provider = isProviderOrPlatformStaff(access, organization);
    const columns = { until, note, by_name: actor.name, subjects: task.subjects };
    await tx
      .insertInto('task_snoozes')
      .values({ organization_id, by_provider, key, ...columns })
      .onConflict((clash) =>
        clash.columns(['organization_id', 'by_provider', 'key']).doUpdateSet(columns),
      )
      .execute();
    // Without the note, since the client's own admins read this trail.
    await audit(tx, organization_id, {
      action: 'task.snoozed',
      actor,
      at,
      after: { task: task.title, until },
    });
    live.hint('update', 'organization', organization_id, [organization_id]);
    return present(columns);
  });
}

/** Doing it twice is no fault. */
export function endSnooze(
  { database, live, now }: Services,
  { actor, organization }: Scope,
  access: OrganizationAccess,
  key: string,
): Promise<void> {
  const organization_id = organization.entity_id;
  const by_provider = isProviderOrPlatformStaff(access, organization);
  return database.scoped([organization_id], async (tx) => {
    const ended = await tx
      .deleteFrom('task_snoozes')
      .where((eb) => eb.and({ organization_id, by_provider, key }))
      .returning('until')
      .executeTakeFirst();
    if (!ended) return;
    await audit(tx, organization_id, {
      action: 'task.unsnoozed',
      actor,
      at: now(),
      before: { task: key, until: ended.until },
    });
    live.hint('update', 'organization', organization_id, [organization_id]);
  });
}
