import type { InterpreterSignature, ScriptRule } from '@redoubt/shared-contracts/script-rules';
import fc from 'fast-check';
import { evaluate, hiddenBy, membersOf, patternProblem, scriptFinding } from '.';

const HASH = 'ab'.repeat(32);

const known = (id: string, syntax: string, more = {}): InterpreterSignature => ({
  ...{ id, name: id, syntax, executable_names: [id], hashes: [], dlls: [] },
  ...more,
});
const interpreters = [
  known('bash', 'shell', { hashes: [HASH] }),
  ...['python', 'perl', 'ruby', 'node', 'php', 'cmd'].map((name) => known(name, name)),
  known('cscript', 'script-host'),
  known('lua', 'a syntax of a newer server'),
  known('powershell', 'powershell', {
    signer: 'Microsoft Windows',
    dlls: ['System.Management.Automation.dll'],
  }),
];
const rule = (id: string, more: Partial<ScriptRule> = {}): ScriptRule => ({
  ...{ id, name: id, action: 'block' },
  ...more,
});
const judge = (launch: object, ...script_rules: ScriptRule[]) =>
  evaluate({ interpreters, script_rules }, launch);

test.each([
  ['bash -eu -o pipefail ./run.sh -c', '/jobs/run.sh'],
  ['bash - "/tmp/two words.sh"', '/tmp/two words.sh'],
  ['bash +x -- ../tmp/a\\ b', '/tmp/a b'],
  ['bash -lc "/tmp/a.sh"', undefined],
  ['bash', undefined],
  ['python3.12 -u -W ignore job.py -m x', '/jobs/job.py'],
  ['python3 -Im http.server', undefined],
  ['perl -I lib -Mfeature=say /a.pl', '/a.pl'],
  ['perl -lne print /etc/hosts', undefined],
  ['ruby -r json /a.rb', '/a.rb'],
  ['node --require /hook.js /a.js', '/a.js'],
  ['php8.2 -d a=b -f /a.php', '/a.php'],
  ['lua5.4 -W /a.lua', '/a.lua'],
  ['powershell /tmp/job', '/tmp/job'],
])('on Linux, %s runs %s', (command_line, script) => {
  const path = `/usr/bin/${command_line.split(' ')[0]}`;
  expect(judge({ path, command_line, working_folder: '/jobs' })).toMatchObject({ script });
});

test.each([
  ['powershell -NoP -ExecutionPolicy Bypass -File "C:\\A b\\x.ps1" -y', 'C:\\A b\\x.ps1'],
  [`powershell -w hidden -Command "& 'C:\\A b\\x.ps1' -y"`, 'C:\\A b\\x.ps1'],
  ['powershell .\\x.ps1', 'c:\\work\\x.ps1'],
  ['powershell -enc AAAA', undefined],
  ['powershell Get-Date', undefined],
  ['cmd /d /c ""C:\\A b\\x.bat" y"', 'C:\\A b\\x.bat'],
  ['cmd /c dir', undefined],
  ['cscript //nologo /e:vbscript \\Temp\\x.txt', 'c:\\temp\\x.txt'],
])('on Windows, %s runs %s', (command_line, script) => {
  const path = `C:\\Windows\\${command_line.split(' ')[0].toUpperCase()}.EXE`;
  expect(judge({ path, command_line, working_folder: 'C:\\Work\\' })).toMatchObject({ script });
});

test.each([
  [{ path: '/tmp/editor', sha256: HASH.toUpperCase() }, 'bash'],
  [{ path: '/tmp/python', original_name: 'bash' }, 'bash'],
  [{ path: 'C:\\a.exe', original_name: 'PowerShell.EXE' }, 'powershell'],
  [
    { signer: 'microsoft windows', imported_dlls: ['C:\\system.management.automation.DLL'] },
    'powershell',
  ],
  [{ path: 'C:\\notepad.exe', signer: 'Microsoft Windows' }, undefined],
  [{ path: 'C:\\a.exe', imported_dlls: ['System.Management.Automation.dll'] }, undefined],
  [{ path: '/usr/bin/bashbug' }, undefined],
])('%j is %s', (launch, id) => {
  expect(judge(launch)?.interpreter.id).toBe(id);
});

