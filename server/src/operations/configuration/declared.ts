/** Stored things in a file's words, which both a plan and an export show. */
import type { DeclaredOrganization, DeclaredRule } from '@redoubt/shared-contracts/configuration';
import type { Row } from '../../core/database/tables';
import { CONDITIONS, type Conditions } from '../../core/database/tables/allow-list';
import type { Entry } from '../../policy/allow-rules/rules';
import type { Channel } from '../../triage/notifications/channels';
import { ambiguousAmong, nameKey } from './names';
import type { Snapshot } from './snapshot';
import type { Contents, Details } from './state';

/** As for `PUT /process-list/allow`. */
export const DEFAULT_VARIANT = 'ransomware';

export const customerKey = ({ name }: { name: string }): string => nameKey(name);
export const channelKey = ({ label }: Channel): string => nameKey(label);

/** An entry is known by its conditions and whom it covers, since names repeat. */
export function entryKey(
  entry: Partial<Conditions> & Pick<Entry, 'hidden' | 'all_customers'>,
): string {
  const { variant = DEFAULT_VARIANT, hidden, all_customers } = entry;
  return JSON.stringify([
    variant,
    hidden,
    all_customers,
    CONDITIONS.map((name) => entry[name] || null),
  ]);
}

/** A client's own key neither sees nor prunes what its provider has hidden. */
export function visibleEntries({ isProvider }: Snapshot, { entries }: Contents): Entry[] {
  return entries.filter(({ hidden }) => isProvider || !hidden);
}

export function contactOf({
  first_name,
  last_name,
  contact_email,
  contact_phone,
}: Details): NonNullable<DeclaredOrganization['contact']> {
  return { first_name, last_name, email: contact_email, phone: contact_phone };
}

/** Of those that are not deleted. One whose name another has too is given by its id. */
export function customerNames({ customers }: Snapshot, ids: string[]): string[] {
  const isAmbiguous = ambiguousAmong(customers, customerKey);
  return customers
    .filter(({ id }) => ids.includes(id))
    .map((customer) => (isAmbiguous(customer) ? customer.id : customer.name));
}

export function declaredRule(
  { interpreters, sharedGroups }: Snapshot,
  { groups }: Contents,
  rule: Row<'script_policies'>,
): DeclaredRule {
  const nameIn = (all: { id: string; name: string }[], id: string | null): string | undefined =>
    all.find((each) => each.id === id)?.name;
  const { name, action, enabled, shared, hostgroup_id, script_pattern } = rule;
  const host_group = nameIn(groups, hostgroup_id);
  return {
    name,
    action,
    enabled,
    shared,
    host_group,
    provider_host_group: host_group ? undefined : nameIn(sharedGroups, hostgroup_id),
    interpreter: nameIn(interpreters, rule.exec_script_id),
    script_pattern,
  };
}
