/**
 * Which alerts and incidents belong together: those that a chain of shared indicators connects, each
 * within the joining window of the next. That is a closure, so the order of arrival plays no part.
 */
import { JOIN_WINDOW } from './event-time';
import type { IndicatorRow } from './read-findings';

/** Where an alert matches two incidents that were split, the first of these kinds decides. */
const PRECEDENCE: IndicatorRow['kind'][] = [
  'host',
  'hash',
  'program',
  'path',
  'address',
  'account',
];

/** An incident, or an alert that has none yet, had this indicator at these times. */
export type Occurrence = Pick<IndicatorRow, 'key' | 'kind' | 'first_event_at' | 'last_event_at'> & {
  node: string;
};

export interface Cluster {
  nodes: string[];
  splits: number[];
}

function isNear(one: Occurrence, other: Occurrence): boolean {
  const gap = (from: Occurrence, to: Occurrence): number =>
    to.first_event_at.getTime() - from.last_event_at.getTime();
  return Math.max(gap(one, other), gap(other, one)) <= JOIN_WINDOW;
}

/** Each node of `added` is in one cluster. Nodes with opposite values in `splitsOf` stay apart. */
export function clustersOf(
  added: Occurrence[],
  stored: Occurrence[],
  splitsOf: (node: string) => number[],
): Cluster[] {
  const clusters = new Map<string, Cluster>();
  function clusterOf(node: string): Cluster {
    const cluster = clusters.get(node) ?? { nodes: [node], splits: splitsOf(node) };
    clusters.set(node, cluster);
    return cluster;
  }
  function unite(one: Cluster, other: Cluster): void {
    if (one === other || one.splits.some((split) => other.splits.includes(-split))) return;
    one.nodes.push(...other.nodes);
    one.splits = [...one.splits, ...other.splits];
    for (const node of other.nodes) clusters.set(node, one);
  }

  const byKey = new Map<string, Occurrence[]>();
  for (const each of [...stored, ...added])
    if (!byKey.get(each.key)?.push(each)) byKey.set(each.key, [each]);
  const rank = ({ kind }: Occurrence): number => PRECEDENCE.indexOf(kind);
  for (const each of added.toSorted((one, other) => rank(one) - rank(other))) {
    for (const other of byKey.get(each.key) ?? [])
      if (isNear(each, other)) unite(clusterOf(other.node), clusterOf(each.node));
  }
  return [...new Set(clusters.values())];
}
