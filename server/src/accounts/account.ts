import type { User } from '@redoubt/shared-contracts/auth';
import { organizationsInReach, type Reach } from '../access/reach';
import type { Actor } from '../audit/audit';
import type { Config } from '../config/config';
import type { Queries } from '../database/database';
import type { Row } from '../database/tables';
import type { Services } from '../services';

export type UserRow = Row<'users'>;
export type Account = UserRow & { reach: Reach };

export async function loadAccount(db: Queries, user: UserRow): Promise<Account> {
  const grants = await db
    .selectFrom('memberships')
    .innerJoin('organizations', 'organizations.id', 'memberships.organization_id')
    .select(['organization_id', 'organization_type', 'role'])
    .where('user_id', '=', user.id)
    .orderBy('serial')
    .execute();
  return { ...user, reach: { grants, everywhere: user.is_employee ? 'analyst' : undefined } };
}

/** Holds the row until the transaction ends, so that changes to one account take turns. */
export function lockUser(tx: Queries, id: string): Promise<UserRow> {
  const query = tx.selectFrom('users').selectAll().where('id', '=', id);
  return query.forNoKeyUpdate().executeTakeFirstOrThrow();
}

export function updateUser(tx: Queries, id: string, changes: Partial<UserRow>): Promise<UserRow> {
  const query = tx.updateTable('users').set(changes).where('id', '=', id);
  return query.returningAll().executeTakeFirstOrThrow();
}

function fullName(user: UserRow): string {
  return `${user.first_name} ${user.last_name}`.trim() || user.email;
}

export function actorFor(user: UserRow, address: string | null): Actor {
  return { kind: 'user', id: user.id, name: fullName(user), address };
}

export function hasAcceptedTerms(config: Config, user: UserRow): boolean {
  return user.terms_version === config.terms.version;
}

export function isMfaRequired(config: Config, { is_employee, reach }: Account): boolean {
  const isSuperadmin = reach.grants.some((grant) => grant.organization_type === 'superadmin');
  return config.enforceAdminMfa && (is_employee || isSuperadmin);
}

export function mustEnrolMfa(config: Config, account: Account): boolean {
  return isMfaRequired(config, account) && !account.mfa_secret;
}

export async function presentUser({ config, database }: Services, user: UserRow): Promise<User> {
  const account = await loadAccount(database.unscoped, user);
  const held = account.reach.grants.map((grant) => grant.organization_id);
  const organizations = await organizationsInReach(database.unscoped, account.reach, held);
  organizations.sort((one, other) => held.indexOf(one.entity_id) - held.indexOf(other.entity_id));
  return {
    entity_id: user.id,
    email: user.email,
    user_name: fullName(user),
    first_name: user.first_name,
    last_name: user.last_name,
    full_name: fullName(user),
    profileImage: null,
    verified: user.verified ? 1 : 0,
    mfa_enabled: !!user.mfa_secret,
    mfa_verified: !!user.mfa_secret,
    mfa_required: isMfaRequired(config, account),
    latest_clickwrap_accepted: hasAcceptedTerms(config, user) ? 1 : 0,
    organizations,
    is_employee: user.is_employee,
    is_platform_admin:
      user.is_owner || (user.verified && config.platformAdmins.includes(user.email)),
    isUserOfMssp: organizations.some(({ organization_type }) => organization_type === 'mssp'),
  };
}
