import fc from 'fast-check';
import { redactedCommandLine } from './command-line';

test.each([
  ['openssl enc -pass pass:hunter2 -in a', 'openssl enc -pass [redacted] -in a'],
  [
    'openssl enc -k hunter2 -K 00ff -iv 11',
    'openssl enc -k [redacted] -K [redacted] -iv [redacted]',
  ],
  ['openssl rsa -passin pass:hunter2', 'openssl rsa -passin pass:[redacted]'],
  [
    'redoubt-agent run --key=hunter2 --key-file k',
    'redoubt-agent run --key=[redacted] --key-file k',
  ],
  ['gpg --passphrase hunter2 -c a', 'gpg --passphrase [redacted] -c a'],
  ['env REDOUBT_AGENT_KEY=hunter2 run', 'env REDOUBT_AGENT_KEY=[redacted] run'],
  ['curl https://me:hunter2@example.com/a', 'curl https://me:[redacted]@example.com/a'],
  ['tar czf keys.tgz passwords.txt', 'tar czf keys.tgz passwords.txt'],
])('%s', (line, expected) => {
  expect(redactedCommandLine(line.split(' '))).toBe(expected);
});

test('a secret is hidden whole, as an argument or inside a shell program', () => {
  const word = fc.stringMatching(/^[A-Z0-9]{8}$/);
  const option = fc.constantFrom('-k ', '--password ', '--password=', '-pass pass:', '--key ');
  fc.assert(
    fc.property(option, word, word, fc.constantFrom('"', "'"), (before, one, two, quote) => {
      const direct = ['tool', ...`${before}SECRET`.split(' '), '-in', 'f'].map((argument) =>
        argument.replace('SECRET', `${one} ${two}`),
      );
      const nested = ['sh', '-c', `tool ${before}${quote}${one} ${two}${quote} -in f`];
      for (const line of [direct, nested].map(redactedCommandLine)) {
        expect(line).not.toMatch(new RegExp(`${one}|${two}`));
        expect(line).toContain('-in f');
      }
    }),
    { seed: 1486 },
  );
});

test("on Windows, quotes are Windows' own, and secrets after a colon are hidden too", () => {
  const args = ['C:\\Program Files\\a.exe', "it's", '/Password:a b', 'b -Token:c /user:d'];
  expect(redactedCommandLine(args, true)).toBe(
    '"C:\\Program Files\\a.exe" it\'s /Password:[redacted] "b -Token:[redacted] /user:d"',
  );
});
