import fs from 'node:fs';
import { join } from 'node:path';
import { TIME_LIMIT } from '../testing/guarded-host';
import { childrenOf } from '../testing/process-tree';
import { testWithKernel } from '../testing/kernel';
import { startNode } from '../testing/programs';
import { useBuiltPrograms } from '../testing/real-server';
import { afterTest, eventually, scratchFolder } from '../testing/scratch';

const built = useBuiltPrograms();

async function enrolled() {
  const customer = await built.server.addCustomer();
  const [home, folder] = [scratchFolder(), scratchFolder()];
  const state = join(home, 'state');
  const flags = ['--server', built.server.url, '--key', customer.key, '--watch', folder];
  const words = [built.agent, 'run', ...flags, '--state-dir', state];
  const program = startNode(words, { HOME: home }, undefined, TIME_LIMIT);
  afterTest(() => program.stop());
  await program.prints(/^Watching /m);
  const [{ entity_id: id }] = await customer.agents();
  const [pid] = childrenOf(program.child.pid);
  return { customer, id, folder, state, guards: () => childrenOf(pid) };
}

testWithKernel('the guard follows the setting while the agent runs', async () => {
  const { customer, id, state, guards } = await enrolled();
  const stateOnRow = async () => (await customer.agents())[0].copies.state;
  const set = (value: boolean) =>
    customer.command(id, { command_type: 'setting', data: { key: 'keep_copies', value } });
  expect(await stateOnRow()).toBe('on');

  await set(false);
  await eventually(async () => expect([await stateOnRow(), guards()]).toEqual(['off', []]));
  expect(fs.existsSync(join(state, 'copies/recent'))).toBe(false);

  await set(true);
  await eventually(async () => expect(await stateOnRow()).toBe('on'));
  expect(guards()).toHaveLength(1);
});

testWithKernel(
  'a drill from the console shows damage, alert, restore and verification',
  async () => {
    const { customer, id, folder } = await enrolled();
    expect(await customer.command(id, { command_type: 'run_drill' })).toMatchObject({
      state: 'done',
      result: expect.stringMatching(/^Detected, restored and verified\./),
    });
    await eventually(async () =>
      expect(await customer.call('GET', '/restores')).toMatchObject([{ origin: 'drill', done: 8 }]),
    );
    expect(await customer.groups()).toMatchObject([{ drill: true, file_count: 8 }]);
    expect(fs.readdirSync(folder)).toEqual([]);
  },
);
