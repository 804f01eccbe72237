/** What the scratch file servers share. It uses nothing of Jest, so that benchmarks can use it too. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net, { type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { attempt } from '../failure';
import { descendantsOf } from './process-tree';

const START_TIMEOUT_MS = 30_000;

export const SYSTEM_PATH = { PATH: `${process.env.PATH}:/usr/sbin:/sbin` };

/** Runs a program to its end, and rejects unless it exits with 0. */
export function runTool([program = '', ...args]: string[], input = '') {
  const running = promisify(execFile)(program, args, { env: SYSTEM_PATH });
  running.child.stdin?.on('error', () => undefined).end(input);
  return running;
}

export async function freePort(): Promise<number> {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function isListening(pid: number, port: number): boolean {
  const listening = new RegExp(`:${port.toString(16).padStart(4, '0')} 0+:0000 0A`, 'i');
  return ['tcp', 'tcp6'].some((table) =>
    listening.test(attempt(() => fs.readFileSync(`/proc/${pid}/net/${table}`, 'utf8')) ?? ''),
  );
}

/** Starts a server in the foreground, and waits until it listens. `stop` also ends suspended sessions. */
export async function startDaemon([program = '', ...args]: string[], port: number) {
  // smbd takes a socket on its standard input for a client's, and Node's pipes are sockets.
  const child = spawn(program, args, {
    env: SYSTEM_PATH,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  await once(child, 'spawn');
  const pid = child.pid as number;
  const ended = once(child, 'exit');
  const hasEnded = (): boolean => child.exitCode !== null || child.signalCode !== null;

  async function stop(): Promise<void> {
    if (hasEnded()) return;
    child.kill('SIGSTOP');
    for (const each of [...descendantsOf(pid), pid]) attempt(() => process.kill(each, 'SIGKILL'));
    await ended;
  }

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!isListening(pid, port)) {
    if (hasEnded() || Date.now() > deadline) {
      await stop();
      throw new Error(`${program} did not start: ${output}`);
    }
    await sleep(20);
  }
  return { pid, stop };
}
