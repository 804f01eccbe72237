import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isRunning, ownIdentity, statusOf } from '../attribution/proc';
import { afterTest, eventually, scratchFolder } from '../testing/scratch';
import { signalIfRunning } from './family';
import { Responder } from './responder';
import { untouchable } from './untouchable';

/** Starts a program that prints the ids of processes of its own, and gives those. */
async function start(program: string, args: string[], options = { argv0: program, input: '' }) {
  const child = spawn(program, args, { argv0: options.argv0, cwd: scratchFolder() });
  child.stdin.write(options.input);
  const [line] = await once(child.stdout, 'data');
  const family = `${line}`.match(/\d+/g)!.map((pid) => statusOf(Number(pid))!);
  afterTest(() => family.forEach((each) => signalIfRunning(each, 'SIGKILL')));
  return family;
}

const startScript = () => start('bash', ['-c', 'sleep 60 & echo $$ $!; wait']);
const areStopped = (family: { pid: number }[], expected: boolean[]) =>
  eventually(() => expect(family.map(({ pid }) => statusOf(pid)?.stopped)).toEqual(expected));

test('a script is suspended with its children, and a restarted agent resumes them', async () => {
  const [state, onChange] = [scratchFolder(), jest.fn()];
  const family = await startScript();
  const { pid, start_time } = family[0]!;
  expect(new Responder(state, onChange).suspend({ pid, start_time })).toBe(
    `Suspended bash (process ${pid}) and 1 more that it started.`,
  );
  await areStopped(family, [true, true]);

  const restarted = new Responder(state, onChange);
  expect(restarted.suspended()).toMatchObject([{ pid, start_time, name: 'bash' }]);
  restarted.resume({ pid, start_time });
  await areStopped(family, [false, false]);
  expect(restarted.suspended()).toEqual([]);
  expect(onChange).toHaveBeenCalledTimes(2);
});

test('killing takes the children too', async () => {
  const responder = new Responder(scratchFolder(), jest.fn());
  const family = await startScript();
  responder.suspend(family[0]!);
  responder.kill(family[0]!);
  await eventually(() => expect(family.map(isRunning)).toEqual([false, false]));
  expect(responder.suspended()).toEqual([]);
  expect(() => responder.kill(family[0]!)).toThrow('has already ended');
});

test('a spared child runs on, and a process continued by hand leaves the list', async () => {
  const responder = new Responder(scratchFolder(), jest.fn());
  const family = await startScript();
  responder.suspend(family[0]!, () => true);
  await areStopped(family, [true, false]);
  responder.review();
  expect(responder.suspended()).toHaveLength(1);
  signalIfRunning(family[0]!, 'SIGCONT');
  responder.review();
  expect(responder.suspended()).toEqual([]);
});

test('an id that has passed to another process is not hit', async () => {
  const responder = new Responder(scratchFolder(), jest.fn());
  const family = await startScript();
  const earlier = { pid: family[0]!.pid, start_time: 'another:1' };
  for (const act of ['suspend', 'resume', 'kill'] as const) {
    expect(() => responder[act](earlier)).toThrow('has already ended');
  }
  expect(() => responder.resume(family[0]!)).toThrow('has not suspended');
  await areStopped(family, [false, false]);
});

test.each([
  ['-bash', ['--noprofile']],
  ['bash', ['--noprofile', '--login']],
  ['bash', ['--rcfile', '/dev/null', '-i']],
])('a login shell is refused: %s %s', async (argv0, args) => {
  const family = await start('bash', args, { argv0, input: 'echo $$\n' });
  const responder = new Responder(scratchFolder(), jest.fn());
  expect(() => responder.suspend(family[0]!)).toThrow('login shell, which is never suspended');
  expect(() => responder.kill(family[0]!)).toThrow('login shell, which is never killed');
  await areStopped(family, [false]);
});

test('the agent and init are untouchable', () => {
  expect(untouchable(statusOf(ownIdentity().pid)!)).toBe('the agent itself');
  expect(untouchable(statusOf(1)!)).toBe('init');
});
