/** `redoubt remote`. It speaks to a running server, so it works from any machine and on either engine. */
import type { ReleaseChange } from '@redoubt/shared-contracts/releases';
import { Option, type Command } from 'commander';
import type { ApiClient } from '../command-line/api-client';
import { promote, publish, releasesOf, rollBack, stage } from './actions';
import { asPublisher, withCredentials } from './credentials';
import { readBuild } from './read-build';
import { asList, printChange } from './report';

function organizationOption(): Option {
  return new Option(
    '--organization <name-or-id>',
    'an organization that gets it before the others; repeat it for more',
  ).argParser((value: string, earlier: string[] = []) => [...earlier, value]);
}

async function change(
  command: Command,
  act: (api: ApiClient) => Promise<ReleaseChange>,
): Promise<void> {
  printChange(await asPublisher(command, act));
}

export function addRemoteCommands(program: Command): void {
  const remote = program
    .command('remote')
    .description(
      "ship one remote's build to a running deployment, with a key or as a platform admin",
    );

  withCredentials(remote.command('publish <folder>').addOption(organizationOption()))
    .description('store the build in the folder as a release, and put it in use')
    .action((folder: string, options: { organization?: string[] }, command: Command) => {
      const body = { ...readBuild(folder), organizations: options.organization };
      return change(command, (api) => publish(api, body));
    });

  withCredentials(
    remote.command('stage <name> [version]').addOption(organizationOption().makeOptionMandatory()),
  )
    .description('give a published release, or else the staged one, to just these organizations')
    .action(
      (
        name: string,
        version: string | undefined,
        { organization }: { organization: string[] },
        command: Command,
      ) => change(command, (api) => stage(api, name, version, organization)),
    );

  withCredentials(remote.command('promote <name> [version]'))
    .description('give the staged release to everyone; with a version, only if it is that one')
    .action((name: string, version: string | undefined, _options: object, command: Command) =>
      change(command, (api) => promote(api, name, version)),
    );

  withCredentials(remote.command('list [name]').option('--json', 'print JSON'))
    .description('show the releases, where they are in use, and their failures')
    .action(async (name: string | undefined, { json }: { json?: boolean }, command: Command) => {
      const releases = await asPublisher(command, (api) => releasesOf(api, name));
      console.log(json ? JSON.stringify(releases, null, 2) : asList(releases));
    });

  withCredentials(
    remote
      .command('rollback <name>')
      .option('--to <version>', 'another version for everyone, or "bundled"')
      .option('--from <version>', 'refuse unless this is the version that is taken back'),
  )
    .description(
      'withdraw the staged release, or else go back to the one that the current one replaced',
    )
    .action((name: string, options: { from?: string; to?: string }, command: Command) =>
      change(command, (api) => rollBack(api, name, options)),
    );
}
