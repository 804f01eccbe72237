import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type {
  createOrganizationBody,
  Organization,
  updateOrganizationBody,
} from '@redoubt/shared-contracts/organizations';
import type { z } from 'zod';
import { audit, type Actor } from '../../core/audit/audit';
import { requireUnchanged } from '../../core/audit/edit-conflict';
import type { Row } from '../../core/database/tables';
import { badField, forbidden } from '../../core/http/api-error';
import { slackContext } from '../../core/secrets/contexts';
import type { Services } from '../../core/services';
import { lockAdminRights } from '../../identity/access/admin-rights-lock';
import type { OrganizationAccess } from '../../identity/access/organization-access';
import { lockOrganization } from '../../identity/access/organization-lock';
import { withManaged, type Scope } from '../../identity/access/scope';
import { dropFormerProvider } from '../footprint/of-provider';
import { dropFromLimits } from './customer-limit';
import { detailsOf, revisionOf } from './details';
import { administers, authorityOf, hierarchyAfterUpdate, requireProvider } from './hierarchy';

type Creation = z.output<typeof createOrganizationBody>;
type Changes = z.output<typeof updateOrganizationBody>;
type OrganizationRow = Row<'organizations'>;
type ChangedColumns = Partial<Omit<OrganizationRow, 'built_in_settings'>>;

interface Creator {
  actor: Actor;
  access: OrganizationAccess;
  /** The organization that the creator is working in. */
  currentId?: string;
}

/** A hook that is only sent back as it was read stays that of whoever set it. */
function slackColumns(
  { vault }: Services,
  actor: Actor,
  { id, slack_hook_sealed: stored }: Pick<OrganizationRow, 'id' | 'slack_hook_sealed'>,
  hook: string | undefined,
): ChangedColumns {
  if (hook === undefined || hook === (stored ? vault.open(stored, slackContext(id)) : ''))
    return {};
  return hook
    ? { slack_hook_sealed: vault.seal(hook, slackContext(id)), slack_hook_set_by_id: actor.id }
    : { slack_hook_sealed: null, slack_hook_set_by_id: null };
}

function columnsFor(body: Changes): ChangedColumns {
  return {
    name: body.organization_name,
    first_name: body.first_name,
    last_name: body.last_name,
    contact_email: body.email,
    contact_phone: body.contact_phone,
    variants: body.variants,
  };
}

function forAudit(row: OrganizationRow): object {
  const { name, organization_type, managed_by, first_name, last_name } = row;
  const { contact_email, contact_phone, variants } = row;
  const contact = { first_name, last_name, contact_email, contact_phone };
  return {
    name,
    organization_type,
    managed_by,
    variants,
    ...contact,
    has_slack_hook: !!row.slack_hook_sealed,
  };
}

/** Who will manage the new organization. Throws unless the creator may make it. */
function providerFor(
  { access, currentId }: Creator,
  { organization_type, managed_by }: Creation,
): string | null {
  const { overAll, providers } = authorityOf(access);
  if (overAll) return managed_by ?? null;
  if (!providers.length) {
    throw forbidden(
      'role_required',
      'Only an admin of a provider or of the platform can create an organization',
    );
  }
  if (organization_type !== 'client') {
    throw forbidden('role_required', "A provider's admin can create clients only");
  }
  const wanted = managed_by ?? (providers.length === 1 ? providers[0] : currentId);
  const provider = providers.find((id) => id === wanted?.toLowerCase());
  if (provider) return provider;
  if (!managed_by) throw badField('managed_by', 'Choose one of your providers');
  throw forbidden('organization_forbidden', 'You are not an admin of that provider');
}

export async function createOrganization(
  services: Services,
  creator: Creator,
  body: Creation,
): Promise<Organization> {
  const { database, hooks, live, now } = services;
  const managed_by = providerFor(creator, body);
  const id = randomUUID();
  await database.scoped([id, managed_by ?? id], async (tx) => {
    await requireProvider(tx, { organization_type: body.organization_type, managed_by });
    const row = await tx
      .insertInto('organizations')
      .values({
        ...columnsFor(body),
        ...slackColumns(
          services,
          creator.actor,
          { id, slack_hook_sealed: null },
          body.slack_hook_url,
        ),
        id,
        name: body.organization_name,
        organization_type: body.organization_type,
        managed_by,
        created_at: now(),
      })
      .returningAll()
      .executeTakeFirstOrThrow();
    await hooks.organizationCreated(tx, id);
    const { actor } = creator;
    await audit(tx, id, {
      action: 'organization.created',
      actor,
      at: now(),
      targetId: id,
      after: forAudit(row),
    });
    if (row.slack_hook_sealed) await hooks.slackHookAdded(tx, row);
    live.hint('create', 'organization', id, [id]);
  });
  return detailsOf(services, creator.access, id);
}

export async function updateOrganization(
  services: Services,
  access: OrganizationAccess,
  scope: Scope,
  body: Changes,
): Promise<Organization> {
  const { database, hooks, live, now } = services;
  const id = scope.organization.entity_id;
  const [current] = await hooks.withAlertOnlyModes(database.unscoped, [scope.organization]);
  const modes = { before: current!.global_agent_settings, wanted: body.global_agent_settings };
  // Without a scope, because a move concerns the providers on both sides.
  await database.transaction(async (tx) => {
    const mayMove = body.managed_by !== undefined && authorityOf(access).overAll;
    await lockAdminRights(tx, scope, mayMove ? 'revoke' : 'set up');
    const before = await lockOrganization(tx, id);
    const subject = { organizationId: id, id, name: before.name, revision: revisionOf(before) };
    await requireUnchanged(tx, subject, body.revision);
    const changesVariants = body.variants && body.variants.join() !== before.variants.join();
    if (changesVariants && before.managed_by && !administers(access, before)) {
      throw forbidden(
        'role_required',
        `Only an admin of its provider can change what ${before.name} is watched for`,
      );
    }
    const place = await hierarchyAfterUpdate(tx, access, before, body);
    const formerProvider = before.managed_by !== place.managed_by && before.managed_by;
    if (formerProvider)
      await dropFormerProvider(services, tx, scope, formerProvider, body.footprint_choices);
    const changes = {
      ...columnsFor(body),
      ...slackColumns(services, scope.actor, before, body.slack_hook_url),
      ...place,
    };
    const reached = await withManaged(tx, scope.organization);
    const update = tx.updateTable('organizations').set(changes).where('id', '=', id);
    const after = await update.returningAll().executeTakeFirstOrThrow();
    await hooks.organizationUpdated(tx, { actor: scope.actor, before, after, modes });
    if (isDeepStrictEqual(before, after)) return;

    const entry = {
      action: 'organization.updated',
      actor: scope.actor,
      at: now(),
      targetId: id,
    } as const;
    await audit(tx, id, { ...entry, before: forAudit(before), after: forAudit(after) });
    if (after.slack_hook_sealed && !before.slack_hook_sealed) await hooks.slackHookAdded(tx, after);
    if (before.organization_type !== after.organization_type)
      await live.retireChannels(tx, reached);
    if (formerProvider) {
      await audit(tx, formerProvider, {
        ...entry,
        before: { name: before.name, managed: true },
        after: { managed: false },
      });
      await dropFromLimits(services, tx, scope.actor, {
        providerId: formerProvider,
        customerId: id,
      });
      await live.retireChannels(tx, [id, formerProvider]);
    }
    live.hint('update', 'organization', id, [id]);
  });
  return detailsOf(services, access, id);
}
