import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { linux } from '../platform/linux';
import { isRunning, ownIdentity, statusOf } from '../platform/linux/proc';
import { privateFolder } from '../testing/private-folder';
import { afterTest, eventually, scratchFolder } from '../testing/scratch';
import { actIfRunning } from './process-tree';
import { Responder } from './responder';

/** Starts a program that prints the ids of processes of its own, and gives those. */
async function start(program: string, args: string[], options = { argv0: program, input: '' }) {
  const child = spawn(program, args, { argv0: options.argv0, cwd: scratchFolder() });
  child.stdin.write(options.input);
  const [line] = await once(child.stdout, 'data');
  const tree = `${line}`.match(/\d+/g)!.map((pid) => statusOf(Number(pid))!);
  afterTest(() => tree.forEach((each) => actIfRunning(linux, each, 'kill')));
  return tree;
}

const startScript = () => start('bash', ['-c', 'sleep 60 & echo $$ $!; wait']);
const areStopped = (tree: { pid: number }[], expected: boolean[]) =>
  eventually(() => expect(tree.map(({ pid }) => statusOf(pid)?.stopped)).toEqual(expected));

test('a script is suspended with its children, and a restarted agent resumes them', async () => {
  const [state, onChange] = [privateFolder(), jest.fn()];
  const tree = await startScript();
  const { pid, start_time } = tree[0]!;
  expect(new Responder(linux, state, onChange).suspend({ pid, start_time })).toBe(
    `Suspended bash (process ${pid}) and 1 more that it started.`,
  );
  await areStopped(tree, [true, true]);

  const restarted = new Responder(linux, state, onChange);
  expect(restarted.suspended()).toMatchObject([{ pid, start_time, name: 'bash' }]);
  restarted.resume({ pid, start_time });
  await areStopped(tree, [false, false]);
  expect(restarted.suspended()).toEqual([]);
  expect(onChange).toHaveBeenCalledTimes(2);
});

test('a script that came through a pipe goes by the name of its interpreter', async () => {
  const [shell] = await start('bash', ['-c', "exec bash <(echo 'sleep 60 & echo $$ $!; wait')"]);
  const responder = new Responder(linux, privateFolder(), jest.fn());
  expect(responder.suspend(shell)).toMatch(/^Suspended bash \(process/);
  expect(responder.suspended()).toMatchObject([{ script: expect.stringMatching(/^\/dev\/fd\//) }]);
});

test('a process that the system will not kill stays suspended, and the answer says so', async () => {
  const kill = () => {
    throw new Error('it is refused');
  };
  const platform = { ...linux, processControl: { ...linux.processControl, kill } };
  const responder = new Responder(platform, privateFolder(), jest.fn());
  const tree = await startScript();
  expect(() => responder.kill(tree[0]!)).toThrow(/^Suspended .*cannot be killed: it is refused/);
  await areStopped(tree, [true, true]);
  expect(responder.suspended()).toMatchObject([{ pid: tree[0]!.pid }]);
});

test('killing takes the children too', async () => {
  const responder = new Responder(linux, privateFolder(), jest.fn());
  const tree = await startScript();
  responder.suspend(tree[0]!);
  responder.kill(tree[0]!);
  await eventually(() => expect(tree.map(isRunning)).toEqual([false, false]));
  expect(responder.suspended()).toEqual([]);
  expect(() => responder.kill(tree[0]!)).toThrow('has already ended');
});

test('an exempt child runs on, and a process continued by hand leaves the list', async () => {
  const responder = new Responder(linux, privateFolder(), jest.fn());
  const tree = await startScript();
  responder.suspend(tree[0]!, () => true);
  await areStopped(tree, [true, false]);
  responder.review();
  expect(responder.suspended()).toHaveLength(1);
  actIfRunning(linux, tree[0]!, 'resume');
  responder.review();
  expect(responder.suspended()).toEqual([]);
});

test('an id that has passed to another process is not hit', async () => {
  const responder = new Responder(linux, privateFolder(), jest.fn());
  const tree = await startScript();
  const earlier = { pid: tree[0]!.pid, start_time: 'another:1' };
  for (const act of ['suspend', 'resume', 'kill'] as const) {
    expect(() => responder[act](earlier)).toThrow('has already ended');
  }
  expect(() => responder.resume(tree[0]!)).toThrow('has not suspended');
  await areStopped(tree, [false, false]);
});

test.each([
  ['-bash', ['--noprofile']],
  ['bash', ['--noprofile', '--login']],
  ['bash', ['--rcfile', '/dev/null', '-i']],
])('a login shell is refused: %s %s', async (argv0, args) => {
  const tree = await start('bash', args, { argv0, input: 'echo $$\n' });
  const responder = new Responder(linux, privateFolder(), jest.fn());
  expect(() => responder.suspend(tree[0]!)).toThrow('login shell, which is never suspended');
  expect(() => responder.kill(tree[0]!)).toThrow('login shell, which is never killed');
  await areStopped(tree, [false]);
});

test('the agent and init are protected', () => {
  expect(linux.processControl.protectedAs(statusOf(ownIdentity().pid)!)).toBe('the agent itself');
  expect(linux.processControl.protectedAs(statusOf(1)!)).toBe('init');
});
