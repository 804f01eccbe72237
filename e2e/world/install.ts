import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from '../../tooling/shell-command';
import type { World } from './world';

const WATCHING = /^Watching /m;

/** Makes a command from Downloads install into `prefix`, whichever kind it is. Later options win. */
export function intoPrefix(command: string, prefix: string, options: string) {
  return `${command.replace('| sudo ', '| ')} --prefix '${prefix}' ${options}`;
}

/**
 * Installs with a command from Downloads, in a new home folder and a scratch prefix, and waits until
 * the agent watches. It sets up no service, and the agent ends with the world. The command must name
 * a folder to watch, as the page's suggestion does: the organization's are this machine's own.
 * `enter` is the command that puts it in a test's network namespace.
 */
export async function installAgent(world: World, command: string, enter: string[] = []) {
  if (!command.includes(' --watch ')) throw new Error('The command names no folder to watch.');
  const home = mkdtempSync(join(world.home, 'host-'));
  const prefix = join(home, 'scratch prefix');
  const stateDir = join(prefix, 'var/redoubt-agent');
  const run = (line: string) =>
    world.run(`exec ${enter.join(' ')} sh -c "$LINE"`, { HOME: home, LINE: line }, home);

  async function watching(terminal: Command) {
    await terminal.prints(WATCHING);
    return terminal;
  }
  let terminal = await watching(run(intoPrefix(command, prefix, '--foreground')));

  /** The agent's lock is a file that is named after its process. */
  function pid() {
    const [lock] = readdirSync(join(stateDir, 'running'));
    return parseInt(lock);
  }

  return {
    home,
    prefix,
    stateDir,
    /** Runs a line in another terminal of that host's user. */
    run,
    pid,
    id: (): string =>
      JSON.parse(readFileSync(join(stateDir, 'agent.json'), 'utf8')).enrollment.agent_id,
    output: () => terminal.output,
    /** Ends it with no chance to say goodbye. */
    async kill() {
      process.kill(pid(), 'SIGKILL');
      await terminal.ended;
    },
    /** As a service manager would. */
    async startAgain() {
      terminal = await watching(run(`'${prefix}/bin/redoubt-agent-start'`));
    },
    stop: () => terminal.stop(),
  };
}
