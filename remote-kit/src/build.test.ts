/** @jest-environment node */
import fs from 'node:fs';
import { join } from 'node:path';
import { targetShell } from './target-shell';
import { scratchRemote } from './testing/scratch-remote';

test('an unknown slot is a warning, and the build has the name of its package and a real range', async () => {
  const { folder, kit } = scratchRemote({
    manifest: { dependencies: { '@redoubt/shared-contracts': 'file:kit/contracts.tgz' } },
    outline: { slots: [{ slot: 'moon.tab', id: 'crater', title: 'Crater' }] },
  });
  expect(await kit('build').succeeds()).toMatch(
    /WARNING.*Its part crater is left out, because this console has no slot moon\.tab/,
  );
  expect(JSON.parse(fs.readFileSync(join(folder, 'dist/remote.json'), 'utf8'))).toMatchObject({
    name: 'mf-notes',
    contract: `^${targetShell().contract.replace(/\d+$/, '0')}`,
  });
});

test.each([
  [
    'another contract',
    { manifest: { peerDependencies: { '@redoubt/shared-contracts': '^99.0.0' } } },
    /^redoubt-kit: mf-notes does not fit the shell\. It needs contract \^99\.0\.0, and this console has 1\./,
  ],
  [
    'a bad name',
    { manifest: { name: 'notes' } },
    /package\.json has a wrong name\. Expected a name such as/,
  ],
  [
    'an import that is missing',
    { source: "import './absent';" },
    /resolve '\.\/absent'[^]*The build failed/,
  ],
])('%s fails the build, with the reason', async (_what, remote, message) => {
  const { folder, kit } = scratchRemote(remote);
  const build = kit('build');
  expect([await build.ended, build.output]).toEqual([1, expect.stringMatching(message)]);
  expect(fs.existsSync(join(folder, 'dist'))).toBe(false);
});

test('a package.json with a byte order mark fails the build, with the cure', async () => {
  const { folder, kit } = scratchRemote();
  const file = join(folder, 'package.json');
  fs.writeFileSync(file, `\uFEFF${fs.readFileSync(file, 'utf8')}`);
  const build = kit('build');
  expect([await build.ended, build.output]).toEqual([
    1,
    expect.stringMatching(
      /^redoubt-kit: .*package\.json cannot be read[^]*no byte order mark\.\n$/,
    ),
  ]);
});
