import type { ApiKey } from '@redoubt/shared-contracts/api-keys';
import { contentRevision } from '../../core/audit/edit-conflict';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import type { Services } from '../../core/services';
import { isoOrNull } from '../../core/time';
import { mayHandleKey } from '../access/manage-scope';
import { isMakerPlatformAdmin } from '../access/publish-scope';
import type { Scope } from '../access/scope';

export type KeyRow = Row<'api_keys'>;

export function keysOf(tx: Queries, organizationId: string): Promise<KeyRow[]> {
  return tx
    .selectFrom('api_keys')
    .selectAll()
    .where('organization_id', '=', organizationId)
    .orderBy('created_at', 'desc')
    .orderBy('id')
    .execute();
}

export function presentKey(key: KeyRow, others: KeyRow[] = []): ApiKey {
  return {
    entity_id: key.id,
    organization_id: key.organization_id,
    label: key.label,
    status: key.status,
    scopes: key.scopes,
    ...(key.scopes.includes('publish') && { remotes: key.remotes }),
    secret_prefix: key.secret_prefix,
    revision: contentRevision(key.label, key.status, key.scopes, key.expires_at, ...key.remotes),
    parentId: key.parent_id,
    created_by: key.created_by,
    created_at: key.created_at.toISOString(),
    expires_at: isoOrNull(key.expires_at),
    last_used_at: isoOrNull(key.last_used_at),
    children: others
      .filter((other) => other.parent_id === key.id)
      .map((child) => presentKey(child)),
  };
}

export async function listKeys({ config, database }: Services, scope: Scope): Promise<ApiKey[]> {
  const keys = await database.scoped(scope.organizationIds, (tx) =>
    keysOf(tx, scope.organization.entity_id),
  );
  return Promise.all(
    keys
      .filter((key) => !key.parent_id && mayHandleKey(scope.actor, key.scopes))
      .map(async (key) => ({
        ...presentKey(key, keys),
        ...(key.scopes.includes('publish') && {
          is_blocked: !(await isMakerPlatformAdmin(config, database.unscoped, key)),
        }),
      })),
  );
}
