import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../installation';
import { eventually } from './eventually';
import { scratchFolder } from './run';

const started: ChildProcess[] = [];
afterEach(() => started.splice(0).forEach((child) => child.kill('SIGKILL')));

/** Runs the built `redoubt`, in an empty folder and with no settings but these. */
export function redoubt(settings: Record<string, string>, words = ['serve']) {
  const cwd = scratchFolder();
  const child = spawn(join(PACKAGE_ROOT, 'server/dist/redoubt.mjs'), words, {
    cwd,
    env: {
      PATH: process.env.PATH,
      NODE_OPTIONS: `--require "${PACKAGE_ROOT}/tooling/quick-start.cjs"`,
      PORT: '0',
      ...settings,
    },
  });
  started.push(child);
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (chunk) => (output.stdout += chunk));
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  return {
    cwd,
    output,
    ended,
    pid: child.pid!,
    listening: () =>
      eventually(() => {
        const url = /^Redoubt is listening on (\S+)$/m.exec(output.stdout)?.[1];
        if (!url) throw new Error(`Not listening: ${output.stderr}`);
        return { url };
      }),
    stop(signal: NodeJS.Signals) {
      child.kill(signal);
      return ended;
    },
  };
}

/** The line with which `redoubt serve` refuses to start. */
export async function startupError(settings: Record<string, string>): Promise<string> {
  const { code, stderr } = await redoubt(settings).ended;
  expect(stderr).toMatch(/^redoubt: [^\n]+\.\n$/);
  expect(code).toBe(1);
  return stderr;
}
