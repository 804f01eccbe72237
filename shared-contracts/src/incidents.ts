/** An incident is one attack at one customer: its alerts, across hosts and variants. */
import { z } from 'zod';
import { agentStatus } from './agents';
import { verdict } from './alerts';
import { commandState, commandType, isolationData } from './commands';
import {
  entityId,
  flag,
  pagingQuery,
  repeated,
  scopeQuery,
  searchText,
  timeInput,
  timestamp,
} from './envelope';
import { expectedRevision, revision, wholeNumber } from './fields';
import { findingProcess, remoteClient, rule, severity, variant } from './findings';
import { hostSource } from './ingest';
import { INCIDENT_LIMITS, TRIAGE_LIMITS } from './limits';

/** It is `new` until a person acknowledges it, even if every host has stopped the attack by itself. */
export const incidentState = z.enum(['new', 'acknowledged', 'contained', 'closed']);
export type IncidentState = z.infer<typeof incidentState>;

export const responseStep = z.enum(['acknowledge', 'contain']);
export type ResponseStep = z.infer<typeof responseStep>;

export const incident = z.object({
  entity_id: entityId,
  /** Counts up within its organization. */
  number: z.int(),
  organization_id: entityId,
  organization_name: z.string(),
  state: incidentState,
  severity,
  /** "locker.exe on 12 hosts". */
  title: z.string(),
  variants: z.array(variant),
  /** The program, and the account, that most of its alerts name. */
  program: z.string(),
  account: z.string().nullable(),
  /** The name of the host whose alert has the earliest event. */
  first_host: z.string(),
  host_count: z.int(),
  contained_host_count: z.int(),
  alert_count: z.int(),
  open_alert_count: z.int(),
  /** By the events' own times, corrected by each host's known skew. */
  first_event_at: timestamp,
  last_event_at: timestamp,
  /** By the server's clock, as are all below: when its first alert arrived. */
  opened_at: timestamp,
  acknowledged_at: timestamp.nullable(),
  contained_at: timestamp.nullable(),
  closed_at: timestamp.nullable(),
  closed_by: z.string().nullable(),
  verdict: verdict.nullable(),
  acknowledge_due_at: timestamp,
  contain_due_at: timestamp,
  /** The target that is running, if one is. */
  due_for: responseStep.nullable(),
  due_at: timestamp.nullable(),
  owner_id: entityId.nullable(),
  owner_name: z.string().nullable(),
  /** Its ticket in another system. */
  ticket_url: z.string().nullable(),
  /** For the next shift. */
  summary: z.string(),
  summary_by: z.string().nullable(),
  summary_at: timestamp.nullable(),
  /** Of the summary. */
  revision,
});
export type Incident = z.infer<typeof incident>;

/** What alerts have in common. `alert_count` and `host_count` say how many share it. */
export const joinReason = z.object({
  kind: z.enum(['host', 'account', 'program', 'ancestor', 'client']),
  value: z.string(),
  host_count: z.int(),
  alert_count: z.int(),
});
export type JoinReason = z.infer<typeof joinReason>;

/** `harmless`: the alert was dismissed as benign or as a false positive, so there is nothing to stop. */
export const containedBy = z.enum(['suspended', 'killed', 'ended', 'isolated', 'tick', 'harmless']);
export type ContainedBy = z.infer<typeof containedBy>;

export const checklistStep = z.enum(['contained', 'restored']);
export type ChecklistStep = z.infer<typeof checklistStep>;

export const manualTick = z.object({ at: timestamp, by: z.string() });
export type ManualTick = z.infer<typeof manualTick>;

const eventTimes = { first_event_at: timestamp, last_event_at: timestamp };

export const incidentAlert = z.object({
  entity_id: entityId,
  severity,
  count: z.int(),
  dismissed: z.boolean(),
  ...eventTimes,
});
export type IncidentAlert = z.infer<typeof incidentAlert>;

