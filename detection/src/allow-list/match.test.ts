import fc from 'fast-check';
import { allowedBy, normalisePath } from '.';

const SEEDED = { seed: 1, numRuns: 300 };
const process = {
  attribution: 'certain' as const,
  parents: [],
  path: '/opt/job',
  sha256: 'AB',
  user: 'backup',
  command_line: 'job --all',
};
const isAllowed = (rule: object, changes = {}) =>
  allowedBy(
    { id: '1', ...rule },
    1000,
  )({ variant: 'ransomware', hostname: 'Files-01', process: { ...process, ...changes } });

const pathMatches = (pattern: string, path: string) => isAllowed({ path: pattern }, { path });

test('every condition must hold, and one that the evidence lacks does not', () => {
  const rule = {
    path: '/opt/*',
    hashes: ['cd', 'ab'],
    hostname: 'files-*',
    user: 'backup',
    command_line: 'job *',
  };
  expect(isAllowed(rule)).toBe(true);
  const spoilers = [
    { path: '/op/*' },
    { hashes: ['cd'] },
    { hostname: 'files' },
    { user: 'Backup' },
    { command_line: 'job' },
    { signer: 'Vendor' },
    { script: '/a' },
    { variant: 'wiper' },
    { expires_at: new Date(1000).toISOString() },
  ];
  expect(spoilers.filter((spoiler) => isAllowed({ ...rule, ...spoiler }))).toEqual([]);
});

test('an unknown process, and a rule that names no program, allow nothing', () => {
  expect([
    isAllowed({ path: '/*' }, { attribution: 'unknown' }),
    isAllowed({ user: 'backup' }),
  ]).toEqual([false, false]);
});

test('a path cannot climb out of an allowed folder', () => {
  expect([
    pathMatches('/opt/*', '/opt/../tmp/x'),
    pathMatches('C:\\Tools\\*', 'c:\\tools\\..\\x.exe'),
    pathMatches('/opt/*', '/optional/x'),
  ]).toEqual([false, false, false]);
});

test('normalising twice changes nothing more', () => {
  const parts = fc.array(fc.constantFrom('a', 'B', '.', '..', '/', '\\', ' '));
  const path = fc
    .tuple(fc.constantFrom('/', 'C:\\', '\\\\host\\', '\\\\?\\D:\\'), parts)
    .map(([root, rest]) => root + rest.join(''));
  fc.assert(
    fc.property(path, (given) => normalisePath(normalisePath(given)) === normalisePath(given)),
    SEEDED,
  );
});

test('a wildcard agrees with a regular expression', () => {
  const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
  fc.assert(
    fc.property(text('a', 'b', '*'), text('a', 'b'), (pattern, command_line) => {
      expect(isAllowed({ path: '/opt/job', command_line: pattern }, { command_line })).toBe(
        new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(command_line),
      );
    }),
    SEEDED,
  );
});

describe('a parent', () => {
  const parents = [
    { path: '/bin/bash', script: '/opt/jobs/nightly.sh', signer: 'Other' },
    { path: '/opt/vault', sha256: 'EF', signer: 'Vault' },
  ];

  test('is any one ancestor, for which all that the rule says of it holds', () => {
    const outcomes = [
      [{ parent_path: '/opt/vault', parent_sha256: 'ef', parent_signer: 'vault' }, true],
      [{ parent_path: '/opt/jobs/*', path: '/opt/job' }, true],
      [{ parent_path: '/opt/vault', parent_signer: 'Other' }, false],
      [{ parent_path: '/opt/vault', path: '/opt/other' }, false],
      [{ parent_path: '/bin/bash', parent_sha256: 'ef' }, false],
      [{ parent_path: '/opt/job' }, false],
    ] as const;
    expect(outcomes.map(([rule]) => [rule, isAllowed(rule, { parents })])).toEqual(outcomes);
  });

  test('is the process itself, if that is named for what its children did', () => {
    const blamed = { through_children: true };
    expect(isAllowed({ parent_path: '/opt/job' }, blamed)).toBe(true);
    expect(isAllowed({ parent_path: '/opt/job', path: '/opt/*' }, blamed)).toBe(false);
  });
});
