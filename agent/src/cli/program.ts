import { Command } from 'commander';
import { Failure } from '../failure';
import { AGENT_VERSION } from '../manifest';
import type { Platform } from '../platform/platform';
import { warn } from '../terminal';
import { addCheckUpgradeCommand } from './check-upgrade-command';
import { addDrillCommand } from './drill-command';
import { addReleaseCommand } from './release-command';
import { addRemoveDecoysCommand } from './remove-decoys-command';
import { addRestoreCommand } from './restore-command';
import { addRunCommand } from './run-command';
import { addSelfTestCommand } from './self-test-command';
import { addStatusCommand } from './status-command';
import { addStopCommand } from './stop-command';

export function runProgram(platform: Platform): void {
  const program = new Command('redoubt-agent')
    .description('Watches folders for ransomware and wipers, and reports to a Redoubt server.')
    .version(AGENT_VERSION)
    .showSuggestionAfterError(false)
    .configureOutput({
      outputError: (text) => warn(`${text.replace(/^error: /, '').trim()} (see --help)`),
    });

  addRunCommand(program, platform);
  addStopCommand(program, platform);
  addReleaseCommand(program, platform);
  addRestoreCommand(program, platform);
  addStatusCommand(program, platform);
  addDrillCommand(program, platform);
  addSelfTestCommand(program, platform);
  addRemoveDecoysCommand(program, platform);
  addCheckUpgradeCommand(program, platform);
  platform.addSetupCommands?.(program);

  // A closed terminal or pipe must not end the watch.
  for (const output of [process.stdout, process.stderr]) output.on('error', () => undefined);

  program.parseAsync().catch((error: unknown) => {
    if (error instanceof Failure) warn(error.message);
    else warn(`Stopped by an unexpected fault: ${String(error)}`);
    process.exit(1);
  });
}
