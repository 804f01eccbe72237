/** Works out each host's modes before and after a change, without making it. */
import { variant as variants, type Variant } from '@redoubt/shared-contracts/findings';
import type { LeavingAlertOnly, plannedChange } from '@redoubt/shared-contracts/settings-preview';
import type { z } from 'zod';
import type { Queries } from '../../core/database/database';
import type { Transact } from '../../core/database/short-transactions';
import { tagsAfter } from '../../core/hosts/labels';
import { shownName } from '../../core/hosts/names';
import { badField } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import {
  accessibleOrganizations,
  type OrganizationAccess,
} from '../../identity/access/organization-access';
import type { Scope } from '../../identity/access/scope';
import { findAmong } from '../editing/edits';
import { selectHosts, type PolicyHost } from '../editing/hosts';
import { inOrder, placed, refuseInherited } from '../editing/ordered';
import { clientsOf } from '../editing/sharing';
import { layersFor } from '../effective/host-policy';
import {
  organizationPoliciesOfMany,
  type GroupsAndRules,
  type OrganizationPolicy,
} from '../effective/organization-policy';
import { readMembership } from '../host-groups/groups';
import { MODE_SETTINGS, MODES, originOf } from '../layers/layers';
import { applyChanges, locksAfter, modesToKeep, refuseLayer } from './changes';
import { providerLayers } from './owner';
import { withheldOn } from './withheld';

const MAX_NAMED_HOSTS = 10;

type Change = z.output<typeof plannedChange>;
type Provider = Awaited<ReturnType<typeof providerLayers>> & Pick<GroupsAndRules, 'groups'>;

function withSettings(
  organizationPolicy: OrganizationPolicy,
  change: NonNullable<Change['settings']>,
): OrganizationPolicy {
  const { layers, groups } = organizationPolicy;
  const changed = (layer: typeof layers.provider): typeof layer =>
    applyChanges(layer, change.settings).layer;
  if (change.layer === 'provider') {
    const locked = locksAfter(layers.locked, change.locks);
    return {
      ...organizationPolicy,
      layers: { ...layers, provider: changed(layers.provider), locked },
    };
  }
  if (!change.hostgroup_id)
    return {
      ...organizationPolicy,
      layers: { ...layers, organization: changed(layers.organization) },
    };
  const group = findAmong(groups, change.hostgroup_id, 'host group');
  return {
    ...organizationPolicy,
    groups: placed(groups, { ...group, settings: changed(group.settings) }),
  };
}

function underProvider(
  { layers }: OrganizationPolicy,
  { groups, ...provider }: Provider,
): Pick<OrganizationPolicy, 'layers' | 'inherited'> {
  const moved = { ...layers, ...provider };
  const kept = modesToKeep(
    { ...moved, sharedGroups: groups },
    MODES.filter((mode) => originOf(layers, mode).value),
  );
  return {
    layers: { ...moved, organization: { ...layers.organization, ...kept } },
    inherited: { groups, rules: [] },
  };
}

function organizationPolicyAfter(
  organizationPolicy: OrganizationPolicy,
  change: Change,
  provider?: Provider,
): OrganizationPolicy {
  const { settings, hostgroup, deleted_hostgroup_id, organization } = change;
  const { groups } = organizationPolicy;
  if (settings) return withSettings(organizationPolicy, settings);
  if (hostgroup) {
    const group = findAmong(groups, hostgroup.entity_id, 'host group');
    const priority = hostgroup.priority ?? group.priority;
    const shared = hostgroup.shared ?? group.shared;
    const edited = { ...group, ...readMembership(hostgroup, group), priority, shared };
    return { ...organizationPolicy, groups: placed(groups, edited) };
  }
  return {
    ...organizationPolicy,
    groups: groups.filter(({ id }) => id !== deleted_hostgroup_id),
    ...(provider && underProvider(organizationPolicy, provider)),
    variants: organization?.variants ?? organizationPolicy.variants,
  };
}

function groupChangedBy({ settings, hostgroup, deleted_hostgroup_id }: Change): string | undefined {
  return settings?.hostgroup_id ?? hostgroup?.entity_id ?? deleted_hostgroup_id;
}

