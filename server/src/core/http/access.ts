import type { KeyScope } from '@redoubt/shared-contracts/api-keys';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { Role } from '@redoubt/shared-contracts/organizations';

/** What a signed-in user must have done first. The terms come before MFA. */
export type Prerequisites = 'none' | 'terms' | 'terms and mfa';

export type RequestPart = 'params' | 'query' | 'body';

interface OpenToManage {
  /** API keys with the `manage` scope may call too, and act as an admin. */
  manage?: true;
}

interface MemberOptions extends OpenToManage {
  /** API keys with this scope may call too. */
  key?: 'read' | 'write';
  /** A request field that names the organization, in place of the header. */
  organizationFrom?: [RequestPart | RequestPart[], string];
}

/** Who may call a route. Every route has one, as `config.access`. */
export type Access =
  | { who: 'anyone' }
  | (OpenToManage & {
      who: 'user';
      prerequisites: Prerequisites;
      key?: 'read' | 'publish';
      changesAccount?: true;
      staff?: 'employee' | 'platform admin';
    })
  | ({ who: 'member'; role: Role } & MemberOptions)
  | { who: 'key'; key: KeyScope }
  | { who: 'agent' };

declare module 'fastify' {
  interface FastifyContextConfig {
    access?: Access;
    /** The call exists only for organizations that have this variant turned on. */
    variant?: Variant;
  }
}

export const anyone: Access = { who: 'anyone' };
export const enrolledAgent: Access = { who: 'agent' };

export function signedIn(
  prerequisites: Prerequisites,
  options: OpenToManage & { key?: 'read' } = {},
): Access {
  return { who: 'user', prerequisites, ...options };
}

/** For an account's password, MFA and links, which a single sign-on session may not change. */
export const accountHolder: Access = { who: 'user', prerequisites: 'terms', changesAccount: true };

export const employee: Access = { who: 'user', prerequisites: 'terms and mfa', staff: 'employee' };
export const platformAdmin = {
  who: 'user',
  prerequisites: 'terms and mfa',
  staff: 'platform admin',
} satisfies Access;

/** For releases. A key is further limited to the remotes that it names. */
export const publisher: Access = { ...platformAdmin, key: 'publish' };

/** A user who has met both prerequisites, and has at least this role in the request's organization. */
export function member(role: Role, options: MemberOptions = {}): Access {
  return { who: 'member', role, ...options };
}

export function keyWith(key: KeyScope): Access {
  return { who: 'key', key };
}

export const reader = member('viewer', { key: 'read' });
export const responder = member('analyst', { key: 'write' });

/** For an organization's configuration, which a `manage` key reads and changes. */
export const configurationReader = member('viewer', { key: 'read', manage: true });
export const manager = member('admin', { manage: true });

/** Any one of them lets a key in. */
export function keyScopesOf(access: Access): KeyScope[] {
  const own = 'key' in access && access.key ? [access.key] : [];
  return 'manage' in access ? [...own, 'manage'] : own;
}

export function describeAccess(access: Access): string {
  const scopes = keyScopesOf(access).join(' or ');
  const key = scopes && `an API key with the ${scopes} scope`;
  const staff =
    'staff' in access && (access.staff === 'employee' ? 'an employee' : 'a platform admin');
  const people = {
    anyone: 'anyone',
    user: `a signed-in user${'changesAccount' in access ? ', but not by single sign-on' : ''}`,
    member: `a user with at least the ${'role' in access ? access.role : ''} role`,
    key: undefined,
    agent: 'an enrolled agent',
  }[access.who];
  return [staff || people, key].filter(Boolean).join(', or ');
}
