import { wordsOf } from './words';

test.each([
  [
    String.raw`"C:\Program Files\a.exe" "a b c" d  e`,
    ['C:\\Program Files\\a.exe', 'a b c', 'd', 'e'],
  ],
  [String.raw`a "ab\"c" "\\" d`, ['a', 'ab"c', '\\', 'd']],
  [String.raw`a a\\\b d"e f"g h`, ['a', 'a\\\\\\b', 'de fg', 'h']],
  [String.raw`a a\\\"b c`, ['a', 'a\\"b', 'c']],
  [String.raw`a a\\\\"b c" d`, ['a', 'a\\\\b c', 'd']],
  [String.raw`a a"b"" c d`, ['a', 'ab" c d']],
  [String.raw`"C:\odd\" "" it's`, ['C:\\odd\\', '', "it's"]],
])('%s is split as the C runtime does it', (line, words) => {
  expect(wordsOf(line, false)).toEqual(words);
});

test("cmd.exe's command may have one more pair of quotes", () => {
  expect(wordsOf(String.raw`cmd /c ""C:\a b\c.bat" x"`, true)).toEqual([
    'cmd',
    '/c',
    'C:\\a b\\c.bat',
    'x',
  ]);
});
