import { scriptArgument, waitsAtPrompt } from './interpreters';

test.each([
  ['bash', 'bash -e run.sh a', 'run.sh'],
  ['bash', 'bash -ec true', undefined],
  ['bash', '-bash', undefined],
  ['python3.11', 'python3 -u job.py', 'job.py'],
  ['python3.11', 'python3 -c pass', undefined],
  ['node', 'node -e 1', undefined],
  ['openssl', 'openssl enc', undefined],
])('the script of %s in "%s" is %s', (program, line, script) => {
  expect(scriptArgument(program, line.split(' '))).toBe(script);
});

test.each([
  ['PowerShell.EXE', '-NoProfile -ExecutionPolicy Bypass -File C:\\a.ps1 b', 'C:\\a.ps1'],
  ['pwsh.exe', '-c .\\a.ps1', '.\\a.ps1'],
  ['cmd.exe', '/d /c C:\\a.bat b', 'C:\\a.bat'],
  ['wscript.exe', '//B //E:vbscript a.txt', 'a.txt'],
  ['cscript.exe', '/nologo a.vbs', 'a.vbs'],
  ['mshta.exe', 'C:\\a.hta', 'C:\\a.hta'],
  ['python.exe', '-u a.py', 'a.py'],
  ['Node.exe', '-r b a.js', 'a.js'],
  ['notepad.exe', 'a.ps1', undefined],
])('on Windows, the script of %s %s is %s', (program, line, script) => {
  expect(scriptArgument(program, [program, ...line.split(' ')])).toBe(script);
});

test('a Windows shell waits at its prompt only if it was given nothing to run', () => {
  expect(waitsAtPrompt('powershell.exe', ['powershell', '-NoLogo'])).toBe(true);
  expect(waitsAtPrompt('cmd.exe', ['cmd', '/c', 'dir'])).toBe(false);
  expect(waitsAtPrompt('node.exe', ['node'])).toBe(false);
});
