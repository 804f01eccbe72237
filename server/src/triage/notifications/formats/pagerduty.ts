/** PagerDuty's Events API v2. An incident's id is the key of all its events. */
import type { Severity } from '@redoubt/shared-contracts/findings';
import type { IncidentNewsType } from '@redoubt/shared-contracts/notifications';
import { cut } from '../../../core/database/text';
import { printable } from '../../../core/escape';
import { jsonPost, type Notification, type Post } from './post';

export const PAGERDUTY_URL = 'https://events.pagerduty.com/v2/enqueue';

const MAX_SUMMARY_LENGTH = 1024;
const MAX_FIELD_LENGTH = 255;

/** It has no event for containment. A trigger under a key that is open adds to that alert's log. */
export const PAGERDUTY_ACTIONS: Partial<
  Record<IncidentNewsType, 'trigger' | 'acknowledge' | 'resolve'>
> = {
  opened: 'trigger',
  reopened: 'trigger',
  raised: 'trigger',
  spreading: 'trigger',
  target_missed: 'trigger',
  escalated: 'trigger',
  acknowledged: 'acknowledge',
  closed: 'resolve',
  merged: 'resolve',
};

const SEVERITIES: Record<Severity, string> = {
  critical: 'critical',
  high: 'error',
  medium: 'warning',
  low: 'info',
};

const line = (text: string, maxLength = MAX_FIELD_LENGTH): string =>
  cut(printable(text), maxLength);

export function pagerDutyPost(
  { id, at, news, message, customer }: Notification,
  routing_key: string,
): Post {
  const { about_incident: about } = news;
  const incident = about?.incident;
  const event = {
    routing_key,
    event_action: about ? PAGERDUTY_ACTIONS[about.type] : 'trigger',
    dedup_key: incident?.entity_id ?? id,
  };
  if (event.event_action !== 'trigger') return jsonPost(event);
  const { subject, opening, items, action } = message;
  return jsonPost({
    ...event,
    payload: {
      summary: line(subject, MAX_SUMMARY_LENGTH),
      source: line(incident?.first_host ?? customer.name),
      severity: incident ? SEVERITIES[incident.severity] : 'warning',
      timestamp: about?.at ?? at.toISOString(),
      group: line(customer.name),
      component: incident && line(incident.program),
      class: incident?.variants.join(', '),
      custom_details: {
        message: printable(opening),
        details: items.map(({ text }) => printable(text)),
        host_count: incident?.host_count,
        contained_host_count: incident?.contained_host_count,
      },
    },
    links: [{ href: action.url, text: action.label }],
  });
}
