/** What holds for one agent: its organization's rulebook, narrowed to the groups that it is in. */
import { namesParent } from '@redoubt/detection/allow-list';
import { isMember, type GroupedHost } from '@redoubt/detection/policies';
import type { Policy } from '@redoubt/shared-contracts/agent-protocol';
import { policySettings, type PolicySettings } from '@redoubt/shared-contracts/agent-settings';
import type { FleetSettings } from '@redoubt/shared-contracts/agents';
import type { Settings } from '@redoubt/shared-contracts/settings';
import { sql, type Expression, type SqlBool } from 'kysely';
import type { Queries } from '../database/database';
import { among } from '../database/queries';
import type { Row } from '../database/tables';
import { selectHosts } from '../policies/hosts';
import { rulebookOf, rulebooksOf, type Rulebook } from '../policies/rulebook';
import { rulesFor } from '../script-policies/rules';
import { digest } from '../secrets/tokens';
import type { Services } from '../services';
import { MODE_SETTINGS, originOf, settingsOf, type Layers } from '../settings/layers';
import { layersOf } from '../settings/stored';
import type { Fleet } from './filters';

type Subject = GroupedHost & Pick<Row<'agents'>, 'own_settings'>;

export interface HostPolicy {
  /** As the agent gets it. */
  policy: Policy;
  settings: Settings;
  layers: Layers;
  groups: Row<'host_groups'>[];
}

export type PolicyOf = (agent: Subject) => HostPolicy;

type HostLayers = Omit<Layers, 'groups'> & Pick<HostPolicy, 'groups'>;

const FOR_AGENTS = policySettings.keyof().options;

export function layersFor({ layers, groups }: Rulebook, agent: Subject): HostLayers {
  const own = groups.filter((group) => isMember(group, agent));
  return { ...layers, groups: own, agent: agent.own_settings };
}

/** Costs one query while nothing changes, however many agents are then asked about. */
export async function policiesIn(
  tx: Queries,
  organizationId: string,
  now: Date,
): Promise<PolicyOf> {
  const rulebook = await rulebookOf(tx, organizationId, now);
  return (agent) => policyFor(rulebook, agent);
}

/** Most of an organization's hosts are in the same groups, and have no settings of their own. */
const workedOut = new WeakMap<Rulebook, Map<string, HostPolicy>>();

export function policyFor(rulebook: Rulebook, agent: Subject): HostPolicy {
  const layers = layersFor(rulebook, agent);
  if (Object.keys(agent.own_settings).length > 0) return workOut(rulebook, layers);
  const known = workedOut.get(rulebook) ?? new Map<string, HostPolicy>();
  const key = layers.groups.map(({ id }) => id).join();
  const policy = known.get(key) ?? workOut(rulebook, layers);
  workedOut.set(rulebook, known.set(key, policy));
  return policy;
}

function workOut(rulebook: Rulebook, layers: HostLayers): HostPolicy {
  const { interpreters, variants } = rulebook;
  const { groups } = layers;
  const settings = settingsOf(layers);
  const sent = Object.fromEntries(FOR_AGENTS.map((key) => [key, settings[key]])) as PolicySettings;
  const script_rules = rulesFor(rulebook.rules, groups);
  const parts = [sent, rulebook.digest, script_rules.map((rule) => rule.digest)];
  const version = digest(JSON.stringify(parts)).slice(0, 16);
  const lists = {
    allow_list: rulebook.allow_list.filter((rule) => !namesParent(rule)),
    allow_list_by_parent: rulebook.allow_list.filter(namesParent),
  };
  const policy = { ...sent, variants, ...lists, interpreters, script_rules, version };
  return { policy, settings, layers, groups };
}

/** A test for a query on `agents`. Only the hosts that may differ from their organization are read. */
export async function inAlertOnlyMode(
  tx: Queries,
  { organizationIds, variant }: Fleet,
  now: Date,
): Promise<Expression<SqlBool>> {
  const key = MODE_SETTINGS[variant];
  const rulebooks = await rulebooksOf(tx, organizationIds, now);
  const whose = (test: (rulebook: Rulebook) => boolean): string[] =>
    [...rulebooks].flatMap(([id, rulebook]) => (test(rulebook) ? id : []));
  const usually = whose(({ layers }) => originOf(layers, key).value);
  const byGroup = whose(({ groups }) => groups.some(({ settings }) => key in settings));
  const hosts = await selectHosts(tx, organizationIds)
    .where(sql<boolean>`(${among('organization_id', byGroup)} or own_settings ? ${key})`)
    .execute();
  const exceptions = hosts.flatMap((host) => {
    const rulebook = rulebooks.get(host.organization_id) as Rulebook;
    const own = originOf(layersFor(rulebook, host), key).value;
    return own === originOf(rulebook.layers, key).value ? [] : host.id;
  });
  return sql`(${among('agents.organization_id', usually)}) <> (agents.id in (select unnest(${exceptions}::uuid[])))`;
}

export async function getFleetSettings(
  { database }: Services,
  { organization, variant }: Fleet,
): Promise<FleetSettings> {
  const id = organization.entity_id;
  const settings = settingsOf(await database.scoped([id], (tx) => layersOf(tx, id)));
  return { settings, alert_only_mode: settings[MODE_SETTINGS[variant]] };
}
