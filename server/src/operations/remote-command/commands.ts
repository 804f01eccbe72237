/** `redoubt remote`. It speaks to a running server, so it works from any machine and on either engine. */
import type { Release, ReleaseChange } from '@redoubt/shared-contracts/releases';
import type { Command } from 'commander';
import { asUser, withSignInOptions, type SignInOptions } from '../command-line/sign-in';
import { asTable } from '../command-line/table';
import { readBuild } from './read-build';

function printLines({ name, previous, current }: ReleaseChange): void {
  if (previous === current) console.log(`${name} ${current} is in use already.`);
  else if (!current) console.log(`${name} ${previous} is withdrawn. It replaced no other release.`);
  else
    console.log(
      `${name} ${current} is in use${previous ? `, in place of ${previous}` : ''}. Open tabs are offered a reload.`,
    );
}

function listed(releases: Release[]): string {
  const rows = releases.map(
    ({ name, version, current, misfit: incompatibility, published_at, published_by }) => [
      name,
      version,
      current ? 'in use' : '',
      [published_at ? `${published_at} by ${published_by}` : 'bundled', incompatibility]
        .filter(Boolean)
        .join('. '),
    ],
  );
  return asTable([['REMOTE', 'VERSION', 'STATE', 'PUBLISHED'], ...rows]);
}

export function addRemoteCommands(program: Command): void {
  const remote = program
    .command('remote')
    .description("ship one remote's build to a running deployment, as a platform admin");

  withSignInOptions(remote.command('publish <folder>'))
    .description('store the build in the folder as a release, and put it in use')
    .action(async (folder: string, options: SignInOptions) => {
      const build = readBuild(folder);
      printLines(await asUser(options, (api) => api.call('POST', '/remotes', build)));
    });

  withSignInOptions(remote.command('list [name]').option('--json', 'print JSON'))
    .description('show the releases, and which are in use')
    .action(async (name: string | undefined, options: SignInOptions & { json?: boolean }) => {
      const all = await asUser(options, (api) => api.call<Release[]>('GET', '/remotes'));
      const releases = all.filter((release) => !name || release.name === name);
      console.log(options.json ? JSON.stringify(releases, null, 2) : listed(releases));
    });

  withSignInOptions(
    remote.command('rollback <name>').option('--to <version>', 'another version, or "bundled"'),
  )
    .description('go back to the release that the current one replaced')
    .action(async (name: string, options: SignInOptions & { to?: string }) => {
      const body = { name, to: options.to };
      printLines(await asUser(options, (api) => api.call('POST', '/remotes/rollback', body)));
    });
}
