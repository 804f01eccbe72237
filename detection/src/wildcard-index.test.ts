import fc from 'fast-check';
import * as wildcard from './wildcard';
import { WildcardIndex } from './wildcard-index';

jest.mock('./wildcard', () => {
  const actual = jest.requireActual('./wildcard');
  return { ...actual, compileWildcard: jest.fn(actual.compileWildcard) };
});

const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
const indexOf = (patterns: string[]) =>
  new WildcardIndex(new Map(patterns.map((pattern) => [pattern, [pattern]])));

test('the index finds the patterns that trying each in turn finds', () => {
  const units = ['a', 'b', 'web-server-'];
  fc.assert(
    fc.property(
      fc.array(textOf(...units, '*', '*'), { minLength: 20, maxLength: 40 }),
      textOf(...units),
      (patterns, text) => {
        const matching = patterns.filter((pattern) => wildcard.compileWildcard(pattern)(text));
        expect(indexOf(patterns).find(text)).toEqual(new Set(matching));
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test.each(['web-N-*', '*-N-x.example.com', '*eb-N-*', 'w*-N-*.example.com'])(
  'of 20,000 patterns like %s, few are tried',
  (shape) => {
    const patterns = Array.from({ length: 20_000 }, (_, n) => shape.replace('N', String(n)));
    const compile = jest.mocked(wildcard.compileWildcard).mockClear();
    expect([...indexOf(patterns).find('web-15000-x.example.com')]).toEqual([patterns[15_000]]);
    expect(compile.mock.calls.length).toBeLessThan(20);
  },
);
