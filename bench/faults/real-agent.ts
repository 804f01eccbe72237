/** The built agent, on scratch files that are made here. It is in alert-only mode, and stops nothing. */
import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import type { Customer } from '../rig/hosts';
import type { Rig } from '../rig/rig';
import { ROOT } from '../../tooling/workspaces';
import { until } from './load';

const FILES_PER_ALERT = 4;
const TEXT = 'A line of a sample document.\n'.repeat(200);

export class RealAgent {
  private running: { child: ChildProcess; exited: Promise<unknown> } | undefined;

  private constructor(
    private readonly words: string[],
    private readonly files: string[],
  ) {}

  /** The memory that it holds now, in MB. */
  get memory(): number {
    const status = fs.readFileSync(`/proc/${this.running?.child.pid}/status`, 'utf8');
    return Math.round(Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]) / 1024);
  }

  /** With files enough for so many alerts. */
  static async of(
    rig: Rig,
    { id, api }: Customer,
    url: string,
    alerts: number,
  ): Promise<RealAgent> {
    const home = fs.mkdtempSync(join(rig.folder, 'agent-'));
    const watched = join(home, 'documents');
    fs.mkdirSync(watched);
    const files = Array.from({ length: alerts * FILES_PER_ALERT }, (_, n) =>
      join(watched, `${n}.txt`),
    );
    for (const file of files) fs.writeFileSync(file, TEXT);
    const { secret } = await api.call<{ secret: string }>('POST', `/organization/${id}/api_keys`, {
      label: 'Agent',
    });
    const words = [
      '--server',
      url,
      '--key',
      secret,
      '--watch',
      watched,
      '--state-dir',
      join(home, 'state'),
    ];
    const agent = new RealAgent(words, files);
    rig.atClose(() => agent.kill());
    return agent;
  }

  async start(): Promise<void> {
    const bundle = join(ROOT, 'agent/dist/redoubt-agent.cjs');
    const child = spawn(process.execPath, [bundle, 'run', ...this.words], {
      env: { PATH: process.env.PATH },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.running = { child, exited: once(child, 'exit') };
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk: Buffer) => (output += String(chunk)));
    }
    await until('the agent to start', () => output.includes('Watching') || child.exitCode !== null);
    if (child.exitCode !== null) throw new Error(`The agent did not start:\n${output}`);
  }

  /** Returns the files that it has scrambled. */
  provoke(): string[] {
    const files = this.files.splice(0, FILES_PER_ALERT);
    for (const file of files) {
      fs.writeFileSync(file, Buffer.concat([Buffer.from('Salted__'), randomBytes(TEXT.length)]), {
        flag: 'r+',
      });
    }
    return files;
  }

  async kill(): Promise<void> {
    this.running?.child.kill('SIGKILL');
    await this.running?.exited;
  }
}
