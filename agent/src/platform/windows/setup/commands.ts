import type { Command } from 'commander';
import { Failure } from '../../../failure';
import { runService } from '../service/main';
import { guarded, WOULD_CHANGE } from './guarded';
import { install } from './install';
import { unescaped, type InstallOptions } from './options';
import { uninstall } from './uninstall';

const CHECK = `change nothing, and exit with ${WOULD_CHANGE} if something would be changed`;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addSetupCommands(program: Command): void {
  program
    .command('install')
    .description('install the service, or upgrade it; without --server, it keeps its options')
    .option('--server <url>', "the console's address")
    .option('--key <secret>', 'an enrolment key (or REDOUBT_AGENT_KEY); never stored')
    .option('--key-file <file>', 'read the enrolment key from a file')
    .option(
      '--customer <name>',
      "with a provider's key: the name or id of the customer that owns this host",
    )
    .option('--tag <tag>', 'a tag to give this host; repeat for more', collect)
    .option(
      '--watch <dir>',
      "a folder to watch; repeat for more (default: the organization's folders)",
      collect,
    )
    .option(
      '--allow-upgrade',
      'let the console replace this agent with the version that the server offers',
    )
    .option(
      '--upgrade-timeout <seconds>',
      'how long a new version has to start and pass a drill (default: 600)',
    )
    .option('--allow-isolation', 'not offered on Windows')
    .option('--allow-plain-http', 'accept an http:// address that is not on this host')
    .option('--ca-file <file>', "the private authority of the server's certificate")
    .option('--proxy <url>', 'an HTTP proxy')
    .option('--escaped', 'in every value, read {HEX} as the character with that code')
    .option('--force', 'install even if the agent is current, or newer')
    .option('--check', CHECK)
    .action(async (options: InstallOptions) => {
      if (options.allowIsolation) {
        throw new Failure(
          'The agent for Windows does not offer isolation. Leave out --allow-isolation. Nothing was changed.',
        );
      }
      process.exitCode = await guarded(() => install(unescaped(options)));
    });

  program
    .command('uninstall')
    .description('remove the service, the program, its state and its decoy files')
    .option('--check', CHECK)
    .action(async (options: { check?: boolean }) => {
      process.exitCode = await guarded(() => uninstall(options));
    });

  program.command('service', { hidden: true }).action(runService);
}
