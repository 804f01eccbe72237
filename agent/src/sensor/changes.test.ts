import { Changes } from './changes';

const TEXT = { size: 100, type: 'text', entropy: 4, random: false };
const RANDOM = { size: 100, type: 'data', entropy: 6.3, random: true };
const WAS = { inode: 7, size: 100, modifiedMs: 1000, content: TEXT };

test.each([
  ['the same file is a rename', WAS, ['file.renamed']],
  [
    'a reused inode is another file',
    { ...WAS, modifiedMs: 2000 },
    ['file.created', 'file.deleted'],
  ],
  [
    'one that turned random on the way is too',
    { ...WAS, content: RANDOM },
    ['file.created', 'file.deleted'],
  ],
])('of a file that leaves and one that arrives, %s', (_name, now, kinds) => {
  const changes = new Changes();
  changes.left({ path: '/docs/a', folder: '/docs' }, WAS);
  changes.written({ path: '/docs/b', folder: '/docs' }, undefined, now, now.content);
  changes.confirmDepartures(0);
  expect(changes.take().map(({ kind }) => kind)).toEqual(kinds);
});
