/** Leftovers that receive an organization's alerts. */
import { sql, type RawBuilder, type Updateable } from 'kysely';
import { audit } from '../../core/audit/audit';
import { among } from '../../core/database/queries';
import type { Row, Tables } from '../../core/database/tables';
import { channelContext } from '../../core/secrets/contexts';
import { limitAllows } from '../../identity/access/limited-staff';
import { URL_DESTINATION } from './authors';
import type { Finder, Search } from './leftover';

type Channel = Row<'notification_channels'>;
type Changes = Updateable<Tables['notification_channels']>;

/** The channel stays listed, so that an admin can see what stopped, and give it a new destination. */
async function changeChannel(
  { services, tx, actor }: Search,
  id: string,
  changesTo: (channel: Channel) => Changes,
): Promise<void> {
  const stored = tx.selectFrom('notification_channels').selectAll().where('id', '=', id);
  const before = await stored.forUpdate().executeTakeFirst();
  if (!before) return;
  const update = tx.updateTable('notification_channels').set(changesTo(before));
  const after = await update.where('id', '=', id).returningAll().executeTakeFirstOrThrow();
  const forAudit = ({ label, enabled, addresses, url_sealed }: Channel): object => ({
    label,
    enabled,
    addresses,
    has_url: !!url_sealed,
  });
  await audit(tx, before.organization_id, {
    action: 'notification_channel.saved',
    actor,
    at: services.now(),
    targetId: id,
    before: forAudit(before),
    after: forAudit(after),
  });
  services.live.hint('update', 'notification', before.organization_id, []);
}

/** The address is that of someone who stays, and may see the organization's alerts anyway. */
const hasAccess = ({ userIds }: Search): RawBuilder<boolean> => sql`exists (
  select from users u
    join memberships m on m.user_id = u.id
    join organizations held on held.id = m.organization_id and held.deleted_at is null
  where u.email = address and u.id <> all(${userIds}::uuid[])
    and (held.id in (o.id, o.managed_by) or held.organization_type = 'superadmin')
    and ${limitAllows('m', sql.ref('o.id'))})`;

/** Their own addresses, whoever added them, and outsiders' addresses that they added. */
export const mailRecipients: Finder = async (search) => {
  const { tx, organizationIds, userIds, addresses } = search;
  const { rows } = await sql<Channel & { address: string }>`
    select c.*, address
    from notification_channels c
      join organizations o on o.id = c.organization_id
      cross join unnest(c.addresses) address
      left join channel_destinations d on (d.organization_id, d.channel_id, d.destination)
        = (c.organization_id, c.id, address)
    where ${among('c.organization_id', organizationIds)} and c.kind = 'mail'
      and (address = any(${addresses}) or ${among('added_by_id', userIds)})
      and not ${hasAccess(search)}`.execute(tx);
  return rows.map(({ id, organization_id, label, address }) => ({
    organizationId: organization_id,
    key: `${id}/${address}`,
    description: `Mail to ${address} from the channel “${label}”`,
    revoke: () =>
      changeChannel(search, id, (channel) => {
        const left = channel.addresses.filter((each) => each !== address);
        return { addresses: left, enabled: channel.enabled && left.length > 0 };
      }),
  }));
};

export const channelUrls: Finder = async (search) => {
  const { services, tx, organizationIds, userIds } = search;
  const rows = await tx
    .selectFrom('notification_channels as c')
    .innerJoin('channel_destinations as d', 'd.channel_id', 'c.id')
    .select(['c.id', 'c.organization_id', 'label', 'url_sealed'])
    .where(among('c.organization_id', organizationIds))
    .where(among('added_by_id', userIds))
    .where('destination', '=', URL_DESTINATION)
    .where('url_sealed', 'is not', null)
    .$narrowType<{ url_sealed: string }>()
    .execute();
  return rows.map(({ id, organization_id, label, url_sealed }) => {
    const { host } = new URL(services.vault.open(url_sealed, channelContext(id)));
    return {
      organizationId: organization_id,
      key: id,
      description: `The channel “${label}”, which posts to ${host}`,
      revoke: () =>
        changeChannel(search, id, ({ kind }) => ({
          url_sealed: null,
          headers_sealed: null,
          ...(kind === 'pagerduty' && { secret_sealed: null }),
          enabled: false,
        })),
    };
  });
};

async function removeSlackHook(search: Search, id: string, name: string): Promise<void> {
  const { services, tx, actor } = search;
  await tx
    .updateTable('organizations')
    .set({ slack_hook_sealed: null, slack_hook_set_by_id: null })
    .where('id', '=', id)
    .execute();
  await audit(tx, id, {
    action: 'organization.updated',
    actor,
    at: services.now(),
    targetId: id,
    before: { name, has_slack_hook: true },
    after: { name, has_slack_hook: false },
  });
  const dependent = await tx
    .selectFrom('notification_channels')
    .select('id')
    .where((eb) => eb.and({ organization_id: id, kind: 'slack', enabled: true }))
    .where('url_sealed', 'is', null)
    .execute();
  for (const channel of dependent)
    await changeChannel(search, channel.id, () => ({ enabled: false }));
  services.live.hint('update', 'organization', id, [id]);
}

export const slackHooks: Finder = async (search) => {
  const rows = await search.tx
    .selectFrom('organizations')
    .select(['id', 'name'])
    .where(among('id', search.organizationIds))
    .where(among('slack_hook_set_by_id', search.userIds))
    .where('slack_hook_sealed', 'is not', null)
    .execute();
  return rows.map(({ id, name }) => ({
    organizationId: id,
    key: id,
    description: 'The Slack webhook URL',
    revoke: () => removeSlackHook(search, id, name),
  }));
};
