import type { Variant } from '@redoubt/shared-contracts/findings';
import type {
  ChannelBody,
  EscalationStep,
  NotificationChannel,
  SecretHeader,
} from '@redoubt/shared-contracts/notifications';

/** What the form edits. Lists are kept as lists, so that two people's changes to one can be merged. */
export type ChannelValues = Pick<
  NotificationChannel,
  | 'kind'
  | 'label'
  | 'addresses'
  | 'follows'
  | 'incident_events'
  | 'template'
  | 'min_severity'
  | 'all_customers'
  | 'digest_minutes'
> & {
  variants: string[];
  /** Not a list, since two people's steps cannot be merged into an order that either meant. */
  escalation: { steps: EscalationStep[] };
  headers: SecretHeader[];
  url: string;
  routing_key: string;
  renew_secret: boolean;
};

export const SILENCES = ['silent_agents', 'silent_sources'] as const;

export const PAGERDUTY_URLS = {
  us: 'https://events.pagerduty.com/v2/enqueue',
  eu: 'https://events.eu.pagerduty.com/v2/enqueue',
};
export type Region = keyof typeof PAGERDUTY_URLS | 'other';

/** Without an address, the server takes the first. */
export function regionOf({ kind, url_host }: NotificationChannel): Region {
  if (kind !== 'pagerduty') return 'other';
  const isAt = (region: 'us' | 'eu'): boolean =>
    !url_host || new URL(PAGERDUTY_URLS[region]).host === url_host;
  return (['us', 'eu'] as const).find(isAt) ?? 'other';
}

export const NEW_CHANNEL: ChannelValues = {
  kind: 'mail',
  label: '',
  addresses: [],
  follows: 'alerts',
  incident_events: ['opened', 'spreading', 'acknowledged', 'contained', 'closed', 'target_missed'],
  template: '',
  min_severity: 'low',
  all_customers: false,
  digest_minutes: 5,
  variants: ['ransomware', 'wiper'],
  escalation: { steps: [] },
  headers: [],
  url: '',
  routing_key: '',
  renew_secret: false,
};

export function valuesOf(channel: NotificationChannel): ChannelValues {
  const { kind, label, addresses, min_severity, all_customers, digest_minutes } = channel;
  const region = regionOf(channel);
  return {
    kind,
    label,
    addresses,
    follows: channel.follows,
    incident_events: channel.incident_events,
    template: channel.template,
    min_severity,
    all_customers,
    digest_minutes,
    variants: [...channel.variants, ...SILENCES.filter((topic) => channel[topic])],
    escalation: {
      steps: channel.escalation.map(({ after_minutes, channel_id }) => ({
        after_minutes,
        channel_id,
      })),
    },
    headers: channel.header_names.map((name) => ({ name })),
    url: region === 'other' ? '' : PAGERDUTY_URLS[region],
    routing_key: '',
    renew_secret: false,
  };
}

/** Where two people added one header, the merged list has this user's last. */
function lastOfEachName(headers: SecretHeader[]): SecretHeader[] {
  return [...new Map(headers.map((header) => [header.name.toLowerCase(), header])).values()];
}

export function toBody(values: Partial<ChannelValues>): ChannelBody {
  const { variants, escalation, headers, url, routing_key, ...rest } = values;
  return {
    ...rest,
    url: url || undefined,
    routing_key: routing_key || undefined,
    escalation: escalation?.steps,
    headers: headers && lastOfEachName(headers),
    variants: variants?.filter(
      (topic): topic is Variant => topic === 'ransomware' || topic === 'wiper',
    ),
    silent_agents: variants?.includes('silent_agents'),
    silent_sources: variants?.includes('silent_sources'),
  };
}
