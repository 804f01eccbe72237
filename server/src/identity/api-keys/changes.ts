import { randomUUID } from 'node:crypto';
import type { ApiKey, deleteApiKeyBody, SaveApiKeyBody } from '@redoubt/shared-contracts/api-keys';
import type { z } from 'zod';
import { audit } from '../../core/audit/audit';
import { requireUnchanged } from '../../core/audit/edit-conflict';
import type { Queries } from '../../core/database/database';
import { badField, forbidden, notFound } from '../../core/http/api-error';
import { digest, newToken } from '../../core/secrets/tokens';
import type { Services } from '../../core/services';
import { after, DAY, storableTime } from '../../core/time';
import { lockAdminRights } from '../access/admin-rights-lock';
import { grantsScope } from '../access/callers';
import { mayHandleKey, NOT_ON_PLATFORM } from '../access/manage-scope';
import { withManaged, type Scope } from '../access/scope';
import { keysOf, presentKey, type KeyRow } from './list';
import { requirePublishRules } from './publish-rules';

const CHILD_LIFETIME = DAY;

type KeySettings = Pick<
  KeyRow,
  'label' | 'status' | 'scopes' | 'remotes' | 'expires_at' | 'parent_id'
>;

/** What the three kinds of change work with. */
interface Change extends Services {
  tx: Queries;
  scope: Scope;
}

interface Save extends Change {
  byPlatformAdmin: boolean;
}

function settingsOf({
  label,
  status,
  scopes,
  remotes,
  expires_at,
  parent_id,
}: KeyRow): KeySettings {
  return { label, status, scopes, remotes, expires_at, parent_id };
}

/** Only a key that publishes has remotes to record. */
function audited({ remotes, ...settings }: KeySettings): object {
  return remotes.length ? { ...settings, remotes } : settings;
}

function isUsable(key: KeySettings, now: Date): boolean {
  return key.status === 'active' && (!key.expires_at || key.expires_at > now);
}

const mayEnrol = (key: KeySettings, now: Date): boolean =>
  isUsable(key, now) && key.scopes.includes('enroll');
const mayRead = (key: KeySettings, now: Date): boolean =>
  isUsable(key, now) && grantsScope(key.scopes, 'read');

function applied(terms: KeySettings, body: SaveApiKeyBody, now: Date): KeySettings {
  let { expires_at } = terms;
  if (body.expires_at !== undefined) {
    expires_at = body.expires_at === null ? null : storableTime(body.expires_at);
    // An expired key may be sent back as it is, with only its label changed.
    if (expires_at && expires_at <= now && expires_at.getTime() !== terms.expires_at?.getTime()) {
      throw badField('expires_at', 'Choose a time in the future');
    }
  }
  const { label = terms.label, status = terms.status, scopes = terms.scopes } = body;
  const remotes = [...new Set(body.remotes ?? terms.remotes)].sort();
  return { ...terms, label, status, scopes: [...new Set(scopes)], remotes, expires_at };
}

function requireGrantable({ actor, organization }: Scope, { scopes }: KeySettings): void {
  if (!mayHandleKey(actor, scopes))
    throw forbidden('scope_forbidden', 'An API key can give only the enroll and ingest scopes');
  if (scopes.includes('manage') && organization.organization_type === 'superadmin')
    throw badField('scopes', NOT_ON_PLATFORM);
}

async function lockKey({ tx, scope }: Change, id: string): Promise<KeyRow> {
  const key = await tx
    .selectFrom('api_keys')
    .selectAll()
    .where('organization_id', '=', scope.organization.entity_id)
    .where('id', '=', id)
    .forUpdate()
    .executeTakeFirst();
  if (!key) throw notFound('The API key');
  if (mayHandleKey(scope.actor, key.scopes)) return key;
  throw forbidden(
    'scope_forbidden',
    'An API key can change only keys that have no scope but enroll and ingest',
  );
}

async function settingsOfChild(
  change: Change,
  parentId: string,
  label?: string,
): Promise<KeySettings> {
  const parent = await lockKey(change, parentId);
  if (parent.parent_id || !mayEnrol(parent, change.now())) {
    throw badField('parentId', 'Choose an active key that has the enroll scope and no parent');
  }
  const longest = after(change.now(), CHILD_LIFETIME);
  return {
    label: label ?? parent.label,
    status: 'active',
    scopes: ['enroll'],
    remotes: [],
    expires_at: parent.expires_at && parent.expires_at < longest ? parent.expires_at : longest,
    parent_id: parent.id,
  };
}

function settingsOfParent(body: SaveApiKeyBody, now: Date): KeySettings {
  if (!body.label) throw badField('label', 'Enter a label');
  const defaults = { status: 'active', expires_at: null, parent_id: null } as const;
  return applied({ ...defaults, label: body.label, scopes: ['enroll'], remotes: [] }, body, now);
}

