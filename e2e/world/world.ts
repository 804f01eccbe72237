import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from '../../tooling/ports';
import { Command } from '../../tooling/shell-command';

export const ROOT = join(__dirname, '..', '..');

const REDOUBT = `node '${ROOT}/server/dist/redoubt.mjs'`;

const QUICK_START = { NODE_OPTIONS: `--require "${ROOT}/tooling/quick-start.cjs"` };

export interface WorldOptions {
  /** Starts on a copy of a database that is made and migrated already. */
  prepared?: boolean;
  port?: number;
  /** Settings for the server. */
  env?: Record<string, string>;
  /** The shell command that starts it. */
  serve?: string;
}

/** A scratch home folder with a real server in it, and whatever else a test starts there. */
export class World {
  readonly home = mkdtempSync(join(tmpdir(), 'redoubt-e2e-'));
  server: Command | undefined;
  private readonly commands: Command[] = [];

  constructor(private readonly options: WorldOptions = {}) {
    if (options.prepared)
      cpSync(process.env.TEST_PREPARED_DATA, join(this.home, 'redoubt-data'), { recursive: true });
  }

  get url() {
    return `http://127.0.0.1:${this.options.port}`;
  }

  /** Runs a line as a user would in a new terminal, with none of the caller's own settings. */
  run(line: string, env: Record<string, string> = {}, cwd = this.home) {
    const command = new Command(line, {
      cwd,
      env: { PATH: process.env.PATH, HOME: this.home, ...QUICK_START, ...env },
    });
    this.commands.push(command);
    return command;
  }

  /** Runs an operator's command with the server's settings, and gives what it printed. */
  redoubt(words: string, env: Record<string, string> = {}) {
    return this.run(`${REDOUBT} ${words}`, {
      PORT: String(this.options.port),
      ...this.options.env,
      ...env,
    }).succeeds();
  }

  async startServer(env: Record<string, string> = {}) {
    this.options.port ??= await freePort();
    const { serve = `${REDOUBT} serve`, port } = this.options;
    this.server = this.run(serve, { PORT: String(port), ...this.options.env, ...env });
    await this.server.prints(/listening on/);
    return this.server;
  }

  async close() {
    for (const command of this.commands.toReversed()) await command.stop();
    rmSync(this.home, { recursive: true, force: true });
  }
}