export const incidentHost = z.object({
  agent_id: entityId,
  hostname: z.string(),
  source: hostSource,
  status: agentStatus,
  ...eventTimes,
  /** What its events' times were corrected by. */
  clock_skew_ms: z.int(),
  /** Its times could not be believed, so their arrival stands in for them. */
  is_clock_wrong: z.boolean(),
  /** Without those that every host has. */
  accounts: z.array(z.string()),
  alert_count: z.int(),
  alerts: z.array(incidentAlert),
  /** Null while any of its alerts is not contained. */
  contained_at: timestamp.nullable(),
  contained_by: z.array(containedBy),
  /** The processes that its alerts name, and that are not known to be stopped. */
  running_processes: z.int(),
  /** The names of those among them that are only a guess at the writer. */
  guessed_programs: z.array(z.string()),
  /** Why suspending is not enough for an alert that is not contained, as a sentence. */
  needs_isolation: z.string().nullable(),
  isolated_until: timestamp.nullable(),
  /** Why no such command can be sent to it, as a sentence. */
  cannot_suspend: z.string().nullable(),
  cannot_isolate: z.string().nullable(),
  /** Those that still hold: an event after a tick ends it. */
  ticks: z.object({ contained: manualTick.optional(), restored: manualTick.optional() }),
});
export type IncidentHost = z.infer<typeof incidentHost>;

/** What one call did on one host, or what its agent did by itself. */
export const incidentResponse = z.object({
  agent_id: entityId,
  /** The first of its commands. Null for the agent's own response. */
  command_id: entityId.nullable(),
  command_type: commandType,
  state: commandState,
  count: z.int(),
  /** Null for the agent's own response. */
  actor_name: z.string().nullable(),
  /** When it ended or, until then, when it was sent. */
  at: timestamp,
  result: z.string().nullable(),
});
export type IncidentResponse = z.infer<typeof incidentResponse>;

/** A suspicious process on one of the incident's hosts, or of one of its accounts. */
export const leadUp = z.object({
  entity_id: entityId,
  agent_id: entityId,
  hostname: z.string(),
  /** Its own time, corrected as an alert's is. */
  at: timestamp,
  rule,
  process: findingProcess,
});
export type LeadUp = z.infer<typeof leadUp>;

export const incidentEvent = z.object({
  entity_id: z.string(),
  at: timestamp,
  kind: z.enum([
    'acknowledged',
    'assigned',
    'noted',
    'summary_changed',
    'contain_sent',
    'restore_sent',
    'ticked',
    'unticked',
    'merged',
    'split',
    'contained',
    'uncontained',
    'closed',
    'reopened',
    'ticket_linked',
    'escalated',
  ]),
  /** Null for what followed by itself. */
  actor_name: z.string().nullable(),
  /** What happened, as a sentence without its subject: "Acknowledged it." */
  description: z.string(),
  note: z.string().nullable(),
});
export type IncidentEvent = z.infer<typeof incidentEvent>;

export const incidentDetails = incident.extend({
  reasons: z.array(joinReason),
  /** In the order in which they were hit. */
  hosts: z.array(incidentHost),
  responses: z.array(incidentResponse),
  lead_up: z.array(leadUp),
  /** More than the length of `lead_up` when that is incomplete. */
  lead_up_count: z.int(),
  /** When the next channel will be told, unless someone acknowledges it first. */
  escalates_at: timestamp.nullable(),
  /** Newest first. */
  history: z.array(incidentEvent),
});
export type IncidentDetails = z.infer<typeof incidentDetails>;

/** One host's part in an incident. */
export const incidentHostDetails = z.object({
  reasons: z.array(joinReason),
  /** The earliest, each with the process of its latest finding. */
  alerts: z.array(
    incidentAlert.extend({
      variant,
      summary: z.string(),
      rule,
      process: findingProcess,
      remote_client: remoteClient.nullable(),
    }),
  ),
});
export type IncidentHostDetails = z.infer<typeof incidentHostDetails>;

export const indicator = z.object({
  kind: z.enum(['account', 'hash', 'path', 'address']),
  value: z.string(),
  /** Every host has it, so it is no sign of an attack. */
  is_common: z.boolean(),
  host_count: z.int(),
  first_event_at: timestamp,
});
export type Indicator = z.infer<typeof indicator>;

/** An open incident of another customer that has one of the same programs. */
export const incidentElsewhere = incident
  .pick({
    entity_id: true,
    number: true,
    organization_id: true,
    organization_name: true,
    state: true,
    host_count: true,
    last_event_at: true,
  })
  .extend({ program: z.string() });
export type IncidentElsewhere = z.infer<typeof incidentElsewhere>;

