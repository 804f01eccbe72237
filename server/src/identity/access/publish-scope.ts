/** What the `publish` scope gives a key: its maker's right to ship, for the remotes that it names. */
import type { Actor } from '../../core/audit/audit';
import type { Config } from '../../core/config/config';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { forbidden, type ApiError } from '../../core/http/api-error';
import { isPlatformAdmin } from './account';

/** Its maker has seen its secret, and would otherwise keep the right to run code as every user. */
export async function isMakerPlatformAdmin(
  config: Config,
  db: Queries,
  { created_by_id }: Pick<Row<'api_keys'>, 'created_by_id'>,
): Promise<boolean> {
  const users = db.selectFrom('users').selectAll();
  const maker = await users.where('id', '=', created_by_id).executeTakeFirst();
  return !!maker && isPlatformAdmin(config, maker);
}

export function makerLostRights(): ApiError {
  return forbidden(
    'key_blocked',
    'Whoever made this API key is no longer a platform admin. A platform admin can make a new one under API Keys.',
  );
}

/** For a caller whom `publisher` let in. Undefined for a platform admin, who may ship any. */
export async function allowedRemotes(
  config: Config,
  db: Queries,
  actor: Actor,
): Promise<string[] | undefined> {
  if (actor.kind !== 'key') return undefined;
  const key = await db
    .selectFrom('api_keys')
    .innerJoin('organizations', 'organizations.id', 'api_keys.organization_id')
    .select(['remotes', 'api_keys.created_by_id'])
    .where('api_keys.id', '=', actor.id)
    .where('api_keys.status', '=', 'active')
    .where('organization_type', '=', 'superadmin')
    .executeTakeFirst();
  if (!key) {
    throw forbidden(
      'scope_required',
      'The API key was revoked, or its organization is no longer a superadmin one',
    );
  }
  if (!(await isMakerPlatformAdmin(config, db, key))) throw makerLostRights();
  return key.remotes;
}

export async function requireRemote(
  config: Config,
  db: Queries,
  actor: Actor,
  name: string,
): Promise<void> {
  const allowed = await allowedRemotes(config, db, actor);
  if (!allowed || allowed.includes(name)) return;
  throw forbidden(
    'remote_forbidden',
    `The API key is for ${allowed.join(', ')}, and not for ${name}. A platform admin can add it under API Keys.`,
  );
}
