/** Which incidents a channel follows, and which of their messages it gets. */
import type { IncidentNewsType, IncidentTopic } from '@redoubt/shared-contracts/notifications';
import type { IncidentRow } from '../../incidents/store';
import type { Channel } from '../channels';
import { PAGERDUTY_ACTIONS } from '../formats/pagerduty';
import { rank } from '../items';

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

/** Whether the channel takes up the incident by itself. Once it has, it follows it to the end. */
export function takesUp(channel: Channel, { state, severity, variants }: IncidentRow): boolean {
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
