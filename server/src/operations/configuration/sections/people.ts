import type { DeclaredPerson } from '@redoubt/shared-contracts/configuration';
import { readFootprint } from '../../../tenancy/footprint/of-member';
import { changeRole, removeMember } from '../../../tenancy/members/changes';
import { invite } from '../../../tenancy/members/invite';
import { formerLimit } from '../../../tenancy/organizations/customer-limit';
import { customerNames } from '../declared';
import type { Person } from '../state';
import type { Reference, Step, StepContext } from '../steps';
import { asSet, differences, pairUp, type Fields, type Pair } from './compare';
import type { Draft, Planner } from './planner';

/** A customer as it will be once the file is applied. */
export interface NamedCustomer {
  name: string;
  id?: string;
  reference: Reference;
}

interface Limit {
  /** Null is all customers. Undefined leaves it as it is. */
  references?: Reference[] | null;
  fields: Fields;
}

function planLimit(
  planner: Planner,
  { path, wanted, stored }: Pair<DeclaredPerson, Person>,
  customers: NamedCustomer[],
): Limit {
  const { snapshot } = planner.shared;
  const listed = wanted.customers ?? (wanted.role === 'admin' ? 'all' : undefined);
  const had = stored?.customers?.filter((id) => snapshot.customers.some((each) => each.id === id));
  const before = had ? customerNames(snapshot, had) : 'all';
  if (!listed) return { fields: [] };
  if (listed === 'all')
    return { references: null, fields: had ? [{ field: 'customers', before, after: 'all' }] : [] };
  if (planner.isCustomer || !snapshot.isProvider) {
    planner.problem(
      [...path, 'customers'],
      "Only a provider's own people can be limited to customers.",
    );
    return { fields: [] };
  }

  const named = new Set(
    listed.flatMap(
      (name, index) =>
        customers.find(({ id }) => id === name) ??
        planner.find([...path, 'customers', index], 'customer', name, customers) ??
        [],
    ),
  );
  const references = [...named].map(({ reference }) => reference);
  const isSame = had?.length === references.length && had.every((id) => references.includes(id));
  const after = asSet([...named].map(({ name }) => name));
  return {
    references,
    fields: isSame ? [] : [{ field: 'customers', before: stored ? before : null, after }],
  };
}

function draftFor(
  planner: Planner,
  pair: Pair<DeclaredPerson, Person>,
  customers: NamedCustomer[],
): Draft | undefined {
  const { path, wanted, stored } = pair;
  const { email, role, first_name = '', last_name = '' } = wanted;
  const { references, fields: limited } = planLimit(planner, pair, customers);
  const limit = ({ idOf }: StepContext): string[] | null | undefined =>
    references && references.map(idOf);
  const fields = [...differences(stored, { role }), ...limited];
  const common = { kind: 'person', name: email, fields, path, needs: references ?? [] } as const;
  if (!stored) {
    return {
      ...common,
      action: 'add',
      invites: email,
      notes: async ({ services, scope }) =>
        references === undefined &&
        (await formerLimit(services.database.unscoped, scope.organization, email))
          ? ['They were limited to chosen customers before, and will be again.']
          : [],
      run: (context) =>
        invite(context.services, context.scope, {
          email,
          role,
          first_name,
          last_name,
          customers: limit(context),
        }),
    };
  }
  if (!fields.length) return undefined;
  return {
    ...common,
    action: 'change',
    revokes: true,
    run: (context) =>
      changeRole(context.services, context.scope, context.access, {
        user_id: stored.id,
        role,
        customers: limit(context),
      }),
  };
}

/** Nothing goes that the plan does not list, so what they set up stays, and the plan says so. */
async function leftovers(
  { services, scope }: StepContext,
  { id, isMember }: Person,
): Promise<string[]> {
  const items = isMember ? (await readFootprint(services, scope, id)).items : [];
  return items
    .filter((item) => item.revoked_by_default)
    .map(
      (item) =>
        `Stays, unless you remove them in the console: ${item.description}, in ${item.organization_name}`,
    );
}

export function planPeople(
  planner: Planner,
  listed: DeclaredPerson[],
  customers: NamedCustomer[],
): void {
  const keyOf = ({ email }: { email: string }): string => email;
  const { pairs, unlisted } = pairUp(
    planner,
    { key: 'people', noun: 'person', identity: 'address', keyOfWanted: keyOf, keyOfStored: keyOf },
    listed,
    planner.stored.people,
  );
  // Whether an admin is left depends on every change of admins before, so new ones come first.
  const ofAdmins: Step[] = [];
  const isAdmin = ({ wanted }: Pair<DeclaredPerson, Person>): number =>
    Number(wanted.role === 'admin');
  for (const pair of pairs.toSorted((one, other) => isAdmin(other) - isAdmin(one))) {
    const draft = draftFor(planner, pair, customers);
    if (!draft) continue;
    const wasAdmin = pair.stored?.role === 'admin';
    const step = planner.add({
      ...draft,
      needs: [...(draft.needs ?? []), ...(wasAdmin ? ofAdmins : [])],
    });
    if (pair.stored?.isMember && (wasAdmin || isAdmin(pair))) ofAdmins.push(step);
  }
  for (const person of unlisted) {
    const step = planner.prune({
      action: 'remove',
      kind: 'person',
      name: person.email,
      path: ['people'],
      revokes: true,
      needs: person.role === 'admin' ? ofAdmins : [],
      notes: (context) => leftovers(context, person),
      run: ({ services, scope, access }) =>
        removeMember(services, scope, access, { user_id: person.id, revoke_footprint: false }),
    });
    if (step && person.role === 'admin') ofAdmins.push(step);
  }
}
