import fc from 'fast-check';
import type { InstallChoices } from './commands';
import { windowsInstallCommand } from './windows-commands';

/** What follows the server and the key. */
function restOf(choices: Partial<InstallChoices>, server = 'https://console.example') {
  const none = { folder: '', allowIsolation: false, allowUpgrade: false, tags: [] };
  const command = windowsInstallCommand(server, 'rdk_key', {
    kind: 'service',
    ...none,
    ...choices,
  });
  return command.split('--key rdk_key')[1];
}

test.each([
  [{ tags: ['web', 'eu west'], allowUpgrade: true }, ' --tag web --tag "eu west" --allow-upgrade'],
  [{ folder: ' "D:\\My Shares" ', allowIsolation: true }, ' --watch "D:\\My Shares"'],
  [{ folder: 'D:\\' }, ' --watch "D:{5c}" --escaped'],
  [
    { tags: [`O'Neil & Söhne "Ltd" 100%`] },
    ` --tag "O'Neil {26} S{f6}hne {22}Ltd{22} 100{25}" --escaped`,
  ],
])('%j is written as%s', (choices, rest) => {
  expect(restOf(choices)).toBe(rest);
});

test('no text reaches a shell as anything but plain characters in one pair of quotes', () => {
  const staysText = fc.property(fc.string({ unit: 'binary', minLength: 1 }), (tag) => {
    expect(restOf({ tags: [tag] })).toMatch(
      /^ --tag ([\w.:/\\-]+|"[\w .:/\\'{}-]*[^\\]")( --escaped)?$/,
    );
  });
  fc.assert(staysText, { seed: 1 });
});

test('plain HTTP is allowed only where the installer would otherwise refuse', () => {
  expect(restOf({}, 'http://127.0.0.1:4000')).toBe('');
  expect(restOf({}, 'http://console.example')).toBe(' --allow-plain-http');
});
