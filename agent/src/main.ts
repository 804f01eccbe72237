import { Argument, Command, Option } from 'commander';
import { runDrill, type DrillOptions } from './drill/drill-command';
import { Failure } from './failure';
import { AGENT_VERSION } from './introduction';
import { runAgent, type RunOptions } from './run/run-command';
import { defaultStateDir } from './state/state-folder';
import { warn } from './terminal';

const program = new Command('redoubt-agent')
  .description('Watches folders for ransomware and reports to a Redoubt server.')
  .version(AGENT_VERSION)
  .showSuggestionAfterError(false)
  .configureOutput({
    outputError: (text) => warn(`${text.replace(/^error: /, '').trim()} (see --help)`),
  });

program
  .command('run')
  .description('enrol this host if need be, then watch and report until stopped')
  .option('--server <url>', "the console's address; remembered after the first start")
  .addOption(
    new Option('--key <secret>', 'an enrolment key; needed only once').env('REDOUBT_AGENT_KEY'),
  )
  .option('--key-file <file>', 'read the enrolment key from a file')
  .option(
    '--watch <dir>',
    "a folder to watch; repeat for more (default: the organization's folders)",
    (folder: string, earlier: string[] = []) => [...earlier, folder],
  )
  .option('--state-dir <dir>', 'where to keep the credential and reports', defaultStateDir())
  .option('--allow-plain-http', 'accept an http:// address that is not on this host')
  .action((options: RunOptions) => runAgent(options, stopSignal()));

program
  .command('drill')
  .description('prove that the running agent detects an attack, on files made for the purpose')
  .addArgument(new Argument('<kind>', 'the attack to imitate').choices(['ransomware']))
  .option('--state-dir <dir>', 'the state folder of the agent to try, if several are running')
  .option('--watch <dir>', 'the watched folder in which to hold the drill')
  .action((_kind: string, options: DrillOptions) => runDrill(options, stopSignal()));

/** Repeated signals are absorbed: npx passes on a Ctrl+C that the terminal has already sent. */
function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => stop.abort());
  // Node undoes what nohup sets up, but not its redirection of the output.
  process.on('SIGHUP', () => process.stdout.isTTY && stop.abort());
  return stop.signal;
}

// A closed terminal or pipe must not end the watch.
for (const output of [process.stdout, process.stderr]) output.on('error', () => undefined);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof Failure) warn(error.message);
  else warn(`Stopped by an unexpected fault: ${String(error)}`);
  process.exit(1);
});
