/** Organizations themselves: their names, contacts and variants. */
import type {
  DeclaredCustomer,
  DeclaredOrganization,
} from '@redoubt/shared-contracts/configuration';
import { RESTORE_DAYS } from '@redoubt/shared-contracts/limits';
import { conflict } from '../../../core/http/api-error';
import { createOrganization, updateOrganization } from '../../../tenancy/organizations/changes';
import { deleteOrganization } from '../../../tenancy/organizations/deletion';
import { counted } from '../../../triage/wording';
import { contactOf } from '../declared';
import { nameKey } from '../names';
import { readHosts, type Details } from '../state';
import { differences, type Fields } from './compare';
import type { Planner } from './planner';

function fieldsFor(
  stored: Details | undefined,
  { name, variants, contact = {} }: DeclaredOrganization,
): Fields {
  const ofContact = differences(stored && contactOf(stored), contact);
  return [
    ...differences(stored, { name, variants }),
    ...ofContact.map((each) => ({ ...each, field: `contact.${each.field}` })),
  ];
}

function bodyFor({
  variants,
  contact: { phone, ...contact } = {},
}: DeclaredOrganization): Omit<
  Parameters<typeof createOrganization>[2],
  'organization_name' | 'organization_type'
> {
  return { ...contact, contact_phone: phone, variants };
}

export function planDetails(
  planner: Planner,
  kind: 'organization' | 'customer',
  stored: Details,
  wanted: DeclaredOrganization,
): void {
  const fields = fieldsFor(stored, wanted);
  if (!fields.length) return;
  planner.add({
    action: 'change',
    kind,
    name: planner.name,
    fields,
    path: [],
    claims: wanted.name === stored.name ? undefined : wanted.name,
    run: ({ services, access, scope }) =>
      updateOrganization(services, access, scope, {
        ...bodyFor(wanted),
        organization_name: wanted.name,
      }),
  });
}

/** The planner starts in the provider, and moves to the new customer. */
export function planNewCustomer(planner: Planner, wanted: DeclaredCustomer): void {
  const { name } = wanted;
  const hasDeletedNamesake = planner.shared.snapshot.deletedCustomers
    .map(nameKey)
    .includes(nameKey(name));
  planner.organization = planner.add({
    action: 'add',
    kind: 'customer',
    name,
    fields: fieldsFor(undefined, wanted),
    path: [],
    claims: name,
    notes: async () =>
      hasDeletedNamesake
        ? [
            'A deleted customer has this name. This makes a new, empty one; to have the old one back, restore it in the console.',
          ]
        : [],
    run: ({ services, access, scope: { actor } }) =>
      createOrganization(
        services,
        { actor, access },
        { ...bodyFor(wanted), organization_name: name, organization_type: 'client' },
      ),
  });
}

/** A misspelt name must never shut a working fleet out, so a customer that has hosts is refused. */
export function planDeletion(planner: Planner, isAskedFor: boolean): void {
  const { name } = planner;
  const step = planner.prune(
    {
      action: 'remove',
      kind: 'customer',
      name,
      path: ['customers'],
      notes: async () => [
        `Its people and keys are shut out at once. It can be restored for ${RESTORE_DAYS} days.`,
      ],
      async run({ services, access, scope }) {
        const { length } = await readHosts(services, scope.organization.entity_id);
        if (length)
          throw conflict(
            'customer_has_hosts',
            `${name} is not in the file, but has ${counted(length, 'host')}. List it, or delete it in the console.`,
          );
        await deleteOrganization(services, access, scope);
      },
    },
    isAskedFor,
  );
  planner.releases(step, planner.stored.rules);
}
