import type { ChannelKind } from '@redoubt/shared-contracts/notifications';
import type { Row } from '../../core/database/tables';
import { guardedFetch } from '../../core/outbound/guarded-fetch';
import { slackContext } from '../../core/secrets/contexts';
import type { Services } from '../../core/services';
import { secretsOf } from './channel-secrets';
import type { Channel } from './channels';
import { pagerDutyPost } from './formats/pagerduty';
import type { Notification, Post } from './formats/post';
import { slackPost } from './formats/slack';
import { teamsPost } from './formats/teams';
import { webhookPost } from './formats/webhook';
import { failed, type Outcome } from './outcome';

export type Target = Channel & Pick<Row<'organizations'>, 'slack_hook_sealed'>;

/** For a refusal that a retry cannot overcome. The answer's own text is never shown, as it may be anyone's. */
const REMEDIES: Partial<Record<ChannelKind, string>> = {
  pagerduty: 'Check the integration key, and that the address is that of its region.',
  teams:
    'Check that the workflow is on, that anyone may trigger it, and that the address is whole.',
};

/** Both services answer before they act, so a test cannot say more than this. */
const AFTER_TEST: Partial<Record<ChannelKind, string>> = {
  pagerduty: 'PagerDuty took it. If the key is right, it has opened an alert: resolve that there.',
  teams: "Teams took it. If no card appears, the workflow's run history says why.",
};

export async function sendByPost(
  { config, vault, now }: Services,
  channel: Target,
  notification: Notification,
  isTest: boolean,
): Promise<Outcome> {
  const { kind, template, slack_hook_sealed, organization_id } = channel;
  const { url: ownUrl, secret = '', headers } = secretsOf(vault, channel);
  if (!ownUrl && kind !== 'slack') return failed('The channel has no address');
  const url =
    ownUrl ?? (slack_hook_sealed && vault.open(slack_hook_sealed, slackContext(organization_id)));
  if (!url) return failed('The organization no longer has a Slack hook');

  function post(): Post {
    if (kind === 'slack') return slackPost(notification.message);
    if (kind === 'teams') return teamsPost(notification.message);
    if (kind === 'pagerduty') return pagerDutyPost(notification, secret);
    return webhookPost(notification, { secret, headers, template }, now());
  }
  const { ok, status } = await guardedFetch(config, url, { method: 'POST', ...post() });
  if (ok) return { status: 'sent', detail: (isTest && AFTER_TEST[kind]) || null };
  const detail = `${new URL(url).host} answered HTTP ${status}`;
  if (status >= 500 || status === 408 || status === 429) return { status: 'retrying', detail };
  return failed(REMEDIES[kind] ? `${detail}. ${REMEDIES[kind]}` : detail);
}
