/** What the `manage` scope gives a key, and what it withholds. */
import type { KeyScope } from '@redoubt/shared-contracts/api-keys';
import type { Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { forbidden } from '../../core/http/api-error';
import type { KeyCaller } from './callers';

export const NOT_ON_PLATFORM =
  'The manage scope is for a provider or a client. In the superadmin organization it would reach every organization';

/** The key as an admin. It is one only on the routes that are open to this scope. */
export function asManager(caller: KeyCaller): KeyCaller {
  const { grants } = caller.access;
  // Its organization can have changed kind since the key was made.
  if (grants.some(({ organization_type }) => organization_type === 'superadmin'))
    throw forbidden('scope_required', `${NOT_ON_PLATFORM}.`);
  return { ...caller, access: { grants: grants.map((grant) => ({ ...grant, role: 'admin' })) } };
}

/** A key can see, make and change only keys that send data in. */
export function mayHandleKey({ kind }: Actor, scopes: KeyScope[]): boolean {
  return kind !== 'key' || scopes.every((scope) => scope === 'enroll' || scope === 'ingest');
}

/** For a key that was let in before its transaction began. */
export async function requireStillManaging(db: Queries, keyId: string | null): Promise<void> {
  const key = await db
    .selectFrom('api_keys')
    .select(['status', 'scopes'])
    .where('id', '=', keyId)
    .executeTakeFirst();
  if (key?.status === 'active' && key.scopes.includes('manage')) return;
  throw forbidden('scope_required', 'The API key was revoked, or no longer has the manage scope');
}
