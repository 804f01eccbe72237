#!/usr/bin/env node
import { Command } from 'commander';
import { readConfig } from './core/config/config';
import { VERSION } from './installation';
import { addConfigurationCommands } from './operations/apply-command/commands';
import { addBackupCommands } from './operations/backup/commands';
import { reportFailure, stopOnSignal } from './operations/command-line/process-lifetime';
import { addDoctorCommand } from './operations/doctor/doctor';
import { addIngestCommand } from './operations/ingest-command/command';
import { addKeyCommands } from './operations/key-rotation/commands';
import { addKitCommands } from './operations/kit-command/commands';
import { addOperatorCommands } from './operations/operator/commands';
import { addRemoteCommands } from './operations/remote-command/commands';
import { addRuntimeCommands } from './operations/runtime-command/commands';
import { startServer } from './operations/serve/server';

const SETTINGS = `
Settings come from the environment. The main ones:
  HOST, PORT           where to listen (127.0.0.1, 4000)
  REDOUBT_PUBLIC_URL   the address that people and agents use
  REDOUBT_DATA_DIR     the embedded database's folder (./redoubt-data)
  DATABASE_URL         a PostgreSQL to use in its place
The rest are in the manual, which the server shows at /docs/configuration.`;

async function serve(): Promise<void> {
  const server = await startServer(readConfig(process.env), {
    onProgress: console.log,
    onFatal: reportFailure,
  });
  stopOnSignal(server.stop);

  const { publicUrl } = server.services.config;
  const lines = [
    `Redoubt is listening on ${server.url}`,
    publicUrl !== server.url && `Its public address is ${publicUrl}`,
    `Data is kept in ${server.services.database.location}`,
    ...server.warnings.map((warning) => `Warning: ${warning}`),
    server.setupLink && `\nOpen this one-time link to set up the owner:\n\n  ${server.setupLink}\n`,
  ];
  console.log(lines.filter(Boolean).join('\n'));
}

const program = new Command('redoubt')
  .description('A self-hosted console that watches endpoints for ransomware and wipers')
  .version(VERSION)
  .showHelpAfterError('Run "redoubt --help" for the commands.');

program
  .command('serve')
  .description('serve the console, the API and live events')
  .addHelpText('after', SETTINGS)
  .action(serve);

addDoctorCommand(program);
addBackupCommands(program);
addKeyCommands(program);
addIngestCommand(program);
addConfigurationCommands(program);
addOperatorCommands(program);
addRemoteCommands(program);
addKitCommands(program);
addRuntimeCommands(program);

program.parseAsync().catch(reportFailure);
