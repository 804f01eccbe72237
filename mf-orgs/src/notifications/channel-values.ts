import type { Variant } from '@redoubt/shared-contracts/findings';
import type { ChannelBody, NotificationChannel } from '@redoubt/shared-contracts/notifications';

/** What the form edits. Lists are kept as lists, so that two people's changes to one can be merged. */
export type ChannelValues = Pick<
  NotificationChannel,
  'kind' | 'label' | 'addresses' | 'min_severity' | 'all_customers' | 'digest_minutes'
> & {
  variants: string[];
  url: string;
  renew_secret: boolean;
};

const SILENCES = ['silent_agents', 'silent_sources'] as const;

export const NEW_CHANNEL: ChannelValues = {
  kind: 'mail',
  label: '',
  addresses: [],
  min_severity: 'low',
  all_customers: false,
  digest_minutes: 5,
  variants: ['ransomware', 'wiper'],
  url: '',
  renew_secret: false,
};

export function valuesOf(channel: NotificationChannel): ChannelValues {
  const { kind, label, addresses, min_severity, all_customers, digest_minutes } = channel;
  return {
    kind,
    label,
    addresses,
    min_severity,
    all_customers,
    digest_minutes,
    variants: [...channel.variants, ...SILENCES.filter((topic) => channel[topic])],
    url: '',
    renew_secret: false,
  };
}

export function toBody({ variants, url, ...rest }: Partial<ChannelValues>): ChannelBody {
  return {
    ...rest,
    url: url || undefined,
    variants: variants?.filter(
      (topic): topic is Variant => topic === 'ransomware' || topic === 'wiper',
    ),
    silent_agents: variants?.includes('silent_agents'),
    silent_sources: variants?.includes('silent_sources'),
  };
}

export function destination({ kind, addresses, url_host }: NotificationChannel): string {
  const own = kind === 'mail' ? addresses.join(', ') : url_host;
  return own || (kind === 'slack' ? "The organization's Slack hook" : 'Nobody');
}

export function topics({
  variants,
  min_severity,
  silent_agents,
  silent_sources,
  all_customers,
}: NotificationChannel): string {
  const from = min_severity === 'low' ? '' : ` from ${min_severity}`;
  const alerts = variants.length > 0 && `${variants.join(' and ')} alerts${from}`;
  return [
    alerts,
    silent_agents && 'silent agents',
    silent_sources && 'silent sources',
    all_customers && 'for all customers',
  ]
    .filter(Boolean)
    .join(', ');
}

/** For showing what someone else has changed. */
export function describeChannel(channel: NotificationChannel): Record<string, string> {
  return {
    Name: channel.label,
    To: destination(channel),
    'Tells of': topics(channel),
    'Minutes between messages': String(channel.digest_minutes),
  };
}
