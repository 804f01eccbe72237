/** The layer that a call reads or changes: a provider's defaults, an organization, a group or a host. */
import type { SettingName } from '@redoubt/shared-contracts/settings';
import { contentRevision, editedMeanwhile, requireUnchanged } from '../../core/audit/edit-conflict';
import type { Queries } from '../../core/database/database';
import { findAmong } from '../editing/edits';
import { findHost } from '../editing/hosts';
import { withInherited } from '../editing/ordered';
import { policiesIn } from '../effective/host-policy';
import { originOf, type Layers } from '../layers/layers';
import { layersOf } from '../layers/stored';

export interface SettingOwner {
  organizationId: string;
  layer?: 'provider' | 'organization';
  hostgroup_id?: string;
  agent_id?: string;
}

/** A provider's defaults for its clients. */
export async function providerLayers(
  tx: Queries,
  providerId: string,
): Promise<Required<Pick<Layers, 'provider' | 'locked'>>> {
  const stored = await tx
    .selectFrom('organization_policies')
    .select(['client_settings as provider', 'locked'])
    .where('organization_id', '=', providerId)
    .executeTakeFirst();
  return stored ?? { provider: {}, locked: [] };
}

/** The layers up to the owner's: with it, and without it. */
export async function layersAt(
  tx: Queries,
  { organizationId: id, layer, hostgroup_id, agent_id }: SettingOwner,
  now: Date,
): Promise<Record<'layers' | 'inherited', Layers>> {
  if (layer === 'provider') {
    // Each client has built-in values of its own. The provider's stand for them, as most are of its age.
    const { builtIn } = await layersOf(tx, id);
    return { layers: { builtIn, ...(await providerLayers(tx, id)) }, inherited: { builtIn } };
  }
  if (agent_id) {
    const { layers } = (await policiesIn(tx, id, now))(await findHost(tx, id, agent_id));
    return { layers, inherited: { ...layers, agent: {} } };
  }
  const layers = await layersOf(tx, id);
  if (!hostgroup_id) return { layers, inherited: { ...layers, organization: {} } };
  const group = findAmong(await withInherited(tx, 'host_groups', id), hostgroup_id, 'host group');
  if (group.organization_id !== id) {
    const below = { ...layers, organization: {} };
    return { layers: { ...below, sharedGroups: [group] }, inherited: below };
  }
  return { layers: { ...layers, groups: [group] }, inherited: layers };
}

/** Of the value in force, since an edit starts from that even where it is inherited. */
export function settingRevision(layers: Layers, key: SettingName): number {
  const { value, source } = originOf(layers, key);
  return contentRevision(value, source, !!layers.locked?.includes(key));
}

/** Call it with the owner locked. */
export async function requireSettingUnchanged(
  tx: Queries,
  owner: SettingOwner,
  key: SettingName,
  seen: number | undefined,
  now: Date,
): Promise<void> {
  if (seen === undefined) return;
  const { organizationId, hostgroup_id, agent_id } = owner;
  const { layers } = await layersAt(tx, owner, now);
  const [name, revision] = [key.replaceAll('_', ' '), settingRevision(layers, key)];
  const own = agent_id ? 'agent' : hostgroup_id ? 'hostgroup' : (owner.layer ?? 'organization');
  // The owner's audit entries do not say who changed an inherited value.
  if (seen !== revision && originOf(layers, key).source !== own)
    throw editedMeanwhile('Someone', name);
  const id = agent_id ?? hostgroup_id ?? organizationId;
  await requireUnchanged(tx, { organizationId, id, name, revision }, seen);
}
