import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { installCommand, type InstallChoices } from './commands';

const at = (public_url: string, download_base_url = `${public_url}/downloads`) => ({
  public_url,
  download_base_url,
});

/** What a real shell passes to the installer, after the server and the key. */
function argumentsOf(choices: Partial<InstallChoices>, addresses = at('http://127.0.0.1:4000')) {
  const none = { folder: '', allowIsolation: false, allowUpgrade: false, tags: [] };
  const all = { kind: 'service', ...none, ...choices } as const;
  const [, words] = installCommand(addresses, 'rdk_key', all).split(/sh -s -- (.*)/s);
  const env = { HOME: '/home/analyst' };
  return execFileSync('/bin/sh', ['-c', `printf '%s\\0' ${words}`], { env, encoding: 'utf8' })
    .split('\0')
    .slice(4, -1);
}

test.each([
  ['~/redoubt-trial', '/home/analyst/redoubt-trial'],
  ["~/it's mine", "/home/analyst/it's mine"],
  [' "/srv/My Documents" ', '/srv/My Documents'],
  ['/srv/$(echo no)', '/srv/$(echo no)'],
  ['--help', './--help'],
])('the folder %s reaches the installer as %s', (folder, received) => {
  expect(argumentsOf({ folder })).toEqual(['--watch', received]);
});

test('no folder name is interpreted by the shell', () => {
  const arrivesWhole = fc.property(fc.string(), (name) => {
    expect(argumentsOf({ folder: `/${name}/` })).toEqual(['--watch', `/${name}/`]);
  });
  fc.assert(arrivesWhole, { seed: 1, numRuns: 60 });
});

test('plain HTTP is allowed only where the installer would otherwise refuse', () => {
  expect(argumentsOf({})).toEqual([]);
  expect(argumentsOf({}, at('https://console.example'))).toEqual([]);
  expect(argumentsOf({}, at('http://console.example'))).toEqual(['--allow-plain-http']);
  expect(argumentsOf({}, at('https://console.example', 'http://files.example/a'))).toEqual([
    '--from',
    'http://files.example/a',
    '--allow-plain-http',
  ]);
});

test('the customer, each tag and the permission to upgrade reach the installer', () => {
  const tags = ['eu west', "o'neil $(echo no)"];
  expect(argumentsOf({ customerId: 'id', tags, allowUpgrade: true })).toEqual([
    ...['--customer', 'id', '--tag', tags[0], '--tag', tags[1]],
    '--allow-upgrade',
  ]);
});

test('only a service may isolate its host', () => {
  expect(argumentsOf({ allowIsolation: true })).toEqual(['--allow-isolation']);
  expect(argumentsOf({ allowIsolation: true, kind: 'trial' })).toEqual([
    '--prefix',
    '/home/analyst/.redoubt',
    '--foreground',
  ]);
});
