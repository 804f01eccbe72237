import { randomUUID } from 'node:crypto';
import type { ChannelBody, NotificationChannel } from '@redoubt/shared-contracts/notifications';
import { sql, type SelectQueryBuilder } from 'kysely';
import { audit } from '../../core/audit/audit';
import { contentRevision, requireUnchanged } from '../../core/audit/edit-conflict';
import { asOwner, type Queries } from '../../core/database/database';
import { totalOf } from '../../core/database/queries';
import type { Row, Tables } from '../../core/database/tables';
import { json } from '../../core/database/text';
import { badField, conflict, notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { lockAdminRights } from '../../identity/access/admin-rights-lock';
import { lockOrganization } from '../../identity/access/organization-lock';
import type { Scope } from '../../identity/access/scope';
import { recordDestinations } from '../../tenancy/footprint/authors';
import { requireRemovable, requireUsable } from './channel-checks';
import { sealSecrets, secretsOf } from './channel-secrets';
import { newWebhookSecret } from './formats/webhook';
import { recheckFollowers } from './incidents/followers';

export type Channel = Row<'notification_channels'>;

export const MAX_CHANNELS = 20;
const LABELS = {
  mail: 'Mail',
  slack: 'Slack',
  webhook: 'Webhook',
  pagerduty: 'PagerDuty',
  teams: 'Teams',
};

function channelsOf(
  tx: Queries,
  organizationId: string,
): SelectQueryBuilder<Tables, 'notification_channels', object> {
  return tx.selectFrom('notification_channels').where('organization_id', '=', organizationId);
}

function readChannels(tx: Queries, { organization }: Scope): Promise<Channel[]> {
  return channelsOf(tx, organization.entity_id)
    .selectAll()
    .orderBy('created_at')
    .orderBy('id')
    .execute();
}

/** Locked until the transaction ends. */
export async function findChannel(
  tx: Queries,
  { organization }: Scope,
  id: string,
): Promise<Channel> {
  const channel = await channelsOf(tx, organization.entity_id)
    .selectAll()
    .where('id', '=', id)
    .forNoKeyUpdate()
    .executeTakeFirst();
  if (!channel) throw notFound('The notification channel');
  return channel;
}

/** It holds no secret, so it also serves the audit trail. */
function describe({ vault }: Services, channel: Channel): Omit<NotificationChannel, 'revision'> {
  const { id, url_sealed, secret_sealed, headers_sealed, created_at, ...rest } = channel;
  const { url, headers } = secretsOf(vault, channel);
  return {
    ...rest,
    entity_id: id,
    url_host: url ? new URL(url).host : null,
    header_names: Object.keys(headers),
  };
}

/** Pausing is no edit, and so never conflicts with one. */
function revisionOf(channel: Channel): number {
  const { label, addresses, url_sealed, secret_sealed, min_severity, variants } = channel;
  const { silent_agents, silent_sources, all_customers, digest_minutes } = channel;
  const { headers_sealed, template, follows, incident_events, escalation } = channel;
  return contentRevision(
    [label, addresses, url_sealed, secret_sealed],
    [min_severity, variants, silent_agents, silent_sources, all_customers, digest_minutes],
    [headers_sealed, template, follows, incident_events, escalation],
  );
}

function present(services: Services, channel: Channel): NotificationChannel {
  return { ...describe(services, channel), revision: revisionOf(channel) };
}

export async function listChannels(
  services: Services,
  scope: Scope,
): Promise<NotificationChannel[]> {
  const channels = await services.database.scoped(scope.organizationIds, (tx) =>
    readChannels(tx, scope),
  );
  return channels.map((channel) => present(services, channel));
}

/** `givenSecret` is a webhook's signing secret, in place of a random one. */
export function saveChannel(
  services: Services,
  scope: Scope,
  body: ChannelBody,
  givenSecret?: string,
): Promise<NotificationChannel> {
  const { database, vault, live, now } = services;
  const { entity_id, url, renew_secret, routing_key, headers, revision, ...given } = body;
  const { addresses, escalation, ...choices } = given;
  const organization_id = scope.organization.entity_id;
  return database.scoped(scope.organizationIds, async (tx) => {
    await lockAdminRights(tx, scope);
    // Escalations name other channels, so an organization's are changed one at a time.
    await lockOrganization(tx, organization_id);
    const before = entity_id ? await findChannel(tx, scope, entity_id) : undefined;
    if (before) {
      const subject = { organizationId: organization_id, id: before.id, name: before.label };
      await requireUnchanged(tx, { ...subject, revision: revisionOf(before) }, revision);
    }
    const kind = before?.kind ?? body.kind;
    if (!kind) throw badField('kind', 'Choose mail, slack, teams, pagerduty or webhook');
    if (body.kind && body.kind !== kind)
      throw badField('kind', 'It cannot change. Add another channel.');

    const id = before?.id ?? randomUUID();
    const needsSecret = kind === 'webhook' && (!before || renew_secret);
    const secret = givenSecret ?? (needsSecret ? newWebhookSecret() : undefined);
    const columns = {
      ...choices,
      kind,
      label: (body.label ?? before?.label) || LABELS[kind],
      addresses: addresses && [...new Set(addresses)],
      follows: body.follows ?? (kind === 'pagerduty' && !before ? 'incidents' : undefined),
      escalation: escalation && json(escalation),
      ...sealSecrets(vault, { id, kind, before }, body, secret),
    };
    const channel = await tx
      .insertInto('notification_channels')
      .values({ ...columns, organization_id, id, created_at: now() })
      .onConflict((clash) => clash.columns(['organization_id', 'id']).doUpdateSet(columns))
      .returningAll()
      .executeTakeFirstOrThrow();
    const all = await readChannels(tx, scope);
    await requireUsable(services, tx, scope, channel, all);
    if (all.length > MAX_CHANNELS)
      throw conflict(
        'too_many',
        `An organization can have ${MAX_CHANNELS} channels. Remove one first.`,
      );
    // A provider's channel follows incidents that are outside this scope.
    if (before) await asOwner(tx, () => recheckFollowers(tx, sql`channel_id = ${id}`, now()));
    await recordDestinations(tx, scope.actor, before, channel);

    await audit(tx, organization_id, {
      action: 'notification_channel.saved',
      actor: scope.actor,
      at: now(),
      targetId: id,
      before: before && describe(services, before),
      after: {
        ...describe(services, channel),
        new_url: !!url,
        new_secret: !!(secret ?? routing_key ?? headers?.some(({ value }) => value)),
      },
    });
    live.hint('update', 'notification', organization_id, []);
    return { ...present(services, channel), secret };
  });
}

export function removeChannel(services: Services, scope: Scope, id: string): Promise<void> {
  const { database, live, now } = services;
  return database.scoped(scope.organizationIds, async (tx) => {
    await lockOrganization(tx, scope.organization.entity_id);
    const channel = await findChannel(tx, scope, id);
    requireRemovable(channel, await readChannels(tx, scope));
    await tx.deleteFrom('notification_channels').where('id', '=', id).execute();
    await audit(tx, channel.organization_id, {
      action: 'notification_channel.removed',
      actor: scope.actor,
      at: now(),
      targetId: id,
      before: describe(services, channel),
    });
    live.hint('update', 'notification', channel.organization_id, []);
  });
}

/** Whoever gives an organization a Slack hook expects its alerts there, with no second step. */
export async function offerSlackChannel(
  { now }: Services,
  tx: Queries,
  organization: Pick<Row<'organizations'>, 'id' | 'organization_type'>,
): Promise<void> {
  const { total } = await totalOf(channelsOf(tx, organization.id).where('kind', '=', 'slack'));
  if (total) return;
  await tx
    .insertInto('notification_channels')
    .values({
      organization_id: organization.id,
      id: randomUUID(),
      kind: 'slack',
      label: LABELS.slack,
      all_customers: organization.organization_type === 'mssp',
      created_at: now(),
    })
    .execute();
}
