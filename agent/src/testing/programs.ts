import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { eventually } from './scratch';

export const REPOSITORY = resolve(__dirname, '../../..');

export type Program = ReturnType<typeof startNode>;

/** Runs a script with Node, with nothing of this environment but the search path. */
export function startNode(
  args: string[],
  env: Record<string, string>,
  uid?: number,
  via: string[] = [],
) {
  const [program, ...words] = [...via, process.execPath, ...args];
  const child = spawn(program, words, {
    cwd: '/',
    env: { PATH: process.env.PATH, ...env },
    uid,
    gid: uid,
  });
  let output = '';
  let closed = false;
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => (output += text));
  }
  const ended = once(child, 'close').then(([code]) => {
    closed = true;
    return { code: code as number | null, output };
  });

  return {
    child,
    ended,
    output: () => output,
    async prints(pattern: RegExp) {
      await eventually(() => closed || expect(output).toMatch(pattern));
      expect(output).toMatch(pattern);
      return pattern.exec(output)!;
    },
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
}

/** Builds the agent as people save it: alone in a folder, with no extension. */
export function buildAgent(folder: string) {
  const file = join(folder, 'redoubt-agent');
  const build = join(REPOSITORY, 'agent/build.ts');
  execFileSync(process.execPath, [require.resolve('tsx/cli'), build, file]);
  fs.chmodSync(folder, 0o755);
  return file;
}
