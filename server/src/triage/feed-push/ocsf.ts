/** The feed's events in OCSF 1.4. */
import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import type { Command, CommandType } from '@redoubt/shared-contracts/commands';
import { SEVERITY_IDS, toOcsf, VERDICT_IDS, type Source } from '../alerts/ocsf';
import { subjectOf, type FeedIncident, type StoredEvent } from '../feed/subjects';
import { eventTime } from '../incidents/joining/event-time';
import { incidentLink } from '../queue-link';

export interface OcsfEvent {
  time: number;
  severity_id: number;
  metadata: { uid: string; event_code: string; tenant_uid: string };
  unmapped?: object;
}

/** What every event is known by, also one that is not in the feed. */
type Heading = Pick<StoredEvent, 'id' | 'organization_id' | 'at'> & { type: string };
type Named = readonly [id: number, name: string];
type Body = Pick<OcsfEvent, 'severity_id' | 'unmapped'> & Record<string, unknown>;

const INFORMATIONAL = 1;
const OTHER = 99;

const CLASSES = {
  base: [0, 'Base Event', 'Uncategorized'],
  alert: [2004, 'Detection Finding', 'Findings'],
  incident: [2005, 'Incident Finding', 'Findings'],
  command: [7001, 'Remediation Activity', 'Remediation'],
} as const;

const INCIDENT_STATUSES: Record<FeedIncident['state'], Named> = {
  new: [1, 'New'],
  acknowledged: [2, 'In Progress'],
  contained: [2, 'In Progress'],
  closed: [5, 'Closed'],
  merged: [5, 'Closed'],
};

const CLOSINGS = ['alert.dismissed', 'alert.allowed', 'incident.closed', 'incident.merged_away'];

const REMEDIES: Partial<Record<CommandType, Named>> = {
  suspend: [1, 'Isolate'],
  isolate: [1, 'Isolate'],
  block_address: [1, 'Isolate'],
  kill: [2, 'Evict'],
  resume: [3, 'Restore'],
  resume_client: [3, 'Restore'],
  release: [3, 'Restore'],
  unblock_address: [3, 'Restore'],
  restore_files: [3, 'Restore'],
};

function classified(kind: keyof typeof CLASSES, [activity_id, activity_name]: Named): object {
  const [class_uid, class_name, category_name] = CLASSES[kind];
  return {
    category_uid: Math.floor(class_uid / 1000),
    category_name,
    class_uid,
    class_name,
    activity_id,
    activity_name,
    type_uid: class_uid * 100 + activity_id,
  };
}

function findingActivity({ type }: StoredEvent): Named {
  if (type.endsWith('.opened')) return [1, 'Create'];
  return CLOSINGS.includes(type) ? [3, 'Close'] : [2, 'Update'];
}

function alertBody(event: StoredEvent, group: AlertGroup, source: Source): Body {
  const { started_ms, clock_skew_ms } = event.subject as Record<string, number>;
  const own = new Date(started_ms ?? group.first_seen).toISOString();
  const { ms } = eventTime(own, clock_skew_ms ?? 0, new Date(group.first_seen));
  const exported = { ...group, first_event_at: new Date(ms).toISOString(), incident_id: null };
  return { ...(toOcsf(exported, source) as Body), ...classified('alert', findingActivity(event)) };
}

function incidentBody(event: StoredEvent, incident: FeedIncident, { publicUrl }: Source): Body {
  const {
    entity_id: uid,
    title,
    severity,
    verdict,
    owner_id,
    owner_name,
    summary,
    ...rest
  } = incident;
  const [status_id, status] = INCIDENT_STATUSES[incident.state];
  return {
    ...classified('incident', findingActivity(event)),
    severity_id: SEVERITY_IDS[severity],
    message: title,
    desc: summary || undefined,
    status_id,
    status,
    verdict_id: verdict ? VERDICT_IDS[verdict] : undefined,
    start_time: Date.parse(incident.first_event_at),
    end_time: Date.parse(incident.last_event_at),
    src_url: incidentLink(publicUrl, incident.organization_id, uid),
    finding_info_list: [{ uid, title, types: incident.variants }],
    // OCSF asks for one of the two.
    ...(owner_id
      ? { assignee: { uid: owner_id, name: owner_name } }
      : { assignee_group: { uid: incident.organization_id, name: incident.organization_name } }),
    unmapped: rest,
  };
}

function commandBody({ entity_id, result, agent_id, hostname, ...rest }: Command): Body {
  const { command_type, state, organization_id } = rest;
  const outcomes: Partial<Record<Command['state'], Named>> = {
    done: [1, 'Success'],
    failed: [2, 'Failure'],
  };
  const [status_id, status] = outcomes[state] ?? [OTHER, state];
  return {
    ...classified('command', REMEDIES[command_type] ?? [OTHER, command_type]),
    severity_id: INFORMATIONAL,
    message: `${command_type} on ${hostname}: ${state}`,
    command_uid: entity_id,
    status_id,
    status,
    status_detail: result ?? undefined,
    device: { type_id: 0, uid: agent_id, name: hostname, org: { uid: organization_id } },
    unmapped: rest,
  };
}

function headed(
  body: Body,
  heading: Heading,
  { productName }: Source,
  profiles: string[],
): OcsfEvent {
  const metadata = {
    version: '1.4.0',
    profiles,
    product: { name: productName, vendor_name: productName },
    uid: heading.id,
    event_code: heading.type,
    tenant_uid: heading.organization_id,
  };
  return { ...body, time: heading.at.getTime(), metadata };
}

function bodyOf(event: StoredEvent, source: Source): [Body, profiles: string[]] {
  const { kind, data } = subjectOf(event);
  if (kind === 'alert') return [alertBody(event, data, source), ['host', 'incident']];
  return kind === 'incident'
    ? [incidentBody(event, data, source), ['incident']]
    : [commandBody(data), ['host']];
}

export function feedEventToOcsf(event: StoredEvent, source: Source): OcsfEvent {
  const [body, profiles] = bodyOf(event, source);
  const unmapped = {
    ...body.unmapped,
    actor_name: event.actor_name ?? undefined,
    description: event.description ?? undefined,
    note: event.note ?? undefined,
  };
  return headed({ ...body, unmapped }, event, source, profiles);
}

/** An event that is only our own sentence. */
export function notice(heading: Heading, message: string, source: Source): OcsfEvent {
  const body = { ...classified('base', [OTHER, 'Notice']), severity_id: INFORMATIONAL, message };
  return headed(body, heading, source, []);
}
