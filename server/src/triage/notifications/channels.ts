import { randomUUID } from 'node:crypto';
import type { ChannelBody, NotificationChannel } from '@redoubt/shared-contracts/notifications';
import type { SelectQueryBuilder } from 'kysely';
import { audit } from '../../core/audit/audit';
import { contentRevision, requireUnchanged } from '../../core/audit/edit-conflict';
import type { Queries } from '../../core/database/database';
import { totalOf } from '../../core/database/queries';
import type { Row, Tables } from '../../core/database/tables';
import { badField, conflict, notFound } from '../../core/http/api-error';
import { channelContext } from '../../core/secrets/contexts';
import type { Services } from '../../core/services';
import { lockAdminRights } from '../../identity/access/admin-rights-lock';
import type { Scope } from '../../identity/access/scope';
import { recordDestinations } from '../../tenancy/footprint/authors';
import { newWebhookSecret } from './formats';

export type Channel = Row<'notification_channels'>;

export const MAX_CHANNELS = 20;
const LABELS = { mail: 'Mail', slack: 'Slack', webhook: 'Webhook' };

function channelsOf(
  tx: Queries,
  organizationId: string,
): SelectQueryBuilder<Tables, 'notification_channels', object> {
  return tx.selectFrom('notification_channels').where('organization_id', '=', organizationId);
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
  const { id, url_sealed, secret_sealed, created_at, ...rest } = channel;
  return {
    ...rest,
    entity_id: id,
    url_host: url_sealed && new URL(vault.open(url_sealed, channelContext(channel.id))).host,
  };
}

/** Pausing is no edit, and so never conflicts with one. */
function revisionOf(channel: Channel): number {
  const { label, addresses, url_sealed, secret_sealed, min_severity, variants } = channel;
  const { silent_agents, silent_sources, all_customers, digest_minutes } = channel;
  return contentRevision(
    [label, addresses, url_sealed, secret_sealed],
    [min_severity, variants, silent_agents, silent_sources, all_customers, digest_minutes],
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
    channelsOf(tx, scope.organization.entity_id)
      .selectAll()
      .orderBy('created_at')
      .orderBy('id')
      .execute(),
  );
  return channels.map((channel) => present(services, channel));
}

function checkUrl(url: string): string {
  const parsed = URL.canParse(url) && new URL(url);
  if (parsed && /^https?:$/.test(parsed.protocol) && !parsed.username && !parsed.password)
    return url;
  throw badField('url', 'Enter an address that starts with https://, and holds no password');
}

async function requireUsable(
  tx: Queries,
  { organization }: Scope,
  channel: Channel,
): Promise<void> {
  const { kind, url_sealed } = channel;
  if (channel.all_customers && organization.organization_type !== 'mssp')
    throw badField('all_customers', `${organization.name} is not a provider`);
  if (!channel.variants.length && !channel.silent_agents && !channel.silent_sources)
    throw badField('variants', 'Choose something to be told of');
  if (kind === 'mail' && !channel.addresses.length)
    throw badField('addresses', 'Enter at least one address');
  if (kind === 'webhook' && !url_sealed) throw badField('url', "Enter the webhook's address");
  if (kind === 'slack' && !url_sealed) {
    const own = await tx
      .selectFrom('organizations')
      .select('slack_hook_sealed')
      .where('id', '=', organization.entity_id)
      .executeTakeFirst();
    if (!own?.slack_hook_sealed)
      throw badField(
        'url',
        `Enter an address, since ${organization.name} has no Slack hook of its own`,
      );
  }
  const { total } = await totalOf(channelsOf(tx, organization.entity_id));
  if (total > MAX_CHANNELS)
    throw conflict(
      'too_many',
      `An organization can have ${MAX_CHANNELS} channels. Remove one first.`,
    );
}

/** `givenSecret` is a webhook's signing secret, in place of a random one. */
export function saveChannel(
  services: Services,
  scope: Scope,
  body: ChannelBody,
  givenSecret?: string,
): Promise<NotificationChannel> {
  const { database, vault, live, now } = services;
  const { entity_id, url, renew_secret, addresses, revision, ...choices } = body;
  const organization_id = scope.organization.entity_id;
  return database.scoped(scope.organizationIds, async (tx) => {
    await lockAdminRights(tx, scope);
    const before = entity_id ? await findChannel(tx, scope, entity_id) : undefined;
    if (before) {
      const subject = { organizationId: organization_id, id: before.id, name: before.label };
      await requireUnchanged(tx, { ...subject, revision: revisionOf(before) }, revision);
    }
    const kind = before?.kind ?? body.kind;
    if (!kind) throw badField('kind', 'Choose mail, slack or webhook');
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
      url_sealed: url === '' ? null : url && vault.seal(checkUrl(url), channelContext(id)),
      secret_sealed: secret && vault.seal(secret, channelContext(id)),
    };
    const channel = await tx
      .insertInto('notification_channels')
      .values({ ...columns, organization_id, id, created_at: now() })
      .onConflict((clash) => clash.columns(['organization_id', 'id']).doUpdateSet(columns))
      .returningAll()
      .executeTakeFirstOrThrow();
    await requireUsable(tx, scope, channel);
    await recordDestinations(tx, scope.actor, before, channel);

    await audit(tx, organization_id, {
      action: 'notification_channel.saved',
      actor: scope.actor,
      at: now(),
      targetId: id,
      before: before && describe(services, before),
      after: { ...describe(services, channel), new_url: !!url, new_secret: !!secret },
    });
    live.hint('update', 'notification', organization_id, []);
    return { ...present(services, channel), secret };
  });
}

export function removeChannel(services: Services, scope: Scope, id: string): Promise<void> {
  const { database, live, now } = services;
  return database.scoped(scope.organizationIds, async (tx) => {
    const channel = await findChannel(tx, scope, id);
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
