import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { startNode } from '../testing/programs';
import { useBuiltPrograms } from '../testing/real-server';
import { afterTest, eventually, scratchFolder } from '../testing/scratch';

const built = useBuiltPrograms();

// The rule names only this test's folder, so nothing else can be ended.
test('"Which rule applies?" gives the answer of a real agent, or says that it cannot tell', async () => {
  const customer = await built.server.addCustomer();
  const home = fs.realpathSync(scratchFolder());
  const [jobs, docs] = [join(home, 'jobs'), join(home, 'docs')];
  for (const folder of [jobs, docs]) fs.mkdirSync(folder);
  for (const script of [join(jobs, 'a.sh'), join(home, 'free.sh')])
    fs.writeFileSync(script, '#!/bin/bash\nread -r -u 3 _\n', { mode: 0o755 });
  fs.symlinkSync(join(jobs, 'a.sh'), join(home, 'link.sh'));
  await customer.call('PUT', '/settings', { settings: { alert_only_mode: false } });
  const rule = { name: 'Jobs', action: 'block', script_pattern: `${jobs}/*` };
  await customer.call('POST', '/script_policy', rule);

  const options = ['--server', built.server.url, '--key', customer.key, '--watch', docs];
  const agent = startNode([built.agent, 'run', ...options, '--state-dir', `${home}/state`], {
    HOME: home,
  });
  afterTest(() => agent.stop('SIGKILL'));
  await agent.prints(/^Watching /m);
  await eventually(async () =>
    expect(await customer.agents()).toMatchObject([{ policy_applied: true }]),
  );
  const [{ entity_id: agent_id }] = await customer.agents();

  async function ask(command_line: string, working_folder?: string) {
    const body = { agent_id, command_line, working_folder };
    const { outcome, cannot_tell } = await customer.call('POST', '/script_policy/test', body);
    // An agent that is not root ends the scripts of its own user, as these are.
    return [outcome, ...cannot_tell.filter((doubt) => doubt !== 'process_owner')].join(' ');
  }
  /** The script waits to be let go, so that it is surely there to be seen. */
  function start(line: string) {
    const child = spawn('sh', ['-c', `${line}; exit $?`], {
      cwd: jobs,
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    });
    const gate = (child.stdio[3] as fs.WriteStream).on('error', () => undefined);
    afterTest(() => gate.destroy());
    return { gate, status: once(child, 'exit').then(([status]) => status) };
  }
  const KILLED = 137;

  for (const [line, answer] of [
    [`${jobs}/a.sh`, 'block'],
    [`bash -c ${jobs}/a.sh`, 'block'],
    [`nice bash ${jobs}/a.sh`, 'block'],
    [`bash < ${jobs}/a.sh`, 'block'],
    ['bash a.sh', 'unknown working_folder'],
    ['./a.sh', 'unknown working_folder'],
    [`bash ${home}/link.sh`, 'allow link'],
  ])
    expect([line, await ask(line), await start(line).status]).toEqual([line, answer, KILLED]);
  for (const line of ['bash a.sh', './a.sh']) expect(await ask(line, jobs)).toBe('block');

  // Once the agent has seen a script, the server knows whether it is a link.
  const free = start(`bash ${home}/free.sh`);
  await eventually(async () => {
    await customer.command(agent_id, { command_type: 'collect_diagnostics' });
    expect(await ask(`bash ${home}/free.sh`)).toBe('allow');
    expect(await ask(`bash ${home}/link.sh`)).toBe('block');
  });
  free.gate.end('\n');
  expect(await free.status).toBe(0);
});
