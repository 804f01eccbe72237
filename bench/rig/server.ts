import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { LoginAnswer } from '@redoubt/shared-contracts/auth';
import { Api } from './api';

export const OWNER = { email: 'owner@example.com', password: 'a password for benchmarks' };

const UNATTENDED = {
  REDOUBT_ADMIN_EMAIL: OWNER.email,
  REDOUBT_ADMIN_PASSWORD: OWNER.password,
  REDOUBT_ENFORCE_ADMIN_MFA: 'false',
};

export type Settings = Record<string, string>;

/** The built `redoubt serve`, as a process. Each start has the same port and data. */
export class Server {
  readonly url: string;
  /** Its log, of all starts. */
  output = '';
  private running: { child: ChildProcess; exited: Promise<unknown> } | undefined;

  constructor(
    private readonly port: number,
    private readonly settings: Settings,
    private readonly program: string,
  ) {
    this.url = `http://127.0.0.1:${port}`;
  }

  get pid(): number | undefined {
    return this.running?.child.pid;
  }

  /** The most memory that this start has held, in MB. */
  get peakMemory(): number {
    return (
      Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${this.pid}/status`, 'utf8'))?.[1]) / 1024
    );
  }

  start(): Promise<void> {
    const child = spawn(process.execPath, [this.program, 'serve'], {
      env: { PATH: process.env.PATH, PORT: String(this.port), ...UNATTENDED, ...this.settings },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.running = { child, exited: once(child, 'exit') };
    return new Promise((resolve, reject) => {
      child.stderr.on(
        'data',
        (chunk: Buffer) => (this.output = (this.output + String(chunk)).slice(-100_000)),
      );
      child.stdout.on('data', (chunk: Buffer) => chunk.includes('listening on') && resolve());
      child.once('close', () => reject(new Error(`The server did not start:\n${this.output}`)));
    });
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    this.running?.child.kill(signal);
    await this.running?.exited;
  }

  async signIn(): Promise<Api> {
    const anonymous = new Api(this.url);
    const { auth } = await anonymous.call<LoginAnswer>('POST', '/login', OWNER);
    const owner = anonymous.with({ token: auth.access_token });
    await owner.call('PUT', '/clickwrap/accept', {});
    return owner;
  }
}
