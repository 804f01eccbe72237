import { sql } from 'kysely';
import type { Row } from '../../../core/database/tables';
import type { MailThread } from '../../../core/mail/delivery';
import type { Services } from '../../../core/services';

/** Beside the first. A mailbox that missed that one still knows one of these. */
const RECENT_MAILS = 10;

/** All mail about an incident has one subject, and refers to what its organization's channels were sent before. */
export async function mailThreadOf(
  { database }: Services,
  { follows }: Row<'notification_channels'>,
  { organization_id, id, incident_id, channel_id, owner_id, serial }: Row<'deliveries'>,
): Promise<MailThread | undefined> {
  // A test must meet the same filters as an incident's mail will.
  if (!incident_id) return follows === 'alerts' ? undefined : { id, earlier: [] };
  return database.scoped([organization_id], async (tx) => {
    const follower = await tx
      .selectFrom('incident_followers')
      .select(['subject', 'first_delivery_id'])
      .where((eb) => eb.and({ organization_id, incident_id, channel_id }))
      .executeTakeFirst();
    const recent = await tx
      .selectFrom('deliveries')
      .select('id')
      .where((eb) => eb.and({ organization_id, incident_id, owner_id }))
      .where('serial', '<', serial)
      .where(sql<boolean>`cardinality(sent_to) > 0`)
      .orderBy('serial', 'desc')
      .limit(RECENT_MAILS)
      .execute();
    const all = [follower?.first_delivery_id ?? id, ...recent.reverse().map((each) => each.id)];
    return {
      id,
      subject: follower?.subject,
      earlier: [...new Set(all)].filter((each) => each !== id),
    };
  });
}
