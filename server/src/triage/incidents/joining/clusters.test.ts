import fc from 'fast-check';
import { HOUR } from '../../../core/time';
import { clustersOf } from './clusters';

function at(node: string, key: string, hour: number, kind = 'account') {
  const time = new Date(hour * HOUR);
  return { node, key, kind: kind as never, first_event_at: time, last_event_at: time };
}
const setsOf = (clusters) => clusters.map(({ nodes }) => nodes.toSorted().join()).sort();

test('the order within a step plays no part', () => {
  const occurrence = fc
    .tuple(fc.nat(15), fc.nat(6), fc.nat(60))
    .map(([node, key, hour]) => at(`n${node}`, `k${key}`, hour));
  const orders = fc
    .array(occurrence, { size: 'medium' })
    .chain((all) =>
      fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })),
    );
  fc.assert(
    fc.property(orders, ([one, other]) => {
      expect(setsOf(clustersOf(other, [], () => []))).toEqual(
        setsOf(clustersOf(one, [], () => [])),
      );
    }),
    { seed: 22, numRuns: 500 },
  );
});

test('an alert that matches both parts of a split goes to the one with its host', () => {
  const stored = [at('left', 'alice', 0), at('right', 'alice', 0), at('right', 'h1', 0, 'host')];
  const added = [at('new', 'alice', 1), at('new', 'h1', 1, 'host')];
  expect(
    setsOf(clustersOf(added, stored, (node) => ({ left: [2], right: [-2] })[node] ?? [])),
  ).toEqual(['left', 'new,right']);
});
