import { Option, type Command } from 'commander';
import { keyFileOption, keyOption } from '../command-line/api-key';
import { serverOption } from '../command-line/server-address';
import { applyFile, EXIT, exportFile } from './actions';

const ENDING = `
It exits with ${EXIT.failed} on a mistake, a refusal or a "no", and with ${EXIT.drift} if --check finds something to change.
The format is in the manual, which the server shows at /docs/configuration-files.`;

export function addConfigurationCommands(program: Command): void {
  const connected = (name: string): Command =>
    program
      .command(name)
      .addOption(serverOption())
      .addOption(keyOption('manage'))
      .addOption(keyFileOption());

  connected('apply')
    .description('make customers, people, settings and policies match a file')
    .argument('<file>', 'YAML or JSON; - for standard input')
    .option('-y, --yes', 'apply the plan without asking')
    .addOption(new Option('--check', 'only show the plan').conflicts('yes'))
    .option('--prune', 'remove what a section of the file leaves out')
    .option('--prune-customers', 'delete the customers that the file leaves out')
    .addHelpText('after', ENDING)
    .action(applyFile);

  connected('export')
    .description('write the configuration as a file that apply takes, without secrets')
    .argument('[file]', 'a new file; otherwise standard output')
    .addOption(
      new Option('--format <name>', 'otherwise json for a .json file, else yaml').choices([
        'yaml',
        'json',
      ]),
    )
    .option('--force', 'replace the file if it exists')
    .action(exportFile);
}
