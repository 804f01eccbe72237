import { randomUUID } from 'node:crypto';
import type { SavedView, savedViewBody } from '@redoubt/shared-contracts/saved-views';
import { sql, type SelectQueryBuilder } from 'kysely';
import type { z } from 'zod';
import { audit } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { totalOf } from '../../core/database/queries';
import type { Row, Tables } from '../../core/database/tables';
import { conflict, forbidden, notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { withinLimit, type Scope } from '../../identity/access/scope';

const MAX_VIEWS = 100;
const ENTITY_IDS = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

export type Viewer = Scope & { userId: string };

function visible(
  tx: Queries,
  { organization, userId }: Viewer,
): SelectQueryBuilder<Tables, 'saved_views', object> {
  return tx
    .selectFrom('saved_views')
    .where('organization_id', '=', organization.entity_id)
    .where((eb) => eb('user_id', '=', userId).or('shared', '=', true));
}

/** A view that names a customer, a host or an alert may be about a customer beyond the viewer's limit. */
function isWithinLimit(row: Row<'saved_views'>, viewer: Viewer): boolean {
  if (!viewer.customers || row.user_id === viewer.userId) return true;
  const named = row.query.toLowerCase().match(ENTITY_IDS) ?? [];
  return withinLimit(viewer, named).length === named.length;
}

function present(row: Row<'saved_views'>, { organization, userId }: Viewer): SavedView {
  return {
    ...row,
    entity_id: row.id,
    can_delete: row.user_id === userId || organization.role === 'admin',
  };
}

/** The trail is read by others, so it does not say what a personal view holds. */
function forAudit({ screen, name, shared }: Row<'saved_views'>): object {
  return shared ? { screen, name, shared } : { screen, shared };
}

export async function listViews(
  { database }: Services,
  viewer: Viewer,
  screen: string,
): Promise<SavedView[]> {
  const rows = await database.scoped(viewer.organizationIds, (tx) =>
    visible(tx, viewer).selectAll().where('screen', '=', screen).execute(),
  );
  return rows
    .filter((row) => isWithinLimit(row, viewer))
    .map((row) => present(row, viewer))
    .sort((one, other) => one.name.localeCompare(other.name, 'en'));
}

export function saveView(
  { database, live, now }: Services,
  viewer: Viewer,
  { replace = true, ...body }: z.output<typeof savedViewBody>,
): Promise<SavedView> {
  const { actor, organization, userId } = viewer;
  if (body.shared && organization.role === 'viewer')
    throw forbidden('role_required', 'Sharing a view needs the analyst role');
  const owner = { organization_id: organization.entity_id, user_id: userId };
  return database.scoped(viewer.organizationIds, async (tx) => {
    const row = await tx
      .insertInto('saved_views')
      .values({ ...body, ...owner, id: randomUUID() })
      .onConflict((clash) =>
        clash
          .columns(['organization_id', 'user_id', 'screen', 'name'])
          .doUpdateSet(body)
          .where(sql.lit(replace)),
      )
      .returningAll()
      .executeTakeFirst();
    if (!row) throw conflict('name_taken', `You have a view named "${body.name}" already`);
    const { total } = await totalOf(tx.selectFrom('saved_views').where((eb) => eb.and(owner)));
    if (total > MAX_VIEWS)
      throw conflict('too_many', `You can save ${MAX_VIEWS} views. Delete one first.`);
    await audit(tx, row.organization_id, {
      action: 'view.saved',
      actor,
      at: now(),
      targetId: row.id,
      after: forAudit(row),
    });
    live.hint('update', 'saved_view', row.organization_id, []);
    return present(row, viewer);
  });
}

export function deleteView(
  { database, live, now }: Services,
  viewer: Viewer,
  id: string,
): Promise<void> {
  return database.scoped(viewer.organizationIds, async (tx) => {
    const row = await visible(tx, viewer).selectAll().where('id', '=', id).executeTakeFirst();
    if (!row) throw notFound('The view');
    if (!present(row, viewer).can_delete)
      throw forbidden('role_required', "Only an admin can delete another user's view");
    await tx.deleteFrom('saved_views').where('id', '=', id).execute();
    await audit(tx, row.organization_id, {
      action: 'view.deleted',
      actor: viewer.actor,
      at: now(),
      targetId: id,
      before: forAudit(row),
    });
    live.hint('update', 'saved_view', row.organization_id, []);
  });
}