export const incidentFilters = scopeQuery.extend({
  /** Without it, all that are not closed. */
  state: repeated(incidentState),
  severity: repeated(severity),
  /** In its hosts, accounts, programs, hashes, paths, addresses, owner, summary and notes; or `#12`. */
  search: searchText,
  customer_id: repeated(entityId),
  agent_id: entityId.optional(),
  /** The incident of this alert, whatever its state. */
  alert_id: entityId.optional(),
  owner: repeated(
    z.union([z.enum(['me', 'others', 'nobody']), entityId], {
      error: "Expected me, others, nobody or a user's entity_id",
    }),
  ),
  opened_at_start: timeInput.optional(),
  opened_at_end: timeInput.optional(),
});

export const incidentsQuery = incidentFilters.extend(pagingQuery.shape).extend({
  sort_by: z
    .enum(['urgency', 'severity', 'organization_name', 'host_count', 'opened_at', 'last_event_at'])
    .default('urgency'),
  sort_desc: flag.default(true),
});

/** `total` counts those that match. `by_state` does too, as if no state were asked for. */
export const incidentCounts = z.object({
  total: z.int(),
  by_state: z.record(incidentState, z.int()),
});
export type IncidentCounts = z.infer<typeof incidentCounts>;

export const oneIncident = z.object({ entity_id: entityId });

const note = z.string().trim().max(TRIAGE_LIMITS.note);
const idsOf = (what: string): z.ZodArray<typeof entityId> =>
  z.array(entityId).min(1, `Name at least one ${what}`).max(INCIDENT_LIMITS.alerts);

export const updateIncidentBody = z.object({
  owner_id: entityId.nullish(),
  summary: note.optional(),
  ticket_url: z
    .url({ protocol: /^https?$/, normalize: true, error: 'Enter a link that starts with https://' })
    .max(2000)
    .nullish()
    .describe('Null removes it'),
  revision: expectedRevision,
});
export const incidentNoteBody = z.object({ note: note.min(1) });

export const closeIncidentBody = z.object({
  verdict,
  note: note.optional(),
  /** By alert, its `count` as the analyst saw it. Other alerts, and later findings, stay open. */
  seen_counts: z.record(entityId, z.int().min(1)).optional(),
});
export const closedIncident = z.object({
  incident,
  /** Those that this call dismissed. Reopening with them undoes it. */
  alert_ids: z.array(entityId),
  /** How many alerts were new, or had new findings, and so stay open. */
  unseen: z.int(),
});
export type ClosedIncident = z.infer<typeof closedIncident>;

export const reopenIncidentBody = z.object({
  alert_ids: idsOf('alert').optional().describe('Without it, those whose dismissal closed it'),
});

export const mergeBody = z.object({
  incident_ids: z.array(entityId).min(1, 'Name at least one incident').max(INCIDENT_LIMITS.merged),
});
export const splitBody = z
  .object({ agent_ids: idsOf('host').optional(), alert_ids: idsOf('alert').optional() })
  .refine((body) => body.agent_ids ?? body.alert_ids, {
    path: ['alert_ids'],
    error: 'Name alerts, or hosts in agent_ids',
  });

export const someHosts = z.object({
  agent_ids: idsOf('host').optional().describe('Without it, all of its hosts'),
});
export const containBody = someHosts.extend({ isolate: isolationData.optional() });
export const checklistBody = z.object({
  agent_ids: idsOf('host'),
  step: checklistStep,
  done: z.boolean(),
});

/** What was sent. The checklist says what came of it. */
export const sentCommands = z.object({
  commands: z.partialRecord(commandType, z.int()),
  host_count: z.int(),
  /** The hosts that got no command, or not all that was asked for. */
  left_out: z.array(z.object({ agent_id: entityId, hostname: z.string(), reason: z.string() })),
});
export type SentCommands = z.infer<typeof sentCommands>;

const minutes = wholeNumber(INCIDENT_LIMITS.targetMinutes);
const target = z
  .object({ acknowledge: minutes, contain: minutes })
  .refine(({ acknowledge, contain }) => acknowledge <= contain, {
    path: ['contain'],
    error: 'Allow at least as long to contain as to acknowledge',
  });

/** In minutes from the arrival of an incident's first alert. */
export const responseTargets = z.object({
  critical: target,
  high: target,
  medium: target,
  low: target,
});
export type ResponseTargets = z.infer<typeof responseTargets>;

export const targetsInForce = z.object({
  targets: responseTargets,
  /** The provider that sets them, or else the organization itself. */
  organization_id: entityId,
  revision,
});
export type TargetsInForce = z.infer<typeof targetsInForce>;

export const targetsBody = z.object({ targets: responseTargets, revision: expectedRevision });
