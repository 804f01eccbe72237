import { RecentActs } from './recent-acts';

const [first, second] = [4, 8].map((pid) => ({ pid, asWriter: () => ({}) }));
const CHANGE = { actors: [], written: true };

test('a change names all who acted on its path, in order, and only once', () => {
  const acts = new RecentActs();
  acts.add('a', { action: 'add', at: 1, process: first });
  acts.add('a', { action: 'write', at: 2, process: second });
  acts.add('a', { action: 'write', at: 3, process: first });
  acts.add('b', { action: 'remove', at: 3, process: second });
  expect(acts.explain('a', CHANGE, 4)).toEqual({
    written: true,
    actors: [second, first],
    creator: first,
  });
  expect(acts.explain('a', CHANGE, 5)).toEqual(CHANGE);
  expect(acts.explain('b', CHANGE, 5)).toMatchObject({ actors: [second], remover: second });
});

test('an act from after a change was seen counts for it, and for the next', () => {
  const acts = new RecentActs();
  acts.add('a', { action: 'write', at: 1, process: first });
  acts.add('a', { action: 'write', at: 3, process: second });
  expect(acts.explain('a', CHANGE, 2).actors).toEqual([first, second]);
  expect(acts.explain('a', CHANGE, 4).actors).toEqual([second]);
});

test('beside an unknown writer, a known one is not named', () => {
  const acts = new RecentActs();
  acts.add('a', { action: 'write', at: 1, process: first });
  acts.add('a', { action: 'write', at: 2, process: undefined });
  expect(acts.explain('a', CHANGE, 3)).toEqual(CHANGE);
});
