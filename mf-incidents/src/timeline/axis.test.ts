import fc from 'fast-check';
import { axisOf } from './axis';

const [MINUTE, HOUR] = [60_000, 3_600_000];

test("a day's lead-up leaves a ten-minute attack most of the width", () => {
  const attack = Array.from({ length: 11 }, (_, n) => 24 * HOUR + n * MINUTE);
  const { positionOf, pauses } = axisOf([0, ...attack, 30 * HOUR]);
  expect(positionOf(attack[10]) - positionOf(attack[0])).toBeGreaterThan(0.7);
  expect(pauses.map(({ from, to }) => to - from)).toEqual([24 * HOUR, 6 * HOUR - 10 * MINUTE]);
});

test('any times keep their order, lie within the picture, and get labels that do not touch', () => {
  const times = fc.array(
    fc.oneof(
      fc.nat(5000),
      fc.nat(HOUR),
      fc.maxSafeNat().map((n) => n % 4e12),
    ),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(times, (moments) => {
      const axis = axisOf(moments);
      const positions = moments.toSorted((one, other) => one - other).map(axis.positionOf);
      expect(positions).toEqual(positions.toSorted((one, other) => one - other));
      expect(positions.every((position) => position > 0 && position < 1)).toBe(true);
      const ticks = axis.ticks(0.1).map(({ position }) => position);
      expect(ticks.length).toBeGreaterThan(0);
      expect(ticks.slice(1).every((position, index) => position - ticks[index] > 0.098)).toBe(true);
    }),
    { seed: 22, numRuns: 300 },
  );
});
