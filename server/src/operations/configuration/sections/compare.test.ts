import fc from 'fast-check';
import { prioritiesFor } from './compare';

test("any list ends in the file's order, with the rest in theirs, and then needs no move", () => {
  const names = fc.shuffledSubarray([...'abcdefgh']);
  fc.assert(
    fc.property(names, names, (stored, listed) => {
      const plan = (all: string[]) =>
        prioritiesFor(
          listed.map((name) => ({
            path: [],
            wanted: name,
            stored: all.find((each) => each === name),
          })),
          all,
        );
      let order = stored;
      for (const [index, priority] of plan(stored).entries()) {
        if (priority)
          order = order
            .filter((name) => name !== listed[index])
            .toSpliced(priority - 1, 0, listed[index]);
      }
      const others = (all: string[]) => all.filter((name) => !listed.includes(name));
      expect(order.filter((name) => listed.includes(name))).toEqual(listed);
      expect(others(order)).toEqual(others(stored));
      expect(plan(order).filter(Boolean)).toEqual([]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
