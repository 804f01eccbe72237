import fc from 'fast-check';
import { AllowList, allowedBy, compileRule, type Subject } from '.';
import { HashSet, readHash } from './hashes';

const NOW = 1000;
const hashOf = (number: number) => number.toString(16).padStart(64, '0');

const path = fc.oneof(
  fc.constantFrom('/opt/a', '/opt/a/b', '/opt/ab', '/opt/x/../a', '/opt/a (deleted)', '/opt/a\\b'),
  fc.constantFrom('C:\\Tools\\a.exe', 'c:/tools/A.EXE', '\\\\?\\C:\\Tools\\b\\a.exe', 'a'),
);
const pathPattern = fc.oneof(
  path,
  fc.constantFrom('/*', '/opt/*', '/opt/a/*', '/opt/a\\*', 'C:\\*', 'c:\\TOOLS\\*'),
);
const hash = fc.constantFrom(hashOf(10), hashOf(11), hashOf(12), 'ab');
const anyCaseHash = fc.oneof(
  hash,
  hash.map((text) => text.toUpperCase()),
);
const signer = fc.constantFrom('Vendor', 'VENDOR', 'Other');
const rarely = <Value>(value: fc.Arbitrary<Value>) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 4 }, { arbitrary: value, weight: 1 });

const rule = fc.record({
  variant: rarely(fc.constantFrom('ransomware', 'wiper')),
  path: rarely(pathPattern),
  hashes: rarely(fc.array(hash, { maxLength: 3 })),
  signer: rarely(signer),
  script: rarely(pathPattern),
  hostname: rarely(fc.constantFrom('WEB-1', 'web-*', 'db')),
  user: rarely(fc.constantFrom('root', 'Root')),
  command_line: rarely(fc.constantFrom('a *', '*', 'A b')),
  parent_path: rarely(pathPattern),
  parent_sha256: rarely(anyCaseHash),
  parent_signer: rarely(signer),
  expires_at: rarely(fc.constantFrom(NOW, NOW + 1).map((at) => new Date(at).toISOString())),
});
const program = {
  path: fc.option(path, { nil: undefined }),
  script: fc.option(path, { nil: undefined }),
  sha256: fc.option(anyCaseHash, { nil: undefined }),
  signer: fc.option(signer, { nil: undefined }),
};
const subject: fc.Arbitrary<Subject> = fc.record({
  variant: fc.constantFrom('ransomware', 'wiper'),
  hostname: fc.constantFrom('Web-1', 'db'),
  process: fc.record({
    ...program,
    attribution: fc.constantFrom('certain', 'certain', 'probable', 'unknown'),
    user: fc.constantFrom('root', 'ROOT'),
    command_line: fc.constantFrom('a b', ' A b'),
    through_children: fc.boolean(),
    parents: fc.array(fc.record(program), { maxLength: 3 }),
  }),
});

test('the index finds the rule that trying each in turn finds', () => {
  let allowed = 0;
  fc.assert(
    fc.property(fc.array(rule, { maxLength: 30 }), fc.array(subject), (drawn, subjects) => {
      const rules = drawn.map((each, position) => ({ ...each, id: String(position) }));
      const list = new AllowList(rules.map(compileRule));
      for (const each of subjects) {
        const first = rules.find((one) => allowedBy(one, NOW)(each));
        expect(list.find(each, NOW)?.id).toBe(first?.id);
        if (first) allowed += 1;
      }
    }),
    { seed: 1, numRuns: 600 },
  );
  expect(allowed).toBeGreaterThan(500);
});

test.each([
  ['path', (n: number) => ({ path: `/opt/${n}/tool` })],
  ['folder', (n: number) => ({ path: `/opt/${n}/*` })],
  ['hash', (n: number) => ({ hashes: [hashOf(n + 5000), hashOf(n)] })],
  ['signer', (n: number) => ({ signer: `Vendor ${n}` })],
  ['script', (n: number) => ({ path: '/opt/*', script: `/jobs/${n}.sh` })],
  ['host', (n: number) => ({ path: '/opt/*', hostname: `web-${n}` })],
  ['parent', (n: number) => ({ path: '/opt/*', parent_path: `/usr/${n}/*` })],
])('of 2,000 entries by %s, one is tried', (_, conditions) => {
  const tried = new Set<string>();
  const rules = Array.from({ length: 2000 }, (_, n) => ({
    ...compileRule({ id: String(n), ...conditions(n) }),
    get expiresAt() {
      tried.add(String(n));
      return Infinity;
    },
  }));
  const process = {
    attribution: 'certain' as const,
    path: '/opt/1500/tool',
    sha256: hashOf(1500),
    signer: 'Vendor 1500',
    script: '/jobs/1500.sh',
    parents: [{ path: '/usr/1500/bin/job' }],
  };
  const found = new AllowList(rules).find({ variant: 'wiper', hostname: 'web-1500', process }, NOW);
  expect([found?.id, [...tried]]).toEqual(['1500', ['1500']]);
});

test('the end of one hash and the start of the next are no hash', () => {
  const half = (digit: string) => digit.repeat(32);
  const hashes = new HashSet([half('1') + half('2'), half('3') + half('4')]);
  expect(hashes.has(readHash(half('2') + half('3')))).toBe(false);
  expect(hashes.has(readHash(half('3') + half('4')))).toBe(true);
});