test.each([
  ['/tmp/*', '/tmp/a/b.sh', true],
  ['/tmp/', '/opt/../tmp//b.sh', true],
  ['/tmp/*', '/TMP/b.sh', false],
  ['/opt/*', '/opt/../tmp/b.sh', false],
  ['b.sh', '/tmp/b.sh', true],
  ['b.sh', '/tmp/ab.sh', false],
  ['b.sh', 'b.sh', true],
  ['/b.sh', 'b.sh', false],
  ['C:\\Users\\*\\Downloads\\*', 'c:/users/ann/DOWNLOADS/x.ps1', true],
  ['*/Temp/*.PS1', 'C:\\temp\\x.ps1', true],
  ['\\\\files\\share\\', '\\\\FILES\\share\\x.ps1', true],
])('the pattern %s and the script %s: %s', (pattern, script, matches) => {
  expect(patternProblem(pattern)).toBeUndefined();
  expect(!!judge({ name: 'bash', script }, rule('r', { script: pattern })).rule).toBe(matches);
});

test.each([
  '^/tmp/.*',
  '/tmp/.*\\.sh',
  'a?.sh',
  '*.{sh,py}',
  '~/bin/*',
  '%TEMP%\\*',
  'bin/*',
  '/a/../b',
  'a\nb',
])('the pattern %j is refused', (pattern) =>
  expect(patternProblem(pattern)).toEqual(expect.any(String)),
);

test('a pattern that would take a backtracking matcher for ever is answered', () => {
  const launch = { name: 'bash', script: `/${'a'.repeat(4000)}` };
  expect(judge(launch, rule('r', { script: `${'*a'.repeat(200)}*b*` })).rule).toBeUndefined();
});

test('a link does not hide a script', () => {
  const launch = { name: 'bash', script: '/home/link', script_target: '/tmp/a.sh' };
  expect(judge(launch, rule('r', { script: '/tmp/*' })).rule.id).toBe('r');
});

const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 4 });
const rules = fc
  .array(
    fc.record(
      {
        action: fc.constantFrom('allow', 'alert', 'block'),
        interpreter_id: fc.constantFrom('bash', 'python'),
        script: fc
          .tuple(fc.constantFrom('/', '*', 'a'), text('a', 'b', '/a', '*'))
          .map((parts) => parts.join('')),
      },
      { requiredKeys: ['action'] },
    ),
    { maxLength: 6 },
  )
  .map((all) => all.map((each, index) => rule(String(index), each)));
const launches = fc.record(
  {
    name: fc.constantFrom('bash', 'python'),
    script: text('a', 'b', '/a').map((rest) => `/a${rest}`),
  },
  { requiredKeys: ['name'] },
);

test('the first rule that matches decides, and a hidden one never does', () => {
  fc.assert(
    fc.property(rules, launches, (all, launch) => {
      const first = all.find((each) => judge(launch, each).rule);
      expect(judge(launch, ...all).rule).toBe(first);
      if (first) expect(hiddenBy(first, all.slice(0, all.indexOf(first)))).toBeUndefined();
    }),
    { seed: 8, numRuns: 2000 },
  );
});

test.each([
  [{}, { hostgroup_id: 'g', interpreter_id: 'bash', script: '/a' }, true],
  [{ script: '/tmp/*' }, { script: '/tmp/*/a*.sh' }, true],
  [{ script: 'c:\\users\\' }, { script: 'C:\\Users\\*.ps1' }, true],
  [{ script: '*' }, {}, false],
  [{ hostgroup_id: 'g' }, {}, false],
])('%j hides %j: %s', (earlier, later, hides) => {
  expect(!!hiddenBy(later, [earlier])).toBe(hides);
});

test('only a rule that does not allow makes a finding, and an unknown action alerts', () => {
  const findingFor = (action: string) =>
    scriptFinding(judge({ name: 'bash', script: '/a' }, rule('No', { action })), {
      process: { attribution: 'certain', name: 'bash', parents: [] },
      at: 0,
      response: { action: 'none' },
    });
  expect(findingFor('allow')).toBeUndefined();
  expect(findingFor('quarantine').rule.id).toBe('script-policy.alert');
  expect(findingFor('block')).toMatchObject({
    severity: 'high',
    rule: { title: 'No' },
    process: { script: '/a' },
  });
});

test.each([
  [{ hostnames: ['db-*', 'WEB-*'] }, true],
  [{ hostnames: ['web'] }, false],
  [{ systems: ['Windows'], tags: ['dmz'] }, true],
  [{ systems: ['2022'] }, true],
  [{ systems: ['windows'], tags: ['lab'] }, false],
  [{ kind: 'list' as const, hostnames: ['*'] }, false],
  [{ kind: 'list' as const, agent_ids: ['1'] }, true],
])('the group %j has the host: %s', (conditions, has) => {
  const none = { kind: 'rule' as const, agent_ids: [], hostnames: [], systems: [], tags: [] };
  const host = {
    id: '1',
    hostname: 'Web-01',
    platform: 'win32',
    system: 'Server 2022',
    tags: ['dmz'],
  };
  expect(membersOf({ ...none, ...conditions }, [host])).toEqual(has ? [host] : []);
});
