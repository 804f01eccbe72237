import { randomUUID } from 'node:crypto';
import type {
  createOrganizationBody,
  Organization,
  OrganizationSummary,
  updateOrganizationBody,
} from '@redoubt/shared-contracts/organizations';
import type { z } from 'zod';
import { organizationsInReach, type Reach } from '../access/reach';
import type { Scope } from '../access/scope';
import { audit, type Actor } from '../audit/audit';
import type { Row } from '../database/tables';
import { badField, forbidden, notFound } from '../http/refusal';
import type { Services } from '../services';
import { slackContext, withDetails } from './details';

type Creation = z.output<typeof createOrganizationBody>;
type Changes = z.output<typeof updateOrganizationBody>;
type OrganizationRow = Row<'organizations'>;

interface Creator {
  actor: Actor;
  reach: Reach;
  /** The organization that the creator is working in. */
  currentId?: string;
}

function columnsFor({ vault }: Services, id: string, body: Changes): Partial<OrganizationRow> {
  const hook = body.slack_hook_url;
  return {
    name: body.organization_name,
    first_name: body.first_name,
    last_name: body.last_name,
    contact_email: body.email,
    contact_phone: body.contact_phone,
    slack_hook_sealed: hook === '' ? null : hook && vault.seal(hook, slackContext(id)),
  };
}

function forAudit(row: OrganizationRow): object {
  const { name, organization_type, managed_by, first_name, last_name } = row;
  const { contact_email, contact_phone } = row;
  const contact = { first_name, last_name, contact_email, contact_phone };
  return {
    name,
    organization_type,
    managed_by,
    ...contact,
    has_slack_hook: !!row.slack_hook_sealed,
  };
}

async function one(services: Services, summaries: OrganizationSummary[]): Promise<Organization> {
  const [organization] = await withDetails(services, summaries);
  if (!organization) throw notFound('The organization');
  return organization;
}

/** Who will manage the new organization. Throws unless the creator may make it. */
async function providerFor(
  { database }: Services,
  { reach, currentId }: Creator,
  { organization_type, managed_by }: Creation,
): Promise<string | null> {
  const adminOf = reach.grants.filter((grant) => grant.role === 'admin');

  if (adminOf.some((grant) => grant.organization_type === 'superadmin')) {
    if (!managed_by) return null;
    if (organization_type !== 'client')
      throw badField('managed_by', 'Only a client can have a provider');
    const [provider] = await organizationsInReach(database.unscoped, reach, [managed_by]);
    if (provider?.organization_type !== 'mssp') throw badField('managed_by', 'Choose a provider');
    return provider.entity_id;
  }

  const providers = adminOf
    .filter((grant) => grant.organization_type === 'mssp')
    .map((grant) => grant.organization_id);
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
  const { database, live, now } = services;
  const managed_by = await providerFor(services, creator, body);
  const id = randomUUID();
  await database.scoped([id], async (tx) => {
    const row = await tx
      .insertInto('organizations')
      .values({
        ...columnsFor(services, id, body),
        id,
        name: body.organization_name,
        organization_type: body.organization_type,
        managed_by,
        created_at: now(),
      })
      .returningAll()
      .executeTakeFirstOrThrow();
    const { actor } = creator;
    await audit(tx, id, {
      action: 'organization.created',
      actor,
      at: now(),
      targetId: id,
      after: forAudit(row),
    });
    live.hint('create', 'organization', id, [id]);
  });
  return one(services, await organizationsInReach(database.unscoped, creator.reach, [id]));
}

export async function updateOrganization(
  services: Services,
  { actor, organization }: Scope,
  body: Changes,
): Promise<Organization> {
  const { database, live, now } = services;
  const id = organization.entity_id;
  const changes = columnsFor(services, id, body);
  if (Object.values(changes).every((value) => value === undefined))
    return one(services, [organization]);

  await database.scoped([id], async (tx) => {
    const current = tx.selectFrom('organizations').selectAll().where('id', '=', id);
    const before = await current.forNoKeyUpdate().executeTakeFirstOrThrow();
    const update = tx.updateTable('organizations').set(changes).where('id', '=', id);
    const after = await update.returningAll().executeTakeFirstOrThrow();
    await audit(tx, id, {
      action: 'organization.updated',
      actor,
      at: now(),
      targetId: id,
      before: forAudit(before),
      after: forAudit(after),
    });
    live.hint('update', 'organization', id, [id]);
  });
  return one(services, [organization]);
}
