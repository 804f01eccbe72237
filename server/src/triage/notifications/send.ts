import type { Row } from '../../core/database/tables';
import { cut } from '../../core/database/text';
import { MAX_ATTEMPTS, type TenantRow } from '../../core/jobs/jobs';
import { ForbiddenAddress, guardedFetch } from '../../core/outbound/guarded-fetch';
import { channelContext, slackContext } from '../../core/secrets/contexts';
import type { Services } from '../../core/services';
import { reasonOf } from '../../core/startup-error';
import { addressesLimitedToOthers } from '../../identity/access/limited-staff';
import { sendByMail } from './by-mail';
import type { Channel } from './channels';
import { slackPost, webhookPost, type Post } from './formats';
import { messageOf, type Message } from './message';
import { WITHHELD, type Outcome } from './outcome';

type Delivery = Row<'deliveries'> & { organization_name: string } & Pick<
    Row<'organizations'>,
    'managed_by' | 'deleted_at'
  >;
type Target = Channel & Pick<Row<'organizations'>, 'slack_hook_sealed'>;

const failed = (detail: string): Outcome => ({ status: 'failed', detail });

async function byPost({ config }: Services, url: string, post: Post): Promise<Outcome> {
  const { ok, status } = await guardedFetch(config, url, { method: 'POST', ...post });
  if (ok) return { status: 'sent', detail: null };
  const mayPass = status >= 500 || status === 408 || status === 429;
  return {
    status: mayPass ? 'retrying' : 'failed',
    detail: `${new URL(url).host} answered HTTP ${status}`,
  };
}

/** Asked before each attempt, since a digest or a retry goes out long after it was queued. */
function reasonToWithhold(delivery: Delivery, channel: Channel): string | undefined {
  const isTest = delivery.weight === null;
  if (!channel.enabled && !isTest) return WITHHELD.paused;
  if (delivery.deleted_at) return WITHHELD.deleted;
  const isCovered =
    channel.organization_id === delivery.organization_id ||
    (channel.all_customers && channel.organization_id === delivery.managed_by);
  return isCovered ? undefined : WITHHELD.uncovered;
}

/** A provider's member who is limited to other customers is left out, whichever channel lists them. */
async function mailWithinLimits(
  services: Services,
  channel: Channel,
  delivery: Delivery,
  message: Message,
): Promise<Outcome> {
  const db = services.database.unscoped;
  const leftOut = await addressesLimitedToOthers(db, delivery.organization_id, channel.addresses);
  if (!leftOut.length) return sendByMail(services, channel, delivery, message);
  const note = `Not sent to ${leftOut.join(', ')}: limited to other customers.`;
  const addresses = channel.addresses.filter((address) => !leftOut.includes(address));
  if (!addresses.length) return failed(note);
  const outcome = await sendByMail(services, { ...channel, addresses }, delivery, message);
  return { ...outcome, detail: outcome.detail ? `${outcome.detail} ${note}` : note };
}

async function attempt(
  services: Services,
  delivery: Delivery,
  channel: Target | undefined,
): Promise<Outcome> {
  if (!channel) return failed('The channel has been removed');
  const reason = reasonToWithhold(delivery, channel);
  if (reason) return failed(reason);
  const {
    config: { publicUrl },
    vault,
    now,
  } = services;
  const { id, news, due_at } = delivery;
  const customer = { entity_id: delivery.organization_id, name: delivery.organization_name };
  const message = messageOf(news, publicUrl, customer);
  if (channel.kind === 'mail') return mailWithinLimits(services, channel, delivery, message);

  const { url_sealed, slack_hook_sealed, secret_sealed } = channel;
  if (channel.kind === 'webhook' && !url_sealed) return failed('The channel has no address');
  const url = url_sealed
    ? vault.open(url_sealed, channelContext(channel.id))
    : slack_hook_sealed && vault.open(slack_hook_sealed, slackContext(channel.organization_id));
  if (!url) return failed('The organization no longer has a Slack hook');
  const post = secret_sealed
    ? webhookPost(
        { id, at: due_at, news, message, customer, publicUrl },
        vault.open(secret_sealed, channelContext(channel.id)),
        now(),
      )
    : slackPost(message);
  return byPost(services, url, post);
}

/** One attempt, with its outcome written to the log. It throws if a retry is due. */
export async function sendDelivery(
  services: Services,
  { organizationId, id }: TenantRow,
  mostAttempts = MAX_ATTEMPTS,
): Promise<void> {
  const { database, live, now } = services;
  const delivery = await database.scoped([organizationId], (tx) =>
    tx
      .selectFrom('deliveries')
      .innerJoin('organizations', 'organizations.id', 'organization_id')
      .selectAll('deliveries')
      .select(['name as organization_name', 'managed_by', 'deleted_at'])
      .where((eb) => eb.and({ organization_id: organizationId, 'deliveries.id': id }))
      .where('status', 'in', ['queued', 'retrying'])
      .executeTakeFirst(),
  );
  if (!delivery) return;
  const channel = await database.scoped([delivery.owner_id], (tx) =>
    tx
      .selectFrom('notification_channels as channel')
      .innerJoin('organizations', 'organizations.id', 'organization_id')
      .selectAll('channel')
      .select('slack_hook_sealed')
      .where('channel.id', '=', delivery.channel_id)
      .executeTakeFirst(),
  );

  const outcome = await attempt(services, delivery, channel).catch((error: unknown): Outcome => ({
    status: error instanceof ForbiddenAddress ? 'failed' : 'retrying',
    detail: cut(reasonOf(error), 500),
  }));
  const attempts = delivery.attempts + 1;
  const status =
    outcome.status === 'retrying' && attempts >= mostAttempts ? 'failed' : outcome.status;
  await database.scoped([organizationId], (tx) =>
    tx
      .updateTable('deliveries')
      .set({ ...outcome, status, attempts, sent_at: status === 'sent' ? now() : null })
      .where((eb) => eb.and({ organization_id: organizationId, id }))
      .execute(),
  );
  live.hint('update', 'notification', delivery.owner_id, []);
  if (status === 'retrying') throw new Error(outcome.detail ?? undefined);
}
