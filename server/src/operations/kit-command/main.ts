#!/usr/bin/env node
/** The `redoubt` command that comes with the kit: the `remote` commands, with no server in it. */
import { Command } from 'commander';
import { VERSION } from '../../installation';
import { reportFailure } from '../command-line/process-lifetime';
import { addRemoteCommands } from '../remote-command/commands';
import { addKitCommands } from './commands';
import { readManifest } from './repository';

async function main(): Promise<void> {
  const server = readManifest('.')?.redoubt?.server;
  if (server) process.env.REDOUBT_PUBLIC_URL ||= server;

  const program = new Command('redoubt')
    .description("Makes a remote's repository, and ships its builds")
    .version(VERSION)
    .showHelpAfterError('Run "redoubt remote --help" for the commands.');
  addRemoteCommands(program);
  addKitCommands(program);
  await program.parseAsync();
}

main().catch(reportFailure);
