import type { Updateable } from 'kysely';
import type { Row, Tables } from '../database/tables';
import { cut } from '../database/text';
import { MOST_ATTEMPTS, type TenantRow } from '../jobs/jobs';
import { brandOfMail } from '../mail/brand';
import { transmit } from '../mail/delivery';
import { slackContext } from '../organizations/details';
import { ForbiddenAddress, guardedFetch } from '../outbound/guarded-fetch';
import type { Services } from '../services';
import { reasonOf } from '../startup-error';
import { sealedFor, type Channel } from './channels';
import { slackPost, webhookPost, type Post } from './formats';
import { messageOf, type Message } from './message';

type Delivery = Row<'deliveries'> & { organization_name: string };
type Target = Channel & Pick<Row<'organizations'>, 'slack_hook_sealed'>;

/** Trying again cannot help. */
class Undeliverable extends Error {}

async function byMail(
  services: Services,
  channel: Channel,
  message: Message,
): Promise<string | null> {
  const brand = await brandOfMail(services, '', channel.organization_id);
  const refused = await transmit(services, brand, channel.addresses, message).catch(
    (error: Error & { responseCode?: number }) => {
      throw (error.responseCode ?? 0) >= 500 ? new Undeliverable(reasonOf(error)) : error;
    },
  );
  if (!services.config.mail.smtpUrl)
    return 'No mail server is configured, so it was written to the outbox folder.';
  return refused.length ? `The mail server refused ${refused.join(', ')}.` : null;
}

async function byPost({ config }: Services, url: string, post: Post): Promise<null> {
  const { ok, status } = await guardedFetch(config, url, { method: 'POST', ...post });
  if (ok) return null;
  const cause = `${new URL(url).host} answered HTTP ${status}`;
  throw status >= 500 || status === 408 || status === 429
    ? new Error(cause)
    : new Undeliverable(cause);
}

/** Resolves to a remark for the log, if there is one. */
function attempt(
  services: Services,
  delivery: Delivery,
  channel: Target | undefined,
): Promise<string | null> {
  if (!channel) throw new Undeliverable('The channel has been removed');
  const {
    config: { publicUrl },
    vault,
    now,
  } = services;
  const { id, news, due_at } = delivery;
  const customer = { entity_id: delivery.organization_id, name: delivery.organization_name };
  const message = messageOf(news, publicUrl, customer);
  if (channel.kind === 'mail') return byMail(services, channel, message);

  const { url_sealed, slack_hook_sealed, secret_sealed } = channel;
  const url = url_sealed
    ? vault.open(url_sealed, sealedFor(channel))
    : slack_hook_sealed && vault.open(slack_hook_sealed, slackContext(channel.organization_id));
  if (!url) throw new Undeliverable('The organization no longer has a Slack hook');
  const post = secret_sealed
    ? webhookPost(
        { id, at: due_at, news, message, customer, publicUrl },
        vault.open(secret_sealed, sealedFor(channel)),
        now(),
      )
    : slackPost(message);
  return byPost(services, url, post);
}

/** One attempt, with its outcome written to the log. It throws if another is due. */
export async function sendDelivery(
  services: Services,
  { organizationId, id }: TenantRow,
  mostAttempts = MOST_ATTEMPTS,
): Promise<void> {
  const { database, live, now } = services;
  const delivery = await database.scoped([organizationId], (tx) =>
    tx
      .selectFrom('deliveries')
      .innerJoin('organizations', 'organizations.id', 'organization_id')
      .selectAll('deliveries')
      .select('name as organization_name')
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

  const attempts = delivery.attempts + 1;
  async function record(outcome: Updateable<Tables['deliveries']>): Promise<void> {
    await database.scoped([organizationId], (tx) =>
      tx
        .updateTable('deliveries')
        .set({ ...outcome, attempts })
        .where((eb) => eb.and({ organization_id: organizationId, id }))
        .execute(),
    );
  }
  try {
    await record({
      status: 'sent',
      detail: await attempt(services, delivery, channel),
      sent_at: now(),
    });
  } catch (error) {
    const isFinal =
      error instanceof Undeliverable ||
      error instanceof ForbiddenAddress ||
      attempts >= mostAttempts;
    await record({ status: isFinal ? 'failed' : 'retrying', detail: cut(reasonOf(error), 500) });
    if (!isFinal) throw error;
  } finally {
    live.hint('update', 'notification', delivery.owner_id, []);
  }
}
