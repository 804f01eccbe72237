import { AGENT_TITLE } from '../attribution/attributor';
import { Failure } from '../failure';
import { isWithin, typedPath } from '../paths';
import { existingFolder } from '../sensor/folders';
import { serverAddress } from '../server/address';
import { ensureEnrolled } from '../server/enroll';
import { enrollmentKey } from '../server/key';
import { StateFolder } from '../state/state-folder';
import { Agent } from './agent';

export interface RunOptions {
  server?: string;
  key?: string;
  keyFile?: string;
  watch?: string[];
  stateDir: string;
  allowPlainHttp?: boolean;
}

export async function runAgent(options: RunOptions, stop: AbortSignal): Promise<void> {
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
