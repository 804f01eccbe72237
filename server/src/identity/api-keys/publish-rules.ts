/** Who may make or change a key of the `publish` scope, and what such a key must look like. */
import type { Config } from '../../core/config/config';
import { asOwner, type Queries } from '../../core/database/database';
import { badField, forbidden } from '../../core/http/api-error';
import { isMakerPlatformAdmin, makerLostRights } from '../access/publish-scope';
import type { Scope } from '../access/scope';
import type { KeyRow } from './list';

type Wanted = Pick<KeyRow, 'label' | 'status' | 'scopes' | 'remotes' | 'expires_at'>;

interface Saving {
  config: Config;
  tx: Queries;
  scope: Scope;
  byPlatformAdmin: boolean;
}

const publishes = ({ scopes }: Wanted): boolean => scopes.includes('publish');

function onlyDeactivates(stored: KeyRow, wanted: Wanted): boolean {
  return (
    JSON.stringify({ ...stored, ...wanted }) === JSON.stringify({ ...stored, status: 'inactive' })
  );
}

export async function requirePublishRules(
  { config, tx, scope, byPlatformAdmin }: Saving,
  wanted: Wanted,
  stored?: KeyRow,
): Promise<void> {
  if (!publishes(wanted) && !(stored && publishes(stored))) {
    if (wanted.remotes.length) throw badField('remotes', 'Only the publish scope takes remotes');
    return;
  }
  // Any admin may stop a key that has leaked.
  if (stored && onlyDeactivates(stored, wanted)) return;
  if (!byPlatformAdmin) {
    throw forbidden(
      'role_required',
      'Only a platform admin can make, change or activate a key with the publish scope',
    );
  }
  if (scope.organization.organization_type !== 'superadmin')
    throw badField('scopes', 'The publish scope is for keys of the superadmin organization');
  // Someone who is no platform admin may know the secret of a key that exists.
  if (stored && publishes(stored) !== publishes(wanted))
    throw badField('scopes', 'A key cannot gain or lose the publish scope. Make a new key');
  if (wanted.scopes.length > 1)
    throw badField('scopes', 'A key with the publish scope can have no other scope');
  if (!wanted.remotes.length) throw badField('remotes', 'Name at least one remote');
  if (stored && !(await asOwner(tx, () => isMakerPlatformAdmin(config, tx, stored))))
    throw makerLostRights();
}
