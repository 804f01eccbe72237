import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { startCommand } from './commands';

const local = {
  public_url: 'http://127.0.0.1:4000',
  download_base_url: 'http://127.0.0.1:4000/downloads',
};

/** What a real shell passes to the agent. */
function argumentsOf(folder: string, config = local) {
  const [, words] = startCommand(config, 'rdk_key', folder).split(/redoubt-agent run (.*)/s);
  const env = { HOME: '/home/analyst' };
  return execFileSync('/bin/sh', ['-c', `printf '%s\\0' ${words}`], { env, encoding: 'utf8' })
    .split('\0')
    .slice(6, -1);
}

test.each([
  ['~/redoubt-trial', '/home/analyst/redoubt-trial'],
  ["~/it's mine", "/home/analyst/it's mine"],
  [' "/srv/My Documents" ', '/srv/My Documents'],
  ['/srv/$(echo no)', '/srv/$(echo no)'],
  ['--help', './--help'],
])('the folder %s reaches the agent as %s', (typed, received) => {
  expect(argumentsOf(typed)).toEqual(['--watch', received]);
});

test('no folder name is interpreted by the shell', () => {
  const arrivesWhole = fc.property(fc.string(), (name) => {
    expect(argumentsOf(`/${name}/`)).toEqual(['--watch', `/${name}/`]);
  });
  fc.assert(arrivesWhole, { seed: 1, numRuns: 60 });
});

test('plain HTTP is allowed only where the agent would otherwise refuse', () => {
  expect(argumentsOf('')).toEqual([]);
  expect(argumentsOf('', { ...local, public_url: 'https://console.example' })).toEqual([]);
  expect(argumentsOf('', { ...local, public_url: 'http://console.example' })).toEqual([
    '--allow-plain-http',
  ]);
});
