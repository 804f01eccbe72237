import { posix, win32 } from 'node:path';
import { isWindowsPath } from '@redoubt/detection/allow-list';
import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import type { ProcessDetails } from '@redoubt/shared-contracts/findings';
import { queueLink } from '../queue-link';

const DETECTION_FINDING = 2004;
export const SEVERITY_IDS = { low: 2, medium: 3, high: 4, critical: 5 };
export const VERDICT_IDS = { false_positive: 1, true_positive: 2, benign: 5, test: 6 };

export interface ExportedAlert extends AlertGroup {
  /** The events' own time, corrected by the host's known skew. */
  first_event_at: string;
  incident_id: string | null;
}

export interface Source {
  productName: string;
  publicUrl: string;
}

function processOf({ pid, name, path, command_line, user, sha256 }: ProcessDetails): object {
  const file = path && {
    type_id: 1,
    name: (isWindowsPath(path) ? win32 : posix).basename(path),
    path,
    hashes: sha256 && [{ algorithm_id: 3, algorithm: 'SHA-256', value: sha256 }],
  };
  return { pid, name, cmd_line: command_line, user: user && { name: user }, file };
}

/** A sub-technique, such as `T1059.004`, has a field of its own beside its technique's. */
function attackOf(uid: string): object {
  const [technique, sub] = uid.split('.');
  return { technique: { uid: technique }, sub_technique: sub && { uid } };
}

function evidencesOf({ process, remote_client: client }: AlertGroup): object[] | undefined {
  const evidence = {
    // OCSF takes no process without an id.
    ...(process.pid !== undefined && { process: processOf(process) }),
    ...(client && { src_endpoint: { ip: client.address } }),
    ...(client?.user && { user: { name: client.user } }),
  };
  return Object.keys(evidence).length > 0 ? [evidence] : undefined;
}

function stateOf({ dismissed, assignee_id }: AlertGroup): {
  activity_id: number;
  activity_name: string;
  status_id: number;
  status: string;
} {
  if (dismissed)
    return { activity_id: 3, activity_name: 'Close', status_id: 4, status: 'Resolved' };
  if (assignee_id)
    return { activity_id: 2, activity_name: 'Update', status_id: 2, status: 'In Progress' };
  return { activity_id: 1, activity_name: 'Create', status_id: 1, status: 'New' };
}

/** A group as a Detection Finding of OCSF 1.4, with its host and incident profiles. */
export function toOcsf(group: ExportedAlert, { productName, publicUrl }: Source): object {
  const { rule, severity, verdict, process } = group;
  const state = stateOf(group);
  return {
    ...state,
    category_uid: 2,
    category_name: 'Findings',
    class_uid: DETECTION_FINDING,
    class_name: 'Detection Finding',
    type_uid: DETECTION_FINDING * 100 + state.activity_id,
    time: Date.parse(group.dismissed_at ?? group.last_seen),
    start_time: Date.parse(group.first_event_at),
    severity_id: SEVERITY_IDS[severity],
    message: group.summary,
    count: group.count,
    comment: group.note ?? undefined,
    verdict_id: verdict ? VERDICT_IDS[verdict] : undefined,
    assignee: group.assignee_id ? { uid: group.assignee_id, name: group.assignee_name } : undefined,
    metadata: {
      version: '1.4.0',
      profiles: ['host', 'incident'],
      product: { name: productName, vendor_name: productName },
      tenant_uid: group.organization_id,
    },
    finding_info: {
      uid: group.entity_id,
      title: rule.title,
      desc: group.summary,
      types: [group.variant],
      first_seen_time: Date.parse(group.first_seen),
      last_seen_time: Date.parse(group.last_seen),
      src_url: queueLink(publicUrl, group.variant, group.organization_id, group.entity_id),
      analytic: { type_id: 1, uid: rule.id, name: rule.title },
      attacks: rule.technique && [attackOf(rule.technique)],
    },
    device: {
      type_id: 0,
      uid: group.agent_id,
      hostname: group.hostname,
      name: group.agent_name ?? undefined,
      org: { uid: group.organization_id, name: group.organization_name },
    },
    evidences: evidencesOf(group),
    unmapped: {
      attribution: group.attribution,
      drill: group.drill,
      file_count: group.file_count,
      folder: group.folder ?? undefined,
      incident_id: group.incident_id ?? undefined,
      response: group.response.action,
      script: process.script,
      process: process.pid === undefined ? process : undefined,
    },
  };
}
