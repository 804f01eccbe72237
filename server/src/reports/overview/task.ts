import type { Severity, Variant } from '@redoubt/shared-contracts/findings';
import type { Role } from '@redoubt/shared-contracts/organizations';
import type { OverviewTask } from '@redoubt/shared-contracts/overview';
import { atLeast, type AccessibleOrganization } from '../../identity/access/organization-access';

/** What one reading of the overview covers. */
export interface Survey {
  /** By id. */
  organizations: Map<string, AccessibleOrganization>;
  ids: string[];
  /** The organizations whose tasks need their `subjects`, which for a whole fleet would be long. */
  detailedIds: string[];
  variant: Variant;
  now: Date;
}

export interface Task extends Pick<OverviewTask, 'key' | 'kind' | 'title' | 'reason' | 'cure'> {
  organization_id: string;
  severity?: Severity;
  /** Among the tasks of one kind, the heaviest comes first. */
  weight: number;
  /** What it is about. One that was not there when the task was put off brings it back. */
  subjects: string[];
}

export function organizationIn({ organizations }: Survey, id: string): AccessibleOrganization {
  return organizations.get(id) as AccessibleOrganization;
}

export function idsWithRole(survey: Survey, role: Role): string[] {
  return survey.ids.filter((id) => atLeast(organizationIn(survey, id).role, role));
}

/** The variant that was asked for, unless the organization has only the other. */
export function variantOf({ variants }: AccessibleOrganization, wanted: Variant): Variant {
  return variants.includes(wanted) ? wanted : (variants[0] ?? wanted);
}

/** A screen of the console, for this organization alone: a provider's would also show its clients' rows. */
export function screenOf(
  { entity_id, organization_type }: AccessibleOrganization,
  path: string,
  filters: Record<string, string> = {},
): string {
  const query = new URLSearchParams({ ...filters, org: entity_id });
  if (organization_type !== 'client') query.set('scope', 'organization');
  return `${path}?${query.toString()}`;
}

/** Both variants have this screen, each under its own path. */
export function variantScreenOf(
  organization: AccessibleOrganization,
  path: string,
  filters?: Record<string, string>,
): string {
  const prefix = variantOf(organization, 'ransomware') === 'wiper' ? '/wiper' : '';
  return screenOf(organization, prefix + path, filters);
}
