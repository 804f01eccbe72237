import { Command } from 'commander';
import { addRemoveDecoysCommand } from './decoys/remove-decoys-command';
import { addDrillCommand } from './drill/drill-command';
import { Failure } from './failure';
import { AGENT_VERSION } from './introduction';
import { addReleaseCommand } from './isolation/release-command';
import { addControlCommands } from './run/control-commands';
import { addRunCommand } from './run/run-command';
import { addStatusCommand } from './status/status-command';
import { warn } from './terminal';

const program = new Command('redoubt-agent')
  .description('Watches folders for ransomware and wipers, and reports to a Redoubt server.')
  .version(AGENT_VERSION)
  .showSuggestionAfterError(false)
  .configureOutput({
    outputError: (text) => warn(`${text.replace(/^error: /, '').trim()} (see --help)`),
  });

addRunCommand(program);
addControlCommands(program);
addReleaseCommand(program);
addStatusCommand(program);
addDrillCommand(program);
addRemoveDecoysCommand(program);

// A closed terminal or pipe must not end the watch.
for (const output of [process.stdout, process.stderr]) output.on('error', () => undefined);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof Failure) warn(error.message);
  else warn(`Stopped by an unexpected fault: ${String(error)}`);
  process.exit(1);
});