async function createKey(change: Save, body: SaveApiKeyBody): Promise<ApiKey> {
  const { tx, scope, live, now } = change;
  const terms = body.parentId
    ? await settingsOfChild(change, body.parentId, body.label)
    : settingsOfParent(body, now());
  requireGrantable(scope, terms);
  await requirePublishRules(change, terms);
  const secret = newToken('key');
  const key = await tx
    .insertInto('api_keys')
    .values({
      ...terms,
      organization_id: scope.organization.entity_id,
      id: randomUUID(),
      secret_hash: digest(secret),
      secret_prefix: secret.slice(0, 10),
      created_by_id: scope.actor.id,
      created_by: scope.actor.name,
      created_at: now(),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  await audit(tx, key.organization_id, {
    action: 'api_key.created',
    actor: scope.actor,
    at: now(),
    targetId: key.id,
    after: audited(terms),
  });
  live.hint('create', 'api_key', key.organization_id, [key.id]);
  return { ...presentKey(key), secret };
}

/** A child never has more than its parent gave it, and once ended it stays so. */
function refuseWidening(before: KeySettings, wanted: KeySettings): void {
  const reason = 'Cannot be changed on an enrolment key. Make a new one from its parent.';
  if (before.status !== wanted.status && wanted.status === 'active')
    throw badField('status', reason);
  if (before.scopes.join() !== wanted.scopes.join()) throw badField('scopes', reason);
  if (before.expires_at?.getTime() !== wanted.expires_at?.getTime())
    throw badField('expires_at', reason);
}

async function updateKey(change: Save, id: string, body: SaveApiKeyBody): Promise<ApiKey> {
  const { tx, scope, live, now } = change;
  const key = await lockKey(change, id);
  const { label: name, organization_id: organizationId } = key;
  const { revision } = presentKey(key);
  await requireUnchanged(tx, { organizationId, id: key.id, name, revision }, body.revision);
  const before = settingsOf(key);
  const terms = applied(before, body, now());
  if (body.scopes) requireGrantable(scope, terms);
  if (key.parent_id) refuseWidening(before, terms);
  await requirePublishRules(change, terms, key);

  const keys = tx.updateTable('api_keys').where('organization_id', '=', key.organization_id);
  await keys.set(terms).where('id', '=', id).execute();
  const children = keys.where('parent_id', '=', id);
  if (!mayEnrol(terms, now())) await children.set({ status: 'inactive' }).execute();
  const { expires_at } = terms;
  if (expires_at) await children.set({ expires_at }).where('expires_at', '>', expires_at).execute();

  await audit(tx, key.organization_id, {
    action: 'api_key.updated',
    actor: scope.actor,
    at: now(),
    targetId: id,
    before: audited(before),
    after: audited(terms),
  });
  if (mayRead(before, now()) && !mayRead(terms, now()))
    await live.retireChannels(tx, scope.organizationIds);
  live.hint('update', 'api_key', key.organization_id, [key.id]);
  return presentKey({ ...key, ...terms }, await keysOf(tx, key.organization_id));
}

/** The scope takes in the managed organizations, whose channels a provider's key could hear too. */
async function changeKeys<Result>(
  services: Services,
  given: Scope,
  work: (change: Change) => Promise<Result>,
  purpose?: 'revoke',
): Promise<Result> {
  const { database } = services;
  const organizationIds = await withManaged(database.unscoped, given.organization);
  const scope = { ...given, organizationIds };
  return database.scoped(organizationIds, async (tx) => {
    await lockAdminRights(tx, scope, purpose);
    return work({ ...services, tx, scope });
  });
}

export function saveKey(
  services: Services,
  scope: Scope,
  body: SaveApiKeyBody,
  byPlatformAdmin = false,
): Promise<ApiKey> {
  return changeKeys(services, scope, (change) => {
    const save = { ...change, byPlatformAdmin };
    return body.entity_id ? updateKey(save, body.entity_id, body) : createKey(save, body);
  });
}

export function deleteKey(
  services: Services,
  given: Scope,
  { entity_id: id, revoke_footprint }: z.output<typeof deleteApiKeyBody>,
): Promise<void> {
  async function remove(change: Change): Promise<void> {
    const { tx, scope, hooks, live, now } = change;
    const key = await lockKey(change, id);
    await hooks.keyDeleted(tx, { ...scope, key, revokesFootprint: revoke_footprint });
    await tx
      .deleteFrom('api_keys')
      .where('organization_id', '=', key.organization_id)
      .where('id', '=', id)
      .execute();
    await audit(tx, key.organization_id, {
      action: 'api_key.deleted',
      actor: scope.actor,
      at: now(),
      targetId: id,
      before: audited(settingsOf(key)),
    });
    if (grantsScope(key.scopes, 'read')) await live.retireChannels(tx, scope.organizationIds);
    live.hint('update', 'api_key', key.organization_id, [key.id]);
  }
  // Waits for whatever the key is setting up at this moment.
  return changeKeys(services, given, remove, 'revoke');
}
