import { parseConfiguration } from '../configuration/parse';
import { parseFile, secretsFor } from './file';

function mistakesIn(...lines: string[]) {
  const file = parseFile(lines.join('\n'));
  const parsed = parseConfiguration(file.document);
  const found = file.mistakes.length
    ? file.mistakes
    : 'problems' in parsed
      ? parsed.problems.map(file.locate)
      : [];
  return found.map(({ line, message }) => `${line}: ${message}`);
}

test.each([
  ['    settings: { sensitivty: high }', 'Unknown key "sensitivty". Did you mean "sensitivity"?'],
  ['    groups: []', 'Unknown key "groups". Did you mean "host_groups"?'],
  ['    settings: { decoys: yes }', 'Give the decoys as true or false.'],
  ['    contact: { phone: +15550100 }', 'Give the phone as text. Put it in quotes.'],
  ['    people:', 'Give the people as a list. For none, write [].'],
  ['    people: [{ email: a@example.com }]', 'Enter the role.'],
  ['    name: Twice', 'This key is given twice.'],
  ['\tpeople: []', 'Indent with spaces, not tabs.'],
  [
    '    settings: { exclusions: [*.tmp] }',
    'No anchor &.tmp comes before this. Put text that starts with * in quotes.',
  ],
  ['    contact: { last_name: M\uFFFDller }', 'This text is not UTF-8. Save the file as UTF-8.'],
  ['    allow_list: [{ path: "C:\\tools\\new.exe" }]', expect.stringContaining('single quotes')],
  [
    '    channels: [{ name: A, kind: slack, url: "https://example.com/private" }]',
    'Name the environment variable that holds this secret: { env: NAME }',
  ],
])('%s', (line, message) => {
  const found = mistakesIn('version: 1', 'customers:', '  - name: Clinic', line);
  expect(found.map((each) => each.split(/(?<=^\d+): /))).toEqual([['4', message]]);
});

test('a mistake in an anchor names the line that holds it', () => {
  const lines = [
    'version: 1',
    'x-usual: &usual',
    '  decoys: 3',
    'customers:',
    '  - name: A',
    '    settings: { <<: *usual }',
  ];
  expect(mistakesIn(...lines)).toEqual(['3: Give the decoys as true or false.']);
});

test('of a later version only that is said, and an empty file is no configuration', () => {
  expect(mistakesIn('version: 2', 'sites: []')).toEqual([
    '1: This server reads version 1 of the format',
  ]);
  expect(mistakesIn('')).toEqual([expect.stringMatching(/^1: This is no configuration/)]);
});

test('only the variables that the file names are sent', () => {
  const { document } = parseFile('customers: [{ channels: [{ url: { env: HOOK } }] }]');
  expect(secretsFor(document, { HOOK: 'one', OTHER: 'two' })).toEqual({ HOOK: 'one' });
});
