import { isDeepStrictEqual } from 'node:util';
import {
  hostSettings,
  type SettingName,
  type Settings,
  type settingsBody,
} from '@redoubt/shared-contracts/settings';
import type { z } from 'zod';
import { audit, auditAll, type Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { json } from '../../core/database/text';
import { badField, forbidden } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { withManaged, type Scope } from '../../identity/access/scope';
import { findAmong } from '../editing/edits';
import { inOrder, refuseInherited } from '../editing/ordered';
import { announcePolicy, revise } from '../editing/revision';
import { announceToCustomers, providerOf } from '../editing/sharing';
import { MODES, originOf, type Layers } from '../layers/layers';
import { layersOf } from '../layers/stored';
import { requireSettingUnchanged } from './owner';

type Body = z.output<typeof settingsBody>;

/** Null takes the layer's own value away. */
export type Changes = Body['settings'];

interface Difference {
  layer: Partial<Settings>;
  keys: SettingName[];
  before: Changes;
  after: Changes;
}

export function applyChanges(layer: Partial<Settings>, changes: Changes): Difference {
  const keys = (Object.keys(changes) as SettingName[]).filter(
    (key) => changes[key] !== undefined && !isDeepStrictEqual(changes[key], layer[key] ?? null),
  );
  const pick = (from: Changes): Changes =>
    Object.fromEntries(keys.map((key) => [key, from[key] ?? null]));
  const next = Object.entries({ ...layer, ...pick(changes) }).filter(([, value]) => value !== null);
  return { layer: Object.fromEntries(next), keys, before: pick(layer), after: pick(changes) };
}

export function locksAfter(locked: SettingName[], locks: Body['locks']): SettingName[] {
  const named = Object.keys(locks) as SettingName[];
  return [...new Set([...locked, ...named])].filter((key) => locks[key] !== false).sort();
}

export function hasMode(keys: SettingName[]): boolean {
  return MODES.some((mode) => keys.includes(mode));
}

/** A locked setting can only be returned to the provider's value. */
export async function refuseLocked(
  tx: Queries,
  organizationId: string,
  changes: Changes,
): Promise<void> {
  const { locked } = await layersOf(tx, organizationId);
  const key = locked.find((each) => changes[each] != null);
  if (key) throw forbidden('setting_locked', `The provider has locked ${key}`);
}

export async function changeOrganizationSettings(
  services: Services,
  tx: Queries,
  actor: Actor,
  id: string,
  changes: Changes,
): Promise<void> {
  const { settings } = await revise(tx, id);
  await refuseLocked(tx, id, changes);
  const { layer, keys, before, after } = applyChanges(settings, changes);
  if (!keys.length) return;

  const inherited = { ...(await layersOf(tx, id)), organization: {} };
  const inForce = (values: Changes): object =>
    Object.fromEntries(keys.map((key) => [key, values[key] ?? originOf(inherited, key).value]));
  await tx
    .updateTable('organization_policies')
    .set({ settings: json(layer) })
    .where('organization_id', '=', id)
    .execute();
  await audit(tx, id, {
    action: hasMode(keys) ? 'organization.mode_changed' : 'organization.agent_setting_changed',
    actor,
    at: services.now(),
    targetId: id,
    before: inForce(before),
    after: inForce(after),
  });
  services.live.hint('update', 'organization', id, [id]);
  announcePolicy(services, [id]);
}

async function changeGroupSettings(
  services: Services,
  tx: Queries,
  scope: Scope,
  groupId: string,
  changes: Changes,
): Promise<void> {
  const id = scope.organization.entity_id;
  const stray = Object.keys(changes).find((key) => !(key in hostSettings.shape));
  if (stray) throw badField(`settings.${stray}`, 'This is set for a whole organization');
  await revise(tx, id);
  await refuseLocked(tx, id, changes);
  const { name, settings, shared } = findAmong(
    await inOrder(tx, 'host_groups', id),
    groupId,
    'host group',
  );
  const { layer, keys, before, after } = applyChanges(settings, changes);
  if (!keys.length) return;

  await tx
    .updateTable('host_groups')
    .set({ settings: json(layer) })
    .where('organization_id', '=', id)
    .where('id', '=', groupId)
    .execute();
  const entry = {
    action: hasMode(keys) ? 'host_group.mode_changed' : 'host_group.setting_changed',
    actor: scope.actor,
    at: services.now(),
    targetId: groupId,
    before: { name, ...before },
    after: { name, ...after },
  } as const;
  await audit(tx, id, entry);
  announcePolicy(services, [id]);
  if (shared) await announceToCustomers(services, tx, scope, entry);
}

async function refuseIfEdited(
  { now }: Services,
  tx: Queries,
  organizationId: string,
  { settings, locks, revision, ...place }: Body,
): Promise<void> {
  if (revision === undefined) return;
  const [key, ...others] = Object.keys({ ...settings, ...locks }) as SettingName[];
  if (!key || others.length) throw badField('revision', 'A revision is for one setting');
  await revise(tx, organizationId);
  await requireSettingUnchanged(tx, { ...place, organizationId }, key, revision, now());
}

/** Each client's trail shows the change too, as it is their hosts that follow it. */
async function changeProviderDefaults(
  services: Services,
  { actor, organization }: Scope,
  body: Body,
): Promise<void> {
  const { settings, locks } = body;
  const { database, live, now } = services;
  const id = organization.entity_id;
  const concerned = await withManaged(database.unscoped, organization);
  await database.scoped(concerned, async (tx) => {
    await refuseIfEdited(services, tx, id, body);
    const stored = await revise(tx, id);
    const { layer, keys, before, after } = applyChanges(stored.client_settings, settings);
    const toggled = (Object.keys(locks) as SettingName[]).filter(
      (key) => locks[key] !== stored.locked.includes(key),
    );
    if (!keys.length && !toggled.length) return;

    const locked = locksAfter(stored.locked, locks);
    await tx
      .updateTable('organization_policies')
      .set({ client_settings: json(layer), locked })
      .where('organization_id', '=', id)
      .execute();
    const entry = {
      action: hasMode([...keys, ...toggled])
        ? 'provider.mode_changed'
        : 'provider.defaults_changed',
      actor,
      at: now(),
      targetId: id,
      before: { ...before, locked: stored.locked },
      after: { ...after, locked },
    } as const;
    await auditAll(
      tx,
      concerned.map((organizationId) => ({ ...entry, organizationId })),
    );
    for (const each of concerned) live.hint('update', 'organization', each, [each]);
    announcePolicy(services, concerned);
  });
}

export function refuseLayer(
  { organization }: Scope,
  { layer, hostgroup_id }: Pick<Body, 'layer' | 'hostgroup_id'>,
): void {
  if (layer !== 'provider') return;
  if (organization.organization_type !== 'mssp')
    throw badField('layer', 'Only a provider has defaults for clients');
  if (hostgroup_id) throw badField('hostgroup_id', "A provider's defaults are for whole clients");
}

export async function changeSettings(services: Services, scope: Scope, body: Body): Promise<void> {
  refuseLayer(scope, body);
  if (body.layer === 'provider') return changeProviderDefaults(services, scope, body);
  if (Object.keys(body.locks).length)
    throw badField('locks', "Only a provider's defaults can be locked");
  const id = scope.organization.entity_id;
  await services.database.scoped([id], async (tx) => {
    await refuseInherited(tx, scope, 'host_groups', body.hostgroup_id);
    await refuseIfEdited(services, tx, id, body);
    return body.hostgroup_id
      ? changeGroupSettings(services, tx, scope, body.hostgroup_id, body.settings)
      : changeOrganizationSettings(services, tx, scope.actor, id, body.settings);
  });
}

/** What an organization must set for itself to stay in these modes, whichever shared groups a host is in. */
export function modesToKeep(layers: Layers, modes: SettingName[]): Partial<Settings> {
  const lost = modes.filter((key) => {
    const sharedGroups = layers.sharedGroups?.filter(({ settings }) => settings[key] === false);
    return !originOf({ ...layers, sharedGroups, locked: [] }, key).value;
  });
  return Object.fromEntries(lost.map((key) => [key, true]));
}

/**
 * A new client, or one that moves to another provider, does not leave alert-only mode by what it
 * inherits, as nobody has seen what that would stop. A lock still binds it.
 */
export async function keepAlertOnly(
  tx: Queries,
  id: string,
  modes: SettingName[] = MODES,
): Promise<void> {
  const providerId = await providerOf(tx, id);
  const sharedGroups = providerId ? await inOrder(tx, 'host_groups', providerId, 'shared') : [];
  const lost = modesToKeep({ ...(await layersOf(tx, id)), sharedGroups }, modes);
  if (!Object.keys(lost).length) return;
  const { settings } = await revise(tx, id);
  const kept = { ...settings, ...lost };
  await tx
    .updateTable('organization_policies')
    .set({ settings: json(kept) })
    .where('organization_id', '=', id)
    .execute();
}
