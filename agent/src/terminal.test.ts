import { printable } from './terminal';

test('control characters are shown, not obeyed, and other text is kept', () => {
  expect(printable('a\nb\x1b[2J\x9b\u202egpj.é報')).toBe('a\\x0ab\\x1b[2J\\x9b\\u202egpj.é報');
});
