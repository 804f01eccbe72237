/** A channel's settings, as the list and the dialog say them. */
import type {
  ChannelFollows,
  ChannelKind,
  IncidentTopic,
  NotificationChannel,
} from '@redoubt/shared-contracts/notifications';

export const KINDS: Record<ChannelKind, string> = {
  mail: 'Mail',
  slack: 'Slack',
  teams: 'Teams',
  pagerduty: 'PagerDuty',
  webhook: 'Webhook',
};

export const FOLLOWS: Record<ChannelFollows, string> = {
  alerts: 'Alerts',
  incidents: 'Incidents',
  escalations: 'Escalations',
};

export const EVENTS: Record<IncidentTopic, string> = {
  opened: 'Opened',
  spreading: 'Spreading',
  acknowledged: 'Acknowledged',
  contained: 'Contained',
  closed: 'Closed',
  target_missed: 'Past a target',
};

export function destination({ kind, addresses, url_host }: NotificationChannel): string {
  const own = kind === 'mail' ? addresses.join(', ') : url_host;
  return own || (kind === 'slack' ? "The organization's Slack hook" : 'Nobody');
}

export function topics(channel: NotificationChannel): string {
  const { follows, variants, min_severity, silent_agents, silent_sources, all_customers } = channel;
  const from = min_severity === 'low' ? '' : ` from ${min_severity}`;
  const chosen = variants.length > 0 && `${variants.join(' and ')} ${follows}${from}`;
  return [
    follows === 'escalations' ? 'incidents escalated to it' : chosen,
    silent_agents && 'silent agents',
    silent_sources && 'silent sources',
    all_customers && 'for all customers',
  ]
    .filter(Boolean)
    .join(', ');
}

/** Tells it from another of the same name, and says if a step that leads to it is skipped. */
export function nameAmong(channel: NotificationChannel, all: NotificationChannel[]): string {
  const { entity_id, label, enabled } = channel;
  const isAmbiguous = all.some((other) => other.entity_id !== entity_id && other.label === label);
  const details = [isAmbiguous && destination(channel), !enabled && 'paused'].filter(Boolean);
  return details.length > 0 ? `${label} (${details.join(', ')})` : label;
}

/** "Manager after 15 min, then Director after 30 min". Empty without steps. */
export function escalationOf(channel: NotificationChannel, all: NotificationChannel[]): string {
  return channel.escalation
    .map(({ after_minutes, channel_id }) => {
      const step = all.find(({ entity_id }) => entity_id === channel_id);
      const name = step ? nameAmong(step, all) : 'another channel';
      return `${channel_id === channel.entity_id ? 'a reminder' : name} after ${after_minutes} min`;
    })
    .join(', then ');
}

/** The other channels that have it as a step. */
export function escalatingTo(
  { entity_id }: NotificationChannel,
  all: NotificationChannel[],
): NotificationChannel[] {
  return all.filter(
    (other) =>
      other.entity_id !== entity_id &&
      other.escalation.some(({ channel_id }) => channel_id === entity_id),
  );
}

/** For showing what someone else has changed. */
export function describeChannel(
  channel: NotificationChannel,
  all: NotificationChannel[],
): Record<string, string> {
  return {
    Name: channel.label,
    To: destination(channel),
    Follows: FOLLOWS[channel.follows],
    'Tells of': topics(channel),
    'When an incident is': channel.incident_events.map((event) => EVENTS[event]).join(', '),
    'Minutes between messages': String(channel.digest_minutes),
    Escalation: escalationOf(channel, all),
    'Secret headers': channel.header_names.join(', '),
    Template: channel.template,
  };
}
