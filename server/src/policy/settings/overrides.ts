/** The clients, groups and hosts that override a layer's value. */
import { indexGroups, membersOf } from '@redoubt/detection/policies';
import type { SettingOverride, Settings } from '@redoubt/shared-contracts/settings';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import { shownName } from '../../core/hosts/names';
import { findAmong } from '../editing/edits';
import { selectHosts, type PolicyHost } from '../editing/hosts';
import { inOrder, withInherited } from '../editing/ordered';
import { providerOf } from '../editing/sharing';
import { withSettings } from '../editing/stored-groups';
import { layersOf } from '../layers/stored';
import type { SettingOwner } from './owner';

export type LaterLayer = Omit<SettingOverride, 'value'> & { settings: Partial<Settings> };

type Group = Row<'host_groups'>;

const hasOwnSettings = sql<boolean>`own_settings <> '{}'`;

function ofHost({ organization_id, id, name, hostname, own_settings }: PolicyHost): LaterLayer {
  const place = { source: 'agent', organization_id, entity_id: id } as const;
  return { ...place, name: name ?? hostname, settings: own_settings };
}

function ofGroup({
  organization_id,
  id,
  name,
  settings,
}: Pick<Group, 'organization_id' | 'id' | 'name' | 'settings'>): LaterLayer {
  return { source: 'hostgroup', organization_id, entity_id: id, name, settings };
}

async function ofOrganizations(tx: Queries, ids: string[]): Promise<LaterLayer[]> {
  const rows = await tx
    .selectFrom('organization_policies')
    .innerJoin('organizations', 'organizations.id', 'organization_id')
    .select(['organization_id', 'id as entity_id', 'name', 'settings'])
    .where(among('organization_id', ids))
    .orderBy('name')
    .execute();
  return rows.map((row) => ({ ...row, source: 'organization' }));
}

/** Those of the groups that one of the hosts is in. */
function overlapping(groups: Group[], hosts: PolicyHost[]): LaterLayer[] {
  const positions = new Set(hosts.flatMap(indexGroups(groups)));
  return groups.filter((_group, position) => positions.has(position)).map(ofGroup);
}

/** All that a customer sets for itself overrides a shared group. */
async function inCustomers(tx: Queries, members: PolicyHost[]): Promise<LaterLayer[]> {
  const ids = [...new Set(members.map((host) => host.organization_id))];
  const withGroups = await tx
    .selectFrom('host_groups')
    .select('organization_id')
    .distinct()
    .where(among('organization_id', ids))
    .where(sql<boolean>`settings <> '{}'`)
    .execute();
  const layers = await ofOrganizations(tx, ids);
  for (const { organization_id: id } of withGroups) {
    const hosts = members.filter((host) => host.organization_id === id);
    layers.push(...overlapping(await inOrder(tx, 'host_groups', id), hosts));
  }
  return layers;
}

async function withinGroup(
  tx: Queries,
  id: string,
  groupId: string,
  clientIds: string[],
): Promise<LaterLayer[]> {
  const groups = await withInherited(tx, 'host_groups', id);
  const group = findAmong(groups, groupId, 'host group');
  const ids = group.shared ? [id, ...clientIds] : [id];
  const members = membersOf(
    group,
    await selectHosts(tx, ids).where('revoked_at', 'is', null).execute(),
  );
  const isOwners = (each: { organization_id: string }): boolean =>
    each.organization_id === group.organization_id;
  // A customer opens its provider's groups from within its own organization.
  const before = groups
    .slice(0, groups.indexOf(group))
    .filter(isOwners)
    .map((other) => ({ ...other, organization_id: id }));
  return [
    ...overlapping(
      before.filter(({ shared }) => !shared),
      members.filter(isOwners),
    ),
    ...overlapping(
      before.filter(({ shared }) => shared),
      members,
    ),
    ...(await inCustomers(
      tx,
      members.filter((host) => !isOwners(host)),
    )),
    ...members.map(ofHost),
  ];
}

/** For a customer, its provider's groups override the values that it has not set itself. */
async function inheritedGroups(tx: Queries, id: string): Promise<LaterLayer[]> {
  const providerId = await providerOf(tx, id);
  if (!providerId) return [];
  const { organization } = await layersOf(tx, id);
  return (await inOrder(tx, 'host_groups', providerId, 'shared')).map((group) => {
    const inForce = Object.entries(group.settings).filter(([key]) => !(key in organization));
    return ofGroup({ ...group, organization_id: id, settings: Object.fromEntries(inForce) });
  });
}

/** `clientIds` count for a provider's defaults, and for a group that it shares. */
export async function laterLayers(
  tx: Queries,
  { organizationId, layer, hostgroup_id, agent_id }: SettingOwner,
  clientIds: string[],
): Promise<LaterLayer[]> {
  if (layer !== 'provider' && agent_id) return [];
  if (hostgroup_id) return withinGroup(tx, organizationId, hostgroup_id, clientIds);

  const ids = layer === 'provider' ? clientIds : [organizationId];
  const shared =
    layer === 'provider'
      ? (await inOrder(tx, 'host_groups', organizationId, 'shared')).map(ofGroup)
      : await inheritedGroups(tx, organizationId);
  const groups = await tx
    .selectFrom('host_groups')
    .select(['organization_id', 'id', 'name', 'settings_digest'])
    .where(among('organization_id', ids))
    .orderBy('priority')
    .execute();
  const hosts = await selectHosts(tx, ids)
    .where('revoked_at', 'is', null)
    .where(hasOwnSettings)
    .orderBy(shownName)
    .execute();
  return [
    ...shared,
    ...(await ofOrganizations(tx, clientIds)),
    ...(await withSettings(tx, groups)).map(ofGroup),
    ...hosts.map(ofHost),
  ];
}
