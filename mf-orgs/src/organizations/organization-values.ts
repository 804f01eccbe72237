import type { Variant } from '@redoubt/shared-contracts/findings';
import type { FootprintChoices } from '@redoubt/shared-contracts/footprint';
import type { Organization, OrganizationType } from '@redoubt/shared-contracts/organizations';
import { emailProblem, type FormErrors } from '@redoubt/shared-ui';

export const KINDS: Record<OrganizationType, string> = {
  client: 'Client',
  mssp: 'Provider',
  superadmin: 'Super admin',
};

/** The form's fields, named as the API names them. */
export interface OrganizationValues {
  organization_name: string;
  organization_type: OrganizationType;
  /** Empty for none. */
  managed_by: string;
  variants: Variant[];
  first_name: string;
  last_name: string;
  email: string;
  contact_phone: string;
  slack_hook_url: string;
  /** For a move. */
  footprint_choices?: FootprintChoices;
}

export function valuesOf(organization: Partial<Organization>): OrganizationValues {
  return {
    organization_name: organization.name ?? '',
    organization_type: organization.organization_type ?? 'client',
    managed_by: organization.managed_by ?? '',
    variants: organization.variants ?? ['ransomware', 'wiper'],
    first_name: organization.first_name ?? '',
    last_name: organization.last_name ?? '',
    email: organization.contact_email ?? '',
    contact_phone: organization.contact_phone ?? '',
    slack_hook_url: organization.slack_hook_url ?? '',
  };
}

export function describe(row: Organization): Record<string, string> {
  return {
    Name: row.name,
    Kind: KINDS[row.organization_type],
    'Managed by': row.managed_by_name ?? '',
    'Watch for': row.variants.join(', '),
    Contact: `${row.first_name} ${row.last_name}`.trim(),
    "Contact's email": row.contact_email,
    "Contact's phone": row.contact_phone,
    'Slack webhook URL': row.slack_hook_url,
  };
}

export function validateOrganization(values: OrganizationValues): FormErrors<OrganizationValues> {
  const hook = values.slack_hook_url.trim();
  return {
    organization_name: !values.organization_name.trim() && 'Enter a name',
    variants: values.variants.length === 0 && 'Keep at least one on',
    email: Boolean(values.email.trim()) && emailProblem(values.email),
    slack_hook_url:
      Boolean(hook) &&
      !/^https?:\/\/\S+$/.test(hook) &&
      'Enter an address that starts with https://',
  };
}

export function providerOf({ organization_type, managed_by }: OrganizationValues): string | null {
  return (organization_type === 'client' && managed_by) || null;
}

/** How the row looks until the server has answered. */
export function expectedFields(
  values: OrganizationValues,
  all: readonly Organization[],
): Partial<Organization> {
  const { organization_name, email, footprint_choices, ...same } = values;
  const provider = all.find(({ entity_id }) => entity_id === providerOf(values));
  return {
    ...same,
    name: organization_name.trim(),
    contact_email: email,
    managed_by: provider?.entity_id ?? null,
    managed_by_name: provider?.name ?? null,
    is_managed: Boolean(provider),
  };
}

export function expectedRow(
  values: OrganizationValues,
  all: readonly Organization[],
): Organization {
  return {
    role: 'admin',
    global_agent_settings: { alert_only_mode: true, wiper_alert_only_mode: true },
    created_at: new Date().toISOString(),
    open_alerts: 0,
    open_wiper_alerts: 0,
    agents_total: 0,
    agents_online: 0,
    agents_silent: 0,
    ...expectedFields(values, all),
  } as Organization;
}
