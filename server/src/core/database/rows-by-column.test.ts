import { sql } from 'kysely';
import { useServer } from '../../testing/harness';
import { rowsByColumn, wordList } from './rows-by-column';

const server = useServer();

const TYPES = {
  text: 'text',
  number: 'bigint',
  flag: 'boolean',
  at: 'timestamptz',
  data: 'jsonb',
  words: 'text[]',
};
const ONE = {
  text: 'a "b"\\\n,{}\0',
  number: 2 ** 52,
  flag: true,
  at: new Date(1),
  data: [{ id: 'x\0' }],
  words: wordList(['a', 'b']),
};
const OTHER = { text: '', number: 0, flag: false, at: null, data: undefined, words: wordList([]) };
const STORED = new Map<object, object>([
  [ONE, { ...ONE, text: 'a "b"\\\n,{}\uFFFD', data: [{ id: 'x\uFFFD' }], words: ['a', 'b'] }],
  [OTHER, { ...OTHER, data: null, words: [] }],
]);

test.each([
  ['differ', [ONE, OTHER, ONE]],
  ['are shared', [ONE, ONE]],
  ['are shared and empty', [OTHER, OTHER]],
  ['are none', []],
])('rows arrive as they are, when their values %s', async (_name, given) => {
  const query = sql`select * from ${rowsByColumn(TYPES, given)} as given`;
  const { rows } = await query.execute(server.database.unscoped);
  expect(rows).toEqual(given.map((row) => STORED.get(row)));
});
