import { createHash } from 'node:crypto';
import { OWN_NODE } from '@redoubt/shared-contracts/agent-upgrade';
import AdmZip from 'adm-zip';
import { AGENT_VERSION } from '../../installation';
import { useServer } from '../../testing/harness';
import { aNodeProgram, UPGRADABLE, uploadRuntime } from '../../testing/rollouts';
import { windowsAgent } from '../../testing/windows';
import { advanceRollouts } from '../rollouts/worker';

// Each test says when the worker runs.
jest.mock('../../operations/serve/housekeeping', () => ({ startHousekeeping: () => () => {} }));
// Packing this machine's Node takes seconds, and is not the subject here.
jest.mock('./runtime', () => ({ portableNode: () => undefined }));

const server = useServer();
const NODE = aNodeProgram('pe', 0x8664);
const NAME = `redoubt-agent-${AGENT_VERSION}-win32-x64.zip`;

const addNode = async () =>
  (await server.owner.post('/runtimes', await uploadRuntime(server, { 'node/node.exe': NODE })))
    .runtime;
const download = async (name: string) =>
  Buffer.from(await (await fetch(`${server.url}/downloads/${name}`)).arrayBuffer());

test('the zip holds the agent and Node, is the same each time, and is in the sums', async () => {
  await addNode();
  const bytes = await download(NAME);
  const zip = new AdmZip(bytes);
  expect(zip.getEntries().map(({ entryName }) => entryName)).toEqual([
    'agent/koffi-x64-win32.node',
    'agent/koffi.LICENSE.txt',
    'agent/redoubt-agent.cjs',
    'node/node.exe',
  ]);
  expect(zip.readFile('node/node.exe').equals(NODE)).toBe(true);

  // A new runtime is packed anew, as another server would pack it.
  const { entity_id } = await addNode();
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  expect(String(await download('SHA256SUMS'))).toMatch(
    RegExp(`^\\w{64}  \\S+-linux-any\\.tar\\.gz\\n${sha256}  ${NAME}\\n$`),
  );
  await server.owner.delete(`/runtimes/${entity_id}`);
  expect((await server.owner.get('/downloads')).archives).toMatchObject([{ platform: 'linux' }]);
});

test('a rollout leaves a Windows host out until there is a zip, and then sends each host its own archive', async () => {
  const id = await server.organization('Mixed');
  const admin = server.owner.in(id);
  const status = { ...UPGRADABLE, capabilities: [...UPGRADABLE.capabilities, OWN_NODE] };
  const hosts = [await windowsAgent(server, id, 'desk-01'), await server.agent(id, 'files-01')];
  for (const host of hosts) await host.poll(status);
  expect(await admin.post('/rollouts/preview', {})).toMatchObject({
    included: 1,
    left_out: [{ hosts: 1, reason: expect.stringContaining('redoubt runtime add') }],
  });

  await addNode();
  await admin.post('/rollouts', { stages: [100] });
  await advanceRollouts(server.running.services);
  const files = [];
  for (const host of hosts) files.push((await host.poll(status)).commands[0].data.file);
  expect(files).toEqual([NAME, `redoubt-agent-${AGENT_VERSION}-linux-any.tar.gz`]);
});
