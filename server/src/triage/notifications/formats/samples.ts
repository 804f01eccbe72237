/** Invented messages, on which a template is tried. */
import type { Incident } from '@redoubt/shared-contracts/incidents';
import {
  incidentNewsType,
  type IncidentNewsType,
  type SampleType,
} from '@redoubt/shared-contracts/notifications';
import type {
  AlertItem,
  IncidentChange,
  NotificationBatch,
} from '../../../core/database/tables/notifications';
import { after, HOUR, MINUTE } from '../../../core/time';
import { addToBatch, EMPTY_BATCH } from '../items';
import { messageOf, type Customer } from '../message';
import type { Notification } from './post';

const sampleId = (digit: number): string => `00000000-0000-4000-8000-00000000000${digit}`;

const ALERT: AlertItem = {
  kind: 'alert',
  entity_id: sampleId(1),
  variant: 'ransomware',
  severity: 'critical',
  drill: false,
  hostname: 'files-01',
  rule: 'Files encrypted in bulk',
  summary: 'locker encrypted 14 files',
};

const DETAILS: Partial<Record<IncidentNewsType, Omit<IncidentChange, 'type'>>> = {
  spreading: { new_host_count: 2 },
  acknowledged: { acknowledged_by: 'An analyst' },
  target_missed: { target: 'acknowledge' },
  escalated: { escalation_step: 1 },
  merged: { merged_into: { entity_id: sampleId(3), number: 11 } },
};

function sampleIncident(type: IncidentNewsType, customer: Customer, now: Date): Incident {
  const at = now.toISOString();
  const due = {
    acknowledge_due_at: after(now, 15 * MINUTE).toISOString(),
    contain_due_at: after(now, HOUR).toISOString(),
  };
  const opened: Incident = {
    entity_id: sampleId(2),
    number: 12,
    organization_id: customer.entity_id,
    organization_name: customer.name,
    state: 'new',
    severity: 'critical',
    title: 'locker on 3 hosts',
    variants: ['ransomware'],
    program: 'locker',
    account: 'backup',
    first_host: ALERT.hostname,
    host_count: 3,
    contained_host_count: 0,
    alert_count: 3,
    open_alert_count: 3,
    first_event_at: at,
    last_event_at: at,
    opened_at: at,
    acknowledged_at: null,
    contained_at: null,
    closed_at: null,
    closed_by: null,
    verdict: null,
    ...due,
    due_for: 'acknowledge',
    due_at: due.acknowledge_due_at,
    owner_id: null,
    owner_name: null,
    ticket_url: null,
    summary: '',
    summary_by: null,
    summary_at: null,
    revision: 1,
  };
  const acknowledged: Incident = {
    ...opened,
    state: 'acknowledged',
    acknowledged_at: at,
    due_for: 'contain',
    due_at: due.contain_due_at,
    ticket_url: 'https://tickets.example.com/SEC-101',
  };
  const contained: Incident = {
    ...acknowledged,
    state: 'contained',
    contained_at: at,
    contained_host_count: 3,
    due_for: null,
    due_at: null,
  };
  const closed: Incident = {
    ...contained,
    state: 'closed',
    closed_at: at,
    closed_by: 'An analyst',
    verdict: 'true_positive',
    open_alert_count: 0,
  };
  const later: Partial<Record<IncidentNewsType, Incident>> = {
    acknowledged,
    uncontained: acknowledged,
    contained,
    closed,
    merged: { ...opened, state: 'closed', due_for: null, due_at: null },
  };
  return later[type] ?? opened;
}

function sampleNews(sample: SampleType, customer: Customer, now: Date): NotificationBatch {
  if (sample === 'test') return EMPTY_BATCH;
  if (sample === 'alert') return addToBatch(EMPTY_BATCH, [ALERT]);
  if (sample === 'digest')
    return addToBatch(EMPTY_BATCH, [ALERT, { ...ALERT, hostname: 'files-02' }]);
  const type = incidentNewsType.parse(sample.replace('incident.', ''));
  const incident = sampleIncident(type, customer, now);
  return {
    ...EMPTY_BATCH,
    about_incident: { type, at: now.toISOString(), incident, ...DETAILS[type] },
  };
}

export function sampleNotification(
  sample: SampleType,
  { entity_id, name }: Customer,
  publicUrl: string,
  at: Date,
): Notification {
  const customer = { entity_id, name };
  const news = sampleNews(sample, customer, at);
  const message = messageOf(news, publicUrl, customer);
  return { id: sampleId(0), at, news, message, customer, publicUrl };
}
