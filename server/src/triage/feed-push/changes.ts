import { randomUUID, X509Certificate } from 'node:crypto';
import type {
  FeedDestination,
  FeedDestinationBody,
  FeedDestinationTest,
} from '@redoubt/shared-contracts/feed-destinations';
import { FEED_LIMITS } from '@redoubt/shared-contracts/limits';
import { audit, type AuditEntry } from '../../core/audit/audit';
import { requireUnchanged } from '../../core/audit/edit-conflict';
import type { Queries } from '../../core/database/database';
import { totalOf } from '../../core/database/queries';
import { badField, conflict, notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { lockAdminRights } from '../../identity/access/admin-rights-lock';
import { lockOrganization } from '../../identity/access/organization-lock';
import type { Scope } from '../../identity/access/scope';
import { numberEvents, readHead } from '../feed/numbering';
import { present } from './list';
import { notice } from './ocsf';
import type { Destination } from './receiver';
import { explainFailure, sendTo } from './send';
import { connectionFrom, KIND_LABELS } from './settings';

/** Locked until the transaction ends. */
async function findDestination(
  tx: Queries,
  { organization }: Scope,
  id: string,
): Promise<Destination> {
  const destination = await tx
    .selectFrom('feed_destinations')
    .selectAll()
    .where((eb) => eb.and({ organization_id: organization.entity_id, id }))
    .forNoKeyUpdate()
    .executeTakeFirst();
  if (!destination) throw notFound('The destination');
  return destination;
}

function forAudit(destination: Destination): object {
  const { kind, label, enabled, address, all_customers, index } = destination;
  const [ca_certificate, client_certificate] = [
    destination.ca_certificate,
    destination.client_certificate,
  ].map((pem) => pem && new X509Certificate(pem).fingerprint256);
  return {
    kind,
    label,
    enabled,
    address,
    all_customers,
    index,
    ca_certificate,
    client_certificate,
  };
}

async function record(
  { live, now }: Services,
  tx: Queries,
  { actor }: Scope,
  { organization_id, id }: Destination,
  entry: Pick<AuditEntry, 'action' | 'before' | 'after'>,
): Promise<void> {
  await audit(tx, organization_id, { ...entry, actor, at: now(), targetId: id });
  live.hint('update', 'notification', organization_id, []);
}

async function requireRoom(tx: Queries, organizationId: string): Promise<void> {
  await lockOrganization(tx, organizationId);
  const { total } = await totalOf(
    tx.selectFrom('feed_destinations').where('organization_id', '=', organizationId),
  );
  if (total < FEED_LIMITS.destinations) return;
  throw conflict(
    'too_many',
    `An organization can have ${FEED_LIMITS.destinations} destinations. Remove one first.`,
  );
}

/** Pausing is no edit, and so never conflicts with one. */
function isEdit({ entity_id, revision, enabled, ...rest }: FeedDestinationBody): boolean {
  return Object.keys(rest).length > 0;
}

function checkedKind(
  { organization }: Scope,
  body: FeedDestinationBody,
  was: Destination | undefined,
): Destination['kind'] {
  const kind = was?.kind ?? body.kind;
  if (!kind) throw badField('kind', 'Choose splunk_hec or syslog_tls');
  if (body.kind && body.kind !== kind)
    throw badField('kind', 'It cannot change. Add another destination.');
  if (was && body.from_start) throw badField('from_start', 'This is only for a new destination');
  if (body.all_customers && organization.organization_type !== 'mssp')
    throw badField('all_customers', `${organization.name} is not a provider`);
  return kind;
}

async function startingPosition(
  services: Services,
  { entity_id, from_start }: FeedDestinationBody,
): Promise<number> {
  if (entity_id || from_start) return 0;
  await numberEvents(services);
  return readHead(services.database.unscoped);
}

export async function saveDestination(
  services: Services,
  scope: Scope,
  body: FeedDestinationBody,
): Promise<FeedDestination> {
  const { database, vault, now } = services;
  const organization_id = scope.organization.entity_id;
  const position = await startingPosition(services, body);
  const saved = await database.scoped(scope.organizationIds, async (tx) => {
    await lockAdminRights(tx, scope);
    const was = body.entity_id ? await findDestination(tx, scope, body.entity_id) : undefined;
    if (was)
      await requireUnchanged(
        tx,
        { ...was, organizationId: organization_id, name: was.label },
        body.revision,
      );
    else await requireRoom(tx, organization_id);

    const [id, kind] = [was?.id ?? randomUUID(), checkedKind(scope, body, was)];
    const connection = connectionFrom(vault, { id, kind }, body, was);
    const columns = {
      ...connection,
      label: (body.label ?? was?.label) || KIND_LABELS[kind],
      enabled: body.enabled ?? was?.enabled ?? true,
      all_customers: body.all_customers ?? was?.all_customers ?? false,
      set_by_id: (connection.address === was?.address && was.set_by_id) || scope.actor.id,
      revision: (was?.revision ?? 0) + Number(isEdit(body)),
      // What was wrong may be mended now, so the wait for the next attempt ends.
      due_at: was?.lease_id ? was.due_at : now(),
      failures: 0,
    };
    const is = await tx
      .insertInto('feed_destinations')
      .values({ ...columns, organization_id, id, kind, position, created_at: now() })
      .onConflict((known) => known.columns(['organization_id', 'id']).doUpdateSet(columns))
      .returningAll()
      .executeTakeFirstOrThrow();
    await record(services, tx, scope, is, {
      action: 'feed_destination.saved',
      before: was && forAudit(was),
      after: { ...forAudit(is), new_secret: !!(body.token || body.client_key) },
    });
    return is;
  });
  return present(services, scope, saved);
}

export function removeDestination(services: Services, scope: Scope, id: string): Promise<void> {
  return services.database.scoped(scope.organizationIds, async (tx) => {
    const was = await findDestination(tx, scope, id);
    await tx.deleteFrom('feed_destinations').where('id', '=', id).execute();
    await record(services, tx, scope, was, {
      action: 'feed_destination.removed',
      before: forAudit(was),
    });
  });
}

/** Also of one that is paused. The test event is not in the feed. */
export async function testDestination(
  services: Services,
  scope: Scope,
  id: string,
): Promise<FeedDestinationTest> {
  const { database, now, stopping } = services;
  const destination = await database.scoped(scope.organizationIds, async (tx) => {
    const found = await findDestination(tx, scope, id);
    await record(services, tx, scope, found, {
      action: 'feed_destination.tested',
      after: forAudit(found),
    });
    return found;
  });
  const { organization_id, label } = destination;
  const heading = { id: randomUUID(), type: 'feed.test', organization_id, at: now() };
  const [detail = null] = await sendTo(services, destination, stopping, (source) => [
    [notice(heading, `A test of the destination "${label}"`, source)],
  ]).catch((error: unknown) => [explainFailure(services, error)]);
  return { delivered: !detail, detail };
}
