/** `redoubt remote create` and `update`, which put a server's kit into a remote's own repository. */
import type { Command } from 'commander';
import { StartupError } from '../../core/startup-error';
import { serverAddress, serverOption } from '../command-line/server-address';
import { createRemote } from './create';
import { downloadKit } from './download';
import { installKit, readManifest } from './repository';

async function create(folder: string, options: { server: string }): Promise<void> {
  const name = await createRemote(folder, serverAddress(options.server));
  console.log(`Made ${folder}, the repository of the remote ${name}. Next:

  cd ${folder}
  npm install
  npm run dev

Its README.md says how to test and publish it.`);
}

async function update(options: { server: string }, command: Command): Promise<void> {
  const manifest = readManifest('.');
  if (!manifest?.redoubt)
    throw new StartupError(
      "This folder is not a remote's own repository",
      'Run this in one that "redoubt remote create" made',
    );
  const isGiven = command.getOptionValueSource('server') !== 'default';
  const server = serverAddress(
    isGiven ? options.server : (manifest.redoubt.server ?? options.server),
  );
  const { kit } = await downloadKit(server);
  console.log(
    installKit('.', manifest, kit)
      ? `The kit is now that of Redoubt ${kit.version}, with contract ${kit.shell.contract}. Run "npm install", then commit kit, package.json and the lock file.`
      : `The kit is that of ${server} already.`,
  );
}

/** After `addRemoteCommands`, whose group they join. */
export function addKitCommands(program: Command): void {
  const remote = program.commands.find((command) => command.name() === 'remote');
  if (!remote) throw new Error('The remote commands must be added first.');

  remote
    .command('create <name>')
    .description("make the folder <name>: a remote's own repository, with the server's kit")
    .addOption(serverOption())
    .action(create);

  remote
    .command('update')
    .description("in a remote's own repository, take the kit that the server has now")
    .addOption(serverOption())
    .action(update);
}
