import type {
  OrganizationOverview,
  overviewQuery,
  OverviewTask,
} from '@redoubt/shared-contracts/overview';
import type { z } from 'zod';
import type { Transact } from '../../core/database/short-transactions';
import type { Services } from '../../core/services';
import { offeredVersion } from '../../fleet/agent-queries/version';
import {
  accessibleOrganizations,
  type OrganizationAccess,
} from '../../identity/access/organization-access';
import { catchUp } from '../../triage/incidents/joining/worker';
import type { HostCounts } from './hosts';
import { recentAlerts } from './recent-alerts';
import { snoozeFinder, snoozesOf, type SnoozeRow } from './snoozes';
import { variantOf, type Survey, type Task } from './task';
import { findTasks } from './tasks';

/** By organization. */
function ranked(tasks: Task[], snoozes: SnoozeRow[]): Map<string, OverviewTask[]> {
  const snoozeOf = snoozeFinder(snoozes);
  const ordered = tasks
    .map((task) => ({ task, snooze: snoozeOf(task) }))
    .sort((one, other) => Number(!!one.snooze) - Number(!!other.snooze));

  const byOrganization = new Map<string, OverviewTask[]>();
  for (const [index, { task, snooze }] of ordered.entries()) {
    const { organization_id, key, kind, title, reason, cure, severity = null } = task;
    const own = byOrganization.get(organization_id) ?? [];
    own.push({ key, kind, rank: index + 1, title, reason, severity, cure, snooze });
    byOrganization.set(organization_id, own);
  }
  return byOrganization;
}

/** A row for each organization that the caller may enter, by name. */
export async function readOverview(
  services: Services,
  access: OrganizationAccess,
  { variant, time_zone }: z.output<typeof overviewQuery>,
): Promise<OrganizationOverview[]> {
  const { config, database, now } = services;
  const open = (await accessibleOrganizations(database.unscoped, access)).filter(
    ({ blocked_by }) => !blocked_by,
  );
  const ids = open.map(({ entity_id }) => entity_id);
  await catchUp(services, ids);

  const organizations = new Map(open.map((organization) => [organization.entity_id, organization]));
  const survey: Survey = { organizations, ids, detailedIds: [], variant, now: now() };
  const transact: Transact = (work) => database.scoped(ids, work);
  const snoozes = await transact((tx) => snoozesOf(tx, survey, access));
  const detailedIds = [...new Set(snoozes.map((row) => row.organization_id))];
  const [{ counts, tasks: found }, alerts] = await Promise.all([
    findTasks(transact, { ...survey, detailedIds }, offeredVersion(config)),
    transact((tx) => recentAlerts(tx, survey, time_zone)),
  ]);
  const tasks = ranked(found, snoozes);

  return open.map((organization) => {
    const { entity_id: id, name } = organization;
    return {
      organization_id: id,
      organization_name: name,
      variant: variantOf(organization, variant),
      hosts: (counts.get(id) as HostCounts).hosts,
      alerts: alerts.get(id) as OrganizationOverview['alerts'],
      tasks: tasks.get(id) ?? [],
    };
  });
}