/** By organization. A change to a provider's group reaches its customers through those that it shares. */
function policiesAfter(
  id: string,
  before: Map<string, OrganizationPolicy>,
  change: Change,
  provider?: Provider,
): Map<string, OrganizationPolicy> {
  const own = before.get(id);
  if (!own)
    return new Map(
      [...before].map(([each, policy]) => [each, organizationPolicyAfter(policy, change)]),
    );
  const after = organizationPolicyAfter(own, change, provider);
  const inherited = { groups: after.groups.filter(({ shared }) => shared), rules: [] };
  return new Map(
    [...before].map(([each, policy]) => [each, each === id ? after : { ...policy, inherited }]),
  );
}

/** The organizations whose hosts the change can reach. Given `access`, only those open to the caller. */
async function reachOf(
  db: Queries,
  scope: Scope,
  change: Change,
  access?: OrganizationAccess,
): Promise<string[]> {
  const id = scope.organization.entity_id;
  if (change.settings?.layer === 'provider') return clientsOf(db, scope, access);
  const groupId = groupChangedBy(change);
  const sharedGroups = groupId ? await inOrder(db, 'host_groups', id, 'shared') : [];
  const isShared = change.hostgroup?.shared || sharedGroups.some((group) => group.id === groupId);
  return isShared ? [id, ...(await clientsOf(db, scope, access))] : [id];
}

function hostAfter(host: PolicyHost, { agents }: Change): PolicyHost {
  if (!agents) return host;
  const own_settings = applyChanges(host.own_settings, agents.settings).layer;
  return { ...host, tags: tagsAfter(host.tags, agents), own_settings };
}

function enforcedOn(host: PolicyHost, organizationPolicy: OrganizationPolicy): Variant[] {
  const layers = layersFor(organizationPolicy, host);
  return organizationPolicy.variants.filter(
    (variant) => !originOf(layers, MODE_SETTINGS[variant]).value,
  );
}

/** Undefined unless the change moves the organization. */
async function nextProvider(
  db: Queries,
  scope: Scope,
  access: OrganizationAccess,
  { organization }: Change,
): Promise<Provider | undefined> {
  const id = organization?.managed_by;
  if (id === undefined || id === scope.organization.managed_by) return undefined;
  if (id === null) return { provider: {}, locked: [], groups: [] };
  const [provider] = await accessibleOrganizations(db, access, [id]);
  if (!provider || provider.blocked_by)
    throw badField('organization.managed_by', 'Choose one of your providers');
  return {
    ...(await providerLayers(db, id)),
    groups: await inOrder(db, 'host_groups', id, 'shared'),
  };
}

export async function previewChange(
  { database, load, now }: Services,
  scope: Scope,
  access: OrganizationAccess,
  change: Change,
): Promise<LeavingAlertOnly[]> {
  if (change.settings) refuseLayer(scope, change.settings);
  const db = database.unscoped;
  await refuseInherited(db, scope, 'host_groups', groupChangedBy(change));
  // The hosts of a client that requires MFA of the caller are counted, and not named.
  const concerned = await reachOf(db, scope, change);
  const open = await reachOf(db, scope, change, access);
  const provider = await nextProvider(db, scope, access, change);

  const transact: Transact = (work) => database.scoped(concerned, work);
  const hosts = await transact((tx) =>
    selectHosts(tx, concerned, change.agents?.entity_ids)
      .where('source', '=', 'agent')
      .where('revoked_at', 'is', null)
      .orderBy(shownName)
      .execute(),
  );
  const organizationPolicies = await organizationPoliciesOfMany(database, concerned, now());
  const planned = policiesAfter(
    scope.organization.entity_id,
    organizationPolicies,
    change,
    provider,
  );
  const leaving: Record<Variant, PolicyHost[]> = { ransomware: [], wiper: [] };
  for await (const host of load.slices.each(scope.organization.entity_id, hosts)) {
    const id = host.organization_id;
    const before = enforcedOn(host, organizationPolicies.get(id) as OrganizationPolicy);
    for (const variant of enforcedOn(
      hostAfter(host, change),
      planned.get(id) as OrganizationPolicy,
    ))
      if (!before.includes(variant)) leaving[variant].push(host);
  }

  const previews: LeavingAlertOnly[] = [];
  for (const variant of variants.options.filter((each) => leaving[each].length > 0)) {
    const agentIds = leaving[variant].map(({ id }) => id);
    previews.push({
      variant,
      host_count: agentIds.length,
      hosts: leaving[variant]
        .filter(({ organization_id }) => open.includes(organization_id))
        .slice(0, MAX_NAMED_HOSTS)
        .map(({ id, name, hostname }) => ({ entity_id: id, name: name ?? hostname })),
      withheld: await withheldOn(transact, { organizationIds: open, agentIds }, variant, now()),
    });
  }
  return previews;
}
