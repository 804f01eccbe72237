/** All that a configuration file can say of an organization, as it is stored. */
import type { Role } from '@redoubt/shared-contracts/organizations';
import { asOwner, type Queries } from '../../core/database/database';
import { among, chunksOf } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import { ENTRY_COLUMNS } from '../../core/database/tables/allow-list';
import type { Services } from '../../core/services';
import type { Entry } from '../../policy/allow-rules/rules';
import { hostsIn, type PolicyHost } from '../../policy/editing/hosts';

/** Organizations in one transaction. */
const READ_AT_ONCE = 25;

const DETAILS = [
  'name',
  'first_name',
  'last_name',
  'contact_email',
  'contact_phone',
  'variants',
] as const;

export interface Person {
  /** The user's, or the invitation's. */
  id: string;
  email: string;
  first_name: string;
  last_name: string;
  role: Role;
  /** Null for all. */
  customers: string[] | null;
  isMember: boolean;
}

export interface Contents {
  policy: Pick<Row<'organization_policies'>, 'settings' | 'client_settings' | 'locked'>;
  people: Person[];
  groups: Row<'host_groups'>[];
  rules: Row<'script_policies'>[];
  entries: Entry[];
  channels: Row<'notification_channels'>[];
}

export type Details = Pick<Row<'organizations'>, (typeof DETAILS)[number]>;
export type OrganizationState = Contents & Details & { id: string; managed_by: string | null };

export const NO_CONTENTS: Contents = {
  policy: { settings: {}, client_settings: {}, locked: [] },
  people: [],
  groups: [],
  rules: [],
  entries: [],
  channels: [],
};

type Owned<Value> = Value & { organization_id: string };

async function peopleIn(tx: Queries, ids: string[]): Promise<Owned<Person>[]> {
  const shown = [
    'organization_id',
    'id',
    'email',
    'first_name',
    'last_name',
    'role',
    'customers',
  ] as const;
  const members = await asOwner(tx, () =>
    tx
      .selectFrom('memberships')
      .innerJoin('users', 'users.id', 'user_id')
      .select(shown)
      .where(among('organization_id', ids))
      .orderBy('email')
      .execute(),
  );
  const invited = await tx
    .selectFrom('invitations')
    .select(shown)
    .where(among('organization_id', ids))
    .orderBy('email')
    .execute();
  const keyOf = ({ organization_id, email }: Owned<{ email: string }>): string =>
    `${organization_id} ${email}`;
  const joined = new Set(members.map(keyOf));
  return [
    ...members.map((member) => ({ ...member, isMember: true })),
    ...invited
      .filter((each) => !joined.has(keyOf(each)))
      .map((each) => ({ ...each, isMember: false })),
  ];
}

async function statesIn(tx: Queries, ids: string[]): Promise<OrganizationState[]> {
  const theirs = among('organization_id', ids);
  const organizations = await tx
    .selectFrom('organizations')
    .select(['id', 'managed_by', ...DETAILS])
    .where(among('id', ids))
    .where('deleted_at', 'is', null)
    .execute();
  const policies = await tx
    .selectFrom('organization_policies')
    .select(['organization_id', 'settings', 'client_settings', 'locked'])
    .where(theirs)
    .execute();
  const people = await peopleIn(tx, ids);
  const groups = await tx
    .selectFrom('host_groups')
    .selectAll()
    .where(theirs)
    .orderBy('priority')
    .execute();
  const rules = await tx
    .selectFrom('script_policies')
    .selectAll()
    .where(theirs)
    .orderBy('priority')
    .execute();
  const entries = await tx
    .selectFrom('allow_entries')
    .select(ENTRY_COLUMNS)
    .where(theirs)
    .orderBy('created_at')
    .orderBy('id')
    .execute();
  const channels = await tx
    .selectFrom('notification_channels')
    .selectAll()
    .where(theirs)
    .orderBy('created_at')
    .orderBy('id')
    .execute();

  return organizations.map((organization) => {
    const own = <Item extends Owned<object>>(all: Item[]): Item[] =>
      all.filter(({ organization_id }) => organization_id === organization.id);
    const { settings, client_settings, locked } = own(policies)[0] ?? NO_CONTENTS.policy;
    return {
      ...organization,
      policy: { settings, client_settings, locked },
      people: own(people),
      groups: own(groups),
      rules: own(rules),
      entries: own(entries),
      channels: own(channels),
    };
  });
}

/** In short transactions. A deleted organization is left out. */
export async function readStates(
  { database }: Services,
  ids: string[],
): Promise<OrganizationState[]> {
  const states: OrganizationState[] = [];
  for (const chunk of chunksOf(ids, READ_AT_ONCE))
    states.push(...(await database.scoped(chunk, (tx) => statesIn(tx, chunk))));
  return states;
}

export function readHosts({ database }: Services, organizationId: string): Promise<PolicyHost[]> {
  return database.scoped([organizationId], (tx) => hostsIn(tx, [organizationId]));
}

export function customersOf(
  db: Queries,
  providerId: string,
): Promise<Pick<Row<'organizations'>, 'id' | 'name' | 'deleted_at'>[]> {
  return db
    .selectFrom('organizations')
    .select(['id', 'name', 'deleted_at'])
    .where('managed_by', '=', providerId)
    .execute();
}
