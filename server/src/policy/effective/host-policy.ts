/** The policy of one agent: its organization's, narrowed to the groups that it is in. */
import { memoize } from '@redoubt/detection';
import { indexGroups, type GroupedHost } from '@redoubt/detection/policies';
import type { Policy } from '@redoubt/shared-contracts/agent-protocol';
import type { Settings } from '@redoubt/shared-contracts/settings';
import { LRUCache } from 'lru-cache';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { bytesOf, digestOf, type ListOutline } from '../allow-rules/outline';
import { settingsOf, type Layers } from '../layers/layers';
import {
  fingerprintOf,
  organizationPolicyOf,
  type Fingerprint,
  type OrganizationPolicy,
} from './organization-policy';
import { rulesFor } from './script-rules';
import { PATHS_FOR, systemOf, type System } from './system-paths';

type Subject = GroupedHost & Pick<Row<'agents'>, 'own_settings'>;

/** A policy without its allow-list. `bytes` is no less than the length of its JSON. */
export interface PolicyCore extends Fingerprint {
  policy: Omit<Policy, 'version' | 'allow_list' | 'allow_list_by_parent'>;
  /** The share of the interpreters and rules in `bytes`. */
  scriptBytes: number;
}

export interface HostPolicy {
  version: string;
  policy: PolicyCore['policy'];
  core: PolicyCore;
  allowLists: ListOutline[];
  settings: Settings;
  layers: Layers;
  /** Its organization's own, and then its provider's. */
  groups: Row<'host_groups'>[];
}

export type PolicyOf = (agent: Subject) => HostPolicy;

type GroupLayers = 'groups' | 'sharedGroups';
type HostLayers = Omit<Layers, GroupLayers> & Record<GroupLayers, Row<'host_groups'>[]>;

/** The names of a core's fields, and its short values. */
const CORE_OVERHEAD_BYTES = 480;

/** Hosts can be in any combination of groups, so only the latest are cached. */
const MAX_POLICIES_KEPT = 256;

const groupIndexOf = memoize((groups: Row<'host_groups'>[]) => indexGroups(groups));
const listFingerprint = memoize((list: string[]) => fingerprintOf(list));

export function layersFor(
  { layers, groups, inherited }: OrganizationPolicy,
  agent: Subject,
): HostLayers {
  const containing = (all: Row<'host_groups'>[]): Row<'host_groups'>[] =>
    all.length
      ? groupIndexOf(all)(agent).map((position) => all[position] as Row<'host_groups'>)
      : [];
  return {
    sharedGroups: containing(inherited.groups),
    groups: containing(groups),
    agent: agent.own_settings,
    ...layers,
  };
}

export function groupsOf({ groups, sharedGroups }: HostLayers): Row<'host_groups'>[] {
  return [...groups, ...sharedGroups];
}

/** Costs one query while nothing changes, however many agents are then asked about. */
export async function policiesIn(
  tx: Queries,
  organizationId: string,
  now: Date,
): Promise<PolicyOf> {
  const organizationPolicy = await organizationPolicyOf(tx, organizationId, now);
  return (agent) => policyFor(organizationPolicy, agent);
}

/** Most of an organization's hosts are in the same groups, and have no settings of their own. */
const hostPolicyCache = memoize(
  (_organizationPolicy: OrganizationPolicy) =>
    new LRUCache<string, HostPolicy>({ maxSize: MAX_POLICIES_KEPT, sizeCalculation: () => 1 }),
);

export function policyFor(organizationPolicy: OrganizationPolicy, agent: Subject): HostPolicy {
  const layers = layersFor(organizationPolicy, agent);
  const system = systemOf(agent.platform);
  if (Object.keys(agent.own_settings).length > 0)
    return computePolicy(organizationPolicy, layers, system);
  const priorities = [layers.groups, layers.sharedGroups].map((groups) =>
    groups.map(({ priority }) => priority),
  );
  const key = [system, ...priorities].join(';');
  const policy =
    hostPolicyCache(organizationPolicy).get(key) ??
    computePolicy(organizationPolicy, layers, system);
  hostPolicyCache(organizationPolicy).set(key, policy);
  return policy;
}

/** `copies` is left out while it is off, so that such a policy has the version that it always had. */
function sentToAgents(
  settings: Settings,
  system: System,
): Omit<PolicyCore['policy'], 'variants' | 'interpreters' | 'script_rules'> {
  const { alert_only_mode, wiper_alert_only_mode } = settings;
  const copies = {
    budget_mb: settings.copies_budget_mb,
    max_file_mb: settings.copies_max_file_mb,
    minutes: settings.copies_minutes,
  };
  return {
    alert_only_mode,
    wiper_alert_only_mode,
    ...PATHS_FOR[system](settings),
    sensitivity: settings.sensitivity,
    decoys: settings.decoys,
    ...(settings.keep_copies && { copies }),
  };
}

function computePolicy(
  organizationPolicy: OrganizationPolicy,
  layers: HostLayers,
  system: System,
): HostPolicy {
  const { catalogue, variants, allowLists, rules, inherited } = organizationPolicy;
  const groups = groupsOf(layers);
  const settings = settingsOf(layers);
  const sent = sentToAgents(settings, system);
  // The first match decides, so a customer's own rules override its provider's.
  const script_rules = rulesFor([...rules, ...inherited.rules], groups);
  const policy = { ...sent, variants, interpreters: catalogue.interpreters, script_rules };

  // The long values are fingerprinted once, and not for each host.
  const { watch_folders, exclusions, ...short } = sent;
  const lists = [watch_folders, exclusions].map(listFingerprint);
  const scripts = [catalogue, ...script_rules];
  const core = {
    policy,
    digest: digestOf([fingerprintOf([short, variants]), ...lists, ...scripts]),
    bytes: CORE_OVERHEAD_BYTES + bytesOf([...lists, ...scripts]),
    scriptBytes: bytesOf(scripts),
  };
  const version = digestOf([core, ...allowLists]).slice(0, 16);
  return { version, policy, core, allowLists, settings, layers, groups };
}
