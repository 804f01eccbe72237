/** Records who gave a notification channel each of its destinations. */
import type { Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';

type Channel = Row<'notification_channels'>;

/** Stands for the channel's URL, which is a secret. Any other destination is a mail address. */
export const URL_DESTINATION = 'url';

export async function recordDestinations(
  tx: Queries,
  { id: added_by_id }: Actor,
  before: Channel | undefined,
  { organization_id, id: channel_id, kind, addresses, url_sealed, secret_sealed }: Channel,
): Promise<void> {
  const added = addresses.filter((address) => !before?.addresses.includes(address));
  // At PagerDuty it is the key that says who receives.
  const isNewKey = kind === 'pagerduty' && secret_sealed !== before?.secret_sealed;
  if (isNewKey || (url_sealed && url_sealed !== before?.url_sealed)) added.push(URL_DESTINATION);
  await tx
    .deleteFrom('channel_destinations')
    .where((eb) => eb.and({ organization_id, channel_id }))
    .where('destination', 'not in', [URL_DESTINATION, ...addresses])
    .execute();
  if (!added.length || !added_by_id) return;
  await tx
    .insertInto('channel_destinations')
    .values(added.map((destination) => ({ organization_id, channel_id, destination, added_by_id })))
    .onConflict((conflict) =>
      conflict
        .columns(['organization_id', 'channel_id', 'destination'])
        .doUpdateSet({ added_by_id }),
    )
    .execute();
}
