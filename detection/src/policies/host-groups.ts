import { addTo } from '../multimap';
import { WildcardIndex } from '../wildcard-index';

export interface Membership {
  kind: 'list' | 'rule';
  agent_ids: string[];
  /** Whole names, in which `*` is any text. */
  hostnames: string[];
  /** Any part of the system's name, or `linux`, `windows` or `macos`. */
  systems: string[];
  tags: string[];
}

export interface GroupedHost {
  id: string;
  hostname: string;
  platform: string;
  system: string;
  tags: string[];
}

const FAMILIES = new Map([
  ['win32', 'windows'],
  ['darwin', 'macos'],
]);

/** By value, the positions of the groups that have it. */
function positionsBy(
  groups: Membership[],
  valuesOf: (group: Membership) => string[],
): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  groups.forEach((group, position) => {
    for (const value of valuesOf(group)) addTo(positions, value.toLowerCase(), position);
  });
  return positions;
}

/** The positions of the groups that a host is in, in rising order. */
export type GroupIndex = (host: GroupedHost) => number[];

/** By rule, every condition that has values must hold for one of them. Letter case never counts. */
export function indexGroups(groups: Membership[]): GroupIndex {
  const byId = positionsBy(groups, (group) => group.agent_ids);
  const byTag = positionsBy(groups, (group) => group.tags);
  const byFamily = positionsBy(groups, (group) => group.systems);
  const byName = new WildcardIndex(positionsBy(groups, (group) => group.hostnames));
  const bySystem = new WildcardIndex(
    positionsBy(groups, (group) => group.systems.map((part) => `*${part}*`)),
  );
  const asked = groups.map(({ kind, tags, hostnames, systems }) => ({
    isList: kind === 'list',
    tag: tags.length > 0,
    name: hostnames.length > 0,
    system: systems.length > 0,
  }));

  return (host) => {
    const listed = new Set(byId.get(host.id));
    const tagged = new Set(host.tags.flatMap((tag) => byTag.get(tag) ?? []));
    const named = byName.find(host.hostname.toLowerCase());
    const ofSystem = bySystem.find(host.system.toLowerCase());
    const ofFamily = new Set(byFamily.get(FAMILIES.get(host.platform) ?? host.platform));
    const positions: number[] = [];
    asked.forEach(({ isList, tag, name, system }, at) => {
      const isIn = isList
        ? listed.has(at)
        : (!tag || tagged.has(at)) &&
          (!name || named.has(at)) &&
          (!system || ofFamily.has(at) || ofSystem.has(at));
      if (isIn) positions.push(at);
    });
    return positions;
  };
}

export function membersOf<Host extends GroupedHost>(group: Membership, hosts: Host[]): Host[] {
  const index = indexGroups([group]);
  return hosts.filter((host) => index(host).length > 0);
}
