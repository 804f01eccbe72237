import type { Row } from '../../core/database/tables';
import { cut } from '../../core/database/text';
import { MAX_ATTEMPTS, type TenantRow } from '../../core/jobs/jobs';
import { ForbiddenAddress } from '../../core/outbound/guard';
import type { Services } from '../../core/services';
import { reasonOf } from '../../core/startup-error';
import { addressesLimitedToOthers } from '../../identity/access/limited-staff';
import { sendByMail } from './by-mail';
import { sendByPost, type Target } from './by-post';
import type { Channel } from './channels';
import { TemplateError } from './formats/template';
import { mailThreadOf } from './mail-thread';
import { messageOf, type Message } from './message';
import { failed, WITHHELD, type Outcome } from './outcome';
import { releaseNext } from './queue';

type Delivery = Row<'deliveries'> & { organization_name: string } & Pick<
    Row<'organizations'>,
    'managed_by' | 'deleted_at'
  >;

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
  const addresses = channel.addresses.filter((address) => !leftOut.includes(address));
  const note = `Not sent to ${leftOut.join(', ')}: limited to other customers.`;
  if (leftOut.length && !addresses.length) return failed(note);
  const thread = await mailThreadOf(services, channel, delivery);
  const outcome = await sendByMail(services, { ...channel, addresses }, delivery, message, thread);
  if (!leftOut.length) return outcome;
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
  const { publicUrl } = services.config;
  const { id, news, due_at: at, weight } = delivery;
  const customer = { entity_id: delivery.organization_id, name: delivery.organization_name };
  const message = messageOf(news, publicUrl, customer);
  if (channel.kind === 'mail') return mailWithinLimits(services, channel, delivery, message);
  const notification = { id, at, news, message, customer, publicUrl };
  return sendByPost(services, channel, notification, weight === null);
}

function outcomeOfError(error: unknown): Outcome {
  const detail = cut(reasonOf(error), 500);
  if (error instanceof TemplateError) return failed(`The template failed. ${detail}`);
  return { status: error instanceof ForbiddenAddress ? 'failed' : 'retrying', detail };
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

  const outcome = await attempt(services, delivery, channel).catch(outcomeOfError);
  const attempts = delivery.attempts + 1;
  const status =
    outcome.status === 'retrying' && attempts >= mostAttempts ? 'failed' : outcome.status;
  await database.scoped([organizationId], async (tx) => {
    await tx
      .updateTable('deliveries')
      .set({ ...outcome, status, attempts, sent_at: status === 'sent' ? now() : null })
      .where((eb) => eb.and({ organization_id: organizationId, id }))
      .execute();
    if (delivery.incident_id) await releaseNext(services, tx, delivery);
  });
  live.hint('update', 'notification', delivery.owner_id, []);
  if (status === 'retrying') throw new Error(outcome.detail ?? undefined);
}
