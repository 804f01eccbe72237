import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from './eventually';
import { freePort } from './ports';
import { asSuperuser, postgresUrl } from './storage';
import { cleanups, prepareRun } from './run';
import { makeTemplate } from './template';

/** PostgreSQL refuses to run as root. */
function unprivileged() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

export default async function preparePostgres() {
  const folder = join(prepareRun(), 'postgres');
  const user = unprivileged();
  const password = randomBytes(12).toString('hex');
  const port = await freePort();
  mkdirSync(folder, { mode: 0o700 });
  writeFileSync(join(folder, 'password'), password, { mode: 0o644 });
  if (user) chownSync(folder, user.uid, user.gid);

  const program = (name: string) => join(process.env.TEST_POSTGRES_PROGRAMS!, name);
  const options = { ...user, cwd: folder };
  const locale = process.platform === 'linux' ? 'C.UTF-8' : 'en_US.UTF-8';
  const access = ['-U', 'postgres', '--pwfile=password', '--auth=scram-sha-256'];
  execFileSync(
    program('initdb'),
    ['-D', 'data', ...access, `--locale=${locale}`, '--no-sync'],
    options,
  );

  // A child and not a daemon, so that Ctrl+C ends it with the run.
  const address = ['-h', '127.0.0.1', '-p', String(port), '-k', ''];
  const postgres = spawn(program('postgres'), ['-D', 'data', '-F', ...address], {
    ...options,
    stdio: 'ignore',
  });
  const exited = once(postgres, 'exit');
  cleanups().push(() => postgres.kill('SIGQUIT') && exited);
  process.env.TEST_POSTGRES = `postgres://postgres:${password}@127.0.0.1:${port}/postgres`;
  await eventually(() => asSuperuser('select 1'));

  // As in most deployments, the server's user owns its database and has no other right.
  await asSuperuser(`create role redoubt login password '${password}'`);
  await asSuperuser('create database prepared owner redoubt');
  await makeTemplate({ engine: 'postgres', url: postgresUrl('prepared') });
}
