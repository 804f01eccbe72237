import { forestOf } from './process-forest';

function line(...pids: number[]) {
  const [own, ...parents] = pids.map((pid) => ({ pid, start_time: '1' }));
  return {
    process: { ...own, attribution: 'certain' as const, parents },
    mark: { label: 'Alert', isThreat: true },
  };
}
const drawn = (nodes) =>
  nodes
    .map(({ details, children }) => details.pid + (children.length ? `(${drawn(children)})` : ''))
    .join(' ');

test('lines meet at the processes that they share, however far up each goes', () => {
  expect(drawn(forestOf([line(4, 3), line(5, 3, 2, 1), line(9)]))).toBe('1(2(3(4 5))) 9');
});

test.each([
  ['its own parent', [line(7, 7, 7)], '7'],
  ['a circle in one line', [line(7, 8, 7, 8, 7)], '8(7)'],
  ['a circle across lines', [line(7, 8), line(8, 9), line(9, 7)], '9(8(7))'],
])('%s is cut, and said to be', (_name, lines, tree) => {
  expect(drawn(forestOf(lines))).toBe(tree);
  expect(forestOf(lines)[0].isInCircle).toBe(true);
});
