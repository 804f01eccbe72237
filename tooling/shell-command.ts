import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';

/** A shell command in a process group of its own, so that stopping it leaves nothing behind. */
export class Command {
  output = '';
  readonly ended: Promise<number | null>;
  readonly child: ChildProcess;
  private running = true;

  constructor(line: string, options: { cwd: string; env: NodeJS.ProcessEnv }) {
    // One pipe keeps the order in which the two streams were written, as a terminal does.
    this.child = spawn('sh', ['-c', `exec 2>&1\n${line}`], {
      ...options,
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    this.child.stdout?.setEncoding('utf8').on('data', (text: string) => (this.output += text));
    this.ended = once(this.child, 'close').then(([code]) => {
      this.running = false;
      return code as number | null;
    });
  }

  async prints(pattern: RegExp, timeout = 90_000): Promise<RegExpMatchArray> {
    const deadline = Date.now() + timeout;
    while (this.running && Date.now() < deadline && !pattern.test(this.output)) {
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
    const match = this.output.match(pattern);
    if (!match) throw new Error(`Expected ${pattern} in:\n${this.output}`);
    return match;
  }

  async succeeds(): Promise<string> {
    const code = await this.ended;
    if (code !== 0) throw new Error(`Exited with ${code}:\n${this.output}`);
    return this.output;
  }

  async stop(): Promise<void> {
    // A process that the agent has suspended takes no notice until it goes on.
    if (this.running && this.child.pid)
      for (const signal of ['SIGCONT', 'SIGTERM']) process.kill(-this.child.pid, signal);
    await this.ended;
  }
}
