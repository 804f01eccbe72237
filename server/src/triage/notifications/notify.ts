/** Decides what each channel is sent, and when. Pauses are per customer, so one's outbreak delays no other's alert. */
import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among, ownOrInherited } from '../../core/database/queries';
import type { NotificationItem } from '../../core/database/tables/notifications';
import { json } from '../../core/database/text';
import type { Services } from '../../core/services';
import { after, MINUTE } from '../../core/time';
import type { Channel } from './channels';
import { addToBatch, EMPTY_BATCH, rank, weightOf } from './items';
import { release } from './queue';

/** Enough of an endpoint's text for a message. */
const MAX_TEXT_LENGTH = 300;

/** An alert is sent once: when it first reaches the channel's severity. */
function wants(
  { follows, min_severity, variants, silent_agents, silent_sources }: Channel,
  news: NotificationItem,
): boolean {
  if (news.kind === 'silent_agent') return silent_agents;
  if (news.kind === 'silent_source') return silent_sources;
  if (follows === 'escalations') return false;
  if (news.kind === 'failed_drill') return variants.includes(news.variant);
  if (follows === 'incidents') return false;
  const { variant, severity, previous_severity } = news;
  const wasTold = !!previous_severity && rank(previous_severity) >= rank(min_severity);
  return variants.includes(variant) && rank(severity) >= rank(min_severity) && !wasTold;
}

async function queueItems(
  services: Services,
  tx: Queries,
  channel: Channel,
  organization_id: string,
  news: NotificationItem[],
): Promise<void> {
  const key = { organization_id, channel_id: channel.id };
  await sql`select pg_advisory_xact_lock(hashtext(${organization_id}), hashtext(${channel.id}))`.execute(
    tx,
  );
  const latest = await tx
    .selectFrom('deliveries')
    .selectAll()
    .where((eb) => eb.and(key))
    .where('weight', 'is not', null)
    .where('incident_id', 'is', null)
    .orderBy('serial', 'desc')
    .limit(2)
    .forUpdate()
    .execute();
  const waiting = latest.find(({ status }) => status === 'waiting');
  const last = latest.find(({ status }) => status !== 'waiting');

  const now = services.now();
  const weight = Math.max(...news.map(weightOf));
  const due_at = last ? after(last.due_at, channel.digest_minutes * MINUTE) : now;
  const content = {
    news: json(addToBatch(waiting?.news ?? EMPTY_BATCH, news), MAX_TEXT_LENGTH),
    weight: Math.max(weight, waiting?.weight ?? 0),
    due_at,
  };
  const place = { organization_id, id: waiting?.id ?? randomUUID() };
  await tx
    .insertInto('deliveries')
    .values({
      ...key,
      ...place,
      ...content,
      owner_id: channel.organization_id,
      channel_label: channel.label,
      status: 'waiting',
    })
    .onConflict((conflict) => conflict.columns(['organization_id', 'id']).doUpdateSet(content))
    .execute();

  // What is more severe than the last message does not wait for the digest.
  if (due_at <= now || weight > (last?.weight ?? 0)) await release(services, tx, place);
  else services.live.hint('update', 'notification', channel.organization_id, []);
}

async function withGivenNames(
  tx: Queries,
  organizationId: string,
  news: NotificationItem[],
): Promise<NotificationItem[]> {
  const groups = await tx
    .selectFrom('alert_groups')
    .select(['id', 'agent_name'])
    .where('organization_id', '=', organizationId)
    .where(
      among(
        'id',
        news.flatMap((item) => (item.kind === 'alert' ? item.entity_id : [])),
      ),
    )
    .execute();
  const names = new Map(groups.map(({ id, agent_name }) => [id, agent_name ?? undefined]));
  return news.map((item) =>
    item.kind === 'alert' ? { ...item, agent_name: names.get(item.entity_id) } : item,
  );
}

/** The organization's own, and those of its provider that cover it. None is paused. */
export function channelsInUse(tx: Queries, organizationId: string): Promise<Channel[]> {
  return tx
    .selectFrom('notification_channels')
    .selectAll()
    .where(ownOrInherited(organizationId))
    .where('enabled', '=', true)
    .orderBy('id')
    .execute();
}

/** Takes the transaction that stores what happened, so that neither is there without the other. */
export async function notify(
  services: Services,
  tx: Queries,
  organizationId: string,
  news: NotificationItem[],
): Promise<void> {
  if (!news.length) return;
  const channels = await channelsInUse(tx, organizationId);
  if (!channels.length) return;
  const named = await withGivenNames(tx, organizationId, news);
  for (const channel of channels) {
    const wanted = named.filter((item) => wants(channel, item));
    if (wanted.length) await queueItems(services, tx, channel, organizationId, wanted);
  }
}
