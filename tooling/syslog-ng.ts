import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Runs the real syslog-ng with all its own files in `folder`. */
export function startSyslogNg(
  folder: string,
  configuration: string,
): { pid: number | undefined; stop: () => Promise<void> } {
  writeFileSync(join(folder, 'syslog-ng.conf'), `@version: 3.35\n${configuration}\n`);
  const own = ['cfgfile=conf', 'persist-file=persist', 'pidfile=pid', 'control=ctl'].map(
    (option) => `--${option.replace('=', `=${folder}/syslog-ng.`)}`,
  );
  const child = spawn('syslog-ng', ['-F', '--no-caps', ...own], {
    env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let errors = '';
  child.stderr.on('data', (text: Buffer) => (errors += text.toString()));
  const ended = once(child, 'close').then(() => {
    if (!child.killed) throw new Error(`syslog-ng ended: ${errors}`);
  });
  return {
    pid: child.pid,
    stop: () => {
      child.kill('SIGKILL');
      return ended;
    },
  };
}
