import { actionOf, predict } from '.';

const interpreter = (id: string, syntax: string) => ({
  ...{ id, name: id, syntax },
  ...{ executable_names: [id], hashes: [], dlls: [] },
});
const interpreters = [
  interpreter('bash', 'shell'),
  interpreter('sh', 'shell'),
  interpreter('python', 'python'),
  interpreter('powershell', 'powershell'),
];
const block = (script?: string, interpreter_id?: string) => ({
  ...{ id: 'block', name: 'Block', action: 'block' },
  ...{ script, interpreter_id },
});
const SEEN = new Map([
  ['/opt/ok.sh', null],
  ['/opt/link.sh', '/jobs/a.sh'],
]);

function answer(command_line: string, script_rules = [block('/jobs/*')], changes = {}) {
  const { starts, doubts } = predict({
    ...{ rules: { interpreters, script_rules }, launch: { command_line } },
    ...{ isWindows: false, hasAgent: true, targets: SEEN, ...changes },
  });
  return [actionOf(starts[0]?.verdict.rule), ...doubts].join(' ');
}

test.each([
  '/jobs/a.sh',
  '/jobs/a.sh --with bash',
  'bash -c /jobs/a.sh',
  `sh -ec "cd /jobs && bash './a.sh' >/dev/null 2>&1"`,
  'nice bash /jobs/a.sh',
  '$ sudo -u backup nice -n 10 timeout -s KILL 5 env -i A=1 python3 -u /jobs/a.py',
  'bash < /jobs/a.sh',
  'bash -s one 0</jobs/a.sh',
  'bash /opt/ok.sh; bash /opt/../jobs/a.sh "$1" # later',
  'bash /opt/link.sh',
  '/opt/link.sh',
])('%s is ended', (line) => expect(answer(line)).toBe('block'));

test.each([
  'bash /opt/ok.sh /jobs/a.sh',
  '/opt/ok.sh < /jobs/a.sh',
  'bash /opt/ok.sh > /jobs/log',
  `bash -c 'echo "; /jobs/a.sh"'`,
  'source /jobs/a.sh',
  'python -c pass',
])('%s runs', (line) => expect(answer(line)).toBe('allow'));

test.each([
  ['bash a.sh', 'working_folder'],
  ['./a.sh', 'working_folder'],
  ['cd "$DIR"; bash a.sh', 'working_folder'],
  ['a.sh', 'search_path'],
  ['bash /opt/new.sh', 'link'],
  ['bash $JOB', 'shell_syntax'],
  ['bash ~/a.sh', 'shell_syntax'],
  ['bash /j*/a.sh', 'shell_syntax'],
  ['echo "$(/jobs/a.sh)"', 'shell_syntax'],
  ['if true; then /jobs/a.sh; fi', 'shell_syntax'],
  ['env -C /jobs bash a.sh', 'shell_syntax'],
  ['flock /run/lock /jobs/a.sh', 'launcher'],
  ['xargs bash', 'launcher'],
  ['backup --all', 'program'],
])('of %s it cannot tell: %s', (line, doubt) => expect(answer(line)).toBe(`allow ${doubt}`));

test('a doubt counts only where a rule turns on it', () => {
  expect(answer('bash $JOB | xargs bash', [])).toBe('allow');
  expect(answer('bash a.sh', [block('a.sh')])).toBe('block');
  expect(answer('bash /opt/new.sh', [block('/jobs/*', 'python')])).toBe('allow');
  expect(answer('/jobs/a.sh', [block('/jobs/*', 'bash')])).toBe('allow interpreter');
  expect(answer('sh /opt/ok.sh', [block(undefined, 'bash')])).toBe('allow interpreter');
  expect(answer('/jobs/tool')).toBe('block program');
  const exempt = { ...block('/opt/*'), id: 'exempt', action: 'allow' };
  expect(answer('bash /jobs/a.sh', [exempt, block('/jobs/*')])).toBe('block link');
});

test('shipped logs tell of no link and no input, and Windows has paths of its own', () => {
  const shipped = { hasAgent: false };
  expect(answer('bash < /jobs/a.sh; bash /opt/new.sh', undefined, shipped)).toBe('allow');
  const onWindows = (line: string) =>
    answer(line, [block('C:\\Jobs\\*')], { ...shipped, isWindows: true });
  expect(onWindows('powershell -File c:\\jobs\\a.ps1')).toBe('block');
  expect(onWindows('powershell -File .\\a.ps1')).toBe('allow working_folder');
  expect(onWindows('C:\\Jobs\\a.ps1')).toBe('allow launcher');
});
