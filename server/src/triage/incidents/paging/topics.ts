/** Which incidents a channel follows, and which of their messages it gets. */
import type { IncidentNewsType, IncidentTopic } from '@redoubt/shared-contracts/notifications';
import type { IncidentRow } from '../store';
import type { Channel } from '../../notifications/channels';
import { PAGERDUTY_ACTIONS } from '../../notifications/formats/pagerduty';
import { rank } from '../../notifications/items';

const TOPICS: Record<Exclude<IncidentNewsType, 'escalated'>, IncidentTopic> = {
  opened: 'opened',
  reopened: 'opened',
  raised: 'opened',
  spreading: 'spreading',
  acknowledged: 'acknowledged',
  contained: 'contained',
  uncontained: 'contained',
  closed: 'closed',
  merged: 'closed',
  target_missed: 'target_missed',
};

/** Without these a page would never begin, or never end. */
const ALWAYS_PAGED: IncidentTopic[] = ['opened', 'acknowledged', 'closed'];

/** Only then does a channel take it up. Otherwise, to close an incident older than the channel would page someone. */
export function isWorse(was: IncidentRow, is: IncidentRow): boolean {
  return is.open_alert_count > was.open_alert_count || rank(is.severity) > rank(was.severity);
}

/** Whether the incident is one for this channel. Once it follows one, it does so to the end. */
export function matches(channel: Channel, { state, severity, variants }: IncidentRow): boolean {
  return (
    channel.follows === 'incidents' &&
    state !== 'closed' &&
    state !== 'merged' &&
    rank(severity) >= rank(channel.min_severity) &&
    variants.some((variant) => channel.variants.includes(variant))
  );
}

export function isChosen({ kind, incident_events }: Channel, type: IncidentNewsType): boolean {
  if (type === 'escalated') return true;
  if (kind !== 'pagerduty') return incident_events.includes(TOPICS[type]);
  return !!PAGERDUTY_ACTIONS[type] && [...ALWAYS_PAGED, ...incident_events].includes(TOPICS[type]);
}
