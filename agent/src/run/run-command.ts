import { Option, type Command } from 'commander';
import { AGENT_TITLE } from '../attribution/attributor';
import { Failure } from '../failure';
import { isWithin, typedPath } from '../paths';
import { existingFolder } from '../sensor/folders';
import { serverAddress } from '../server/address';
import { ensureEnrolled } from '../server/enroll';
import { enrollmentKey } from '../server/key';
import { defaultStateDir, StateFolder } from '../state/state-folder';
import { stopSignal } from '../stop-signal';
import { Agent } from './agent';

export interface RunOptions {
  server?: string;
  key?: string;
  keyFile?: string;
  watch?: string[];
  stateDir: string;
  allowPlainHttp?: boolean;
}

export function addRunCommand(program: Command): void {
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
}

async function runAgent(options: RunOptions, stop: AbortSignal): Promise<void> {
  // This overwrites the command line, which would show the key to every user of the host.
  process.title = AGENT_TITLE;

  const allowPlainHttp = options.allowPlainHttp ?? false;
  const server =
    options.server === undefined ? undefined : serverAddress(options.server, allowPlainHttp);
  const key = enrollmentKey(options);
  const folders = options.watch?.map(existingFolder);

  const state = StateFolder.open(typedPath(options.stateDir));
  try {
    const hidden = folders?.find((folder) => isWithin(folder, state.path));
    if (hidden) {
      throw new Failure(
        `${hidden} is in the state folder, which is never watched. Give --state-dir a folder of its own.`,
      );
    }
    const enrollment = await ensureEnrolled(state, { server, key }, stop);
    await new Agent(state, enrollment, folders).run(stop);
  } finally {
    state.close();
  }
}
