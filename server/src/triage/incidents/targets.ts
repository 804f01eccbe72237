/** How soon an incident is to be acknowledged and contained. */
import type { Severity } from '@redoubt/shared-contracts/findings';
import {
  responseTargets,
  type ResponseTargets,
  type TargetsInForce,
  type targetsBody,
} from '@redoubt/shared-contracts/incidents';
import { sql } from 'kysely';
import type { z } from 'zod';
import { audit } from '../../core/audit/audit';
import { contentRevision, editedMeanwhile } from '../../core/audit/edit-conflict';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { json } from '../../core/database/text';
import { conflict } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { after, MINUTE } from '../../core/time';
import { lockOrganization } from '../../identity/access/organization-lock';
import { withManaged, type Scope } from '../../identity/access/scope';
import { recheckFollowers } from '../notifications/followers';
import { addIncidentToFeed } from './feed';
import { lockIncidents, type IncidentKey, type IncidentRow } from './store';

const DEFAULTS: ResponseTargets = {
  critical: { acknowledge: 15, contain: 60 },
  high: { acknowledge: 30, contain: 4 * 60 },
  medium: { acknowledge: 4 * 60, contain: 24 * 60 },
  low: { acknowledge: 24 * 60, contain: 72 * 60 },
};

export async function targetsOf(tx: Queries, organizationId: string): Promise<TargetsInForce> {
  const { organization_id, stored } = await tx
    .selectFrom('organizations as o')
    .leftJoin('response_targets as t', (join) =>
      join.on(sql<boolean>`t.organization_id = coalesce(managed_by, o.id)`),
    )
    .select([sql<string>`coalesce(managed_by, o.id)`.as('organization_id'), 'targets as stored'])
    .where('o.id', '=', organizationId)
    .executeTakeFirstOrThrow();
  // Parsing puts the fields in one order, whichever the database gave them in.
  const targets = responseTargets.parse(stored ?? DEFAULTS);
  return { organization_id, targets, revision: contentRevision(targets) };
}

export function dueTimes(
  targets: ResponseTargets,
  severity: Severity,
  openedAt: Date,
): Pick<IncidentRow, 'acknowledge_due_at' | 'contain_due_at'> {
  const { acknowledge, contain } = targets[severity];
  return {
    acknowledge_due_at: after(openedAt, acknowledge * MINUTE),
    contain_due_at: after(openedAt, contain * MINUTE),
  };
}

/** A step that has been taken keeps the target that it had then. */
async function applyToOpenIncidents(
  { database, live, now }: Services,
  organizationIds: string[],
): Promise<void> {
  const open = sql<boolean>`state not in ('closed', 'merged')`;
  const affected = await database.scoped(organizationIds, (tx) =>
    tx
      .selectFrom('incidents')
      .distinct()
      .select('organization_id')
      .where(among('organization_id', organizationIds))
      .where(open)
      .execute(),
  );
  for (const { organization_id: id } of affected) {
    await database.scoped([id], async (tx) => {
      await lockIncidents(tx, id);
      const targets = json((await targetsOf(tx, id)).targets);
      const due = (step: string): unknown =>
        sql`opened_at + (${targets}::jsonb -> severity::text ->> ${step}::text)::int * interval '1 minute'`;
      const { rows } = await sql<IncidentKey & { has_moved: boolean }>`update incidents set
        acknowledge_due_at = case when acknowledged_at is null then ${due('acknowledge')} else acknowledge_due_at end,
        contain_due_at = case when contained_at is null then ${due('contain')} else contain_due_at end
        where organization_id = ${id} and ${open}
        returning organization_id, id, (acknowledge_due_at, contain_due_at) <> (
          select acknowledge_due_at, contain_due_at from incidents was
          where (was.organization_id, was.id) = (incidents.organization_id, incidents.id)) as has_moved`.execute(
        tx,
      );
      for (const row of rows.filter(({ has_moved }) => has_moved))
        addIncidentToFeed(tx, row, { type: 'incident.updated', at: now() });
      await recheckFollowers(tx, sql`organization_id = ${id}`, now());
      live.hint('update', 'incident', id, []);
    });
  }
}

export async function saveTargets(
  services: Services,
  { actor, organization }: Scope,
  { targets, revision }: z.output<typeof targetsBody>,
): Promise<TargetsInForce> {
  const { database, live, now } = services;
  const { entity_id: id, name, managed_by_name } = organization;
  if (organization.managed_by)
    throw conflict('set_by_provider', `${managed_by_name} sets the targets for ${name}`);
  const saved = await database.scoped([id], async (tx) => {
    await lockOrganization(tx, id);
    const before = await targetsOf(tx, id);
    if (revision !== undefined && revision !== before.revision)
      throw editedMeanwhile('Someone', 'the response targets');
    await tx
      .insertInto('response_targets')
      .values({ organization_id: id, targets: json(targets) })
      .onConflict((known) =>
        known.column('organization_id').doUpdateSet({ targets: json(targets) }),
      )
      .execute();
    await audit(tx, id, {
      action: 'organization.response_targets_changed',
      actor,
      at: now(),
      targetId: id,
      before: before.targets,
      after: targets,
    });
    live.hint('update', 'incident', id, []);
    return targetsOf(tx, id);
  });
  const isProvider = organization.organization_type === 'mssp';
  await applyToOpenIncidents(
    services,
    isProvider ? await withManaged(database.unscoped, organization) : [id],
  );
  return saved;
}
