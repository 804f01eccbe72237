import { z } from 'zod';
import { applyFile, planOf } from '../../testing/configuration';
import { useServer } from '../../testing/harness';
import { windowsAgent } from '../../testing/windows';

const server = useServer();

/** The fields with paths, as the first release's agent reads them. */
const releasedPolicy = z.object({
  version: z.string(),
  watch_folders: z.array(z.string().startsWith('/')).min(1),
  exclusions: z.array(z.string()).default([]),
});

async function mixedFleet() {
  const { id, agent: linux } = await server.customer();
  const windows = await windowsAgent(server, id, 'WS-01');
  const admin = server.owner.in(id);
  const set = (settings: object) => admin.put('/settings', { settings });
  const policies = async () => ({
    linux: releasedPolicy.parse((await linux.poll()).policy),
    windows: (await windows.poll()).policy,
  });
  return { id, admin, linux, windows, set, policies };
}

test("each agent gets its own system's folders and exclusions, however they were pasted", async () => {
  const { set, policies } = await mixedFleet();
  const before = await policies();
  expect(before.windows.watch_folders).toEqual(['%ProfilesDirectory%']);

  await set({
    watch_folders: [
      ...before.linux.watch_folders,
      '"D:\\Shared files"',
      'e:/Data/Scans',
      '\\\\?\\C:\\Long',
      '\\\\?\\UNC\\nas\\docs',
      '\u202a%ProgramData%\\App',
    ],
    exclusions: ['"C:/Temp/*"'],
  });
  const after = await policies();
  expect(after.linux).toEqual(before.linux);
  expect(after.windows).toMatchObject({
    watch_folders: [
      'D:\\Shared files',
      'e:\\Data\\Scans',
      'C:\\Long',
      '\\\\nas\\docs',
      '%ProgramData%\\App',
    ],
    exclusions: ['C:\\Temp\\*'],
  });

  await set({ watch_folders: ['D:\\'], exclusions: ['/srv/cache', '*.tmp', 'D:\\Cache'] });
  expect(await policies()).toMatchObject({
    linux: { watch_folders: ['/home', '/srv', '/var/www'], exclusions: ['/srv/cache', '*.tmp'] },
    windows: { watch_folders: ['D:\\'], exclusions: ['*.tmp', 'D:\\Cache'] },
  });
});

test.each([
  ['Users', /Enter a full path/],
  ['C:', /Enter a full path/],
  ['C:\\Users\\*\\Documents', /cannot hold/],
  ['\\\\nas', /Name the server and the share/],
  ['\\\\.\\pipe', /Name the server and the share/],
  ['%UserProfile%\\Documents', /differs for each user/],
])('the folder %s is refused', async (folder, message) => {
  await expect(
    server.owner.in(server.platformId).put('/settings', { settings: { watch_folders: [folder] } }),
  ).rejects.toThrow(message);
});

test('a command adds and removes a Windows folder in any letter case', async () => {
  const { admin, windows, policies } = await mixedFleet();
  const change = (data: object) =>
    admin.post(`/command/${windows.id}`, {
      command_type: 'setting',
      data: { key: 'watch_folders', ...data },
    });
  await change({ add: ['D:\\Shares', '"d:/shares"', 'E:\\Scans'] });
  expect((await policies()).windows.watch_folders).toEqual(['D:\\Shares', 'E:\\Scans']);
  await change({ remove: ['"d:/SHARES"'] });
  expect((await policies()).windows.watch_folders).toEqual(['E:\\Scans']);
});

test('a host group chooses Windows agents by their system, and a script rule takes a long path', async () => {
  const { admin, policies } = await mixedFleet();
  const group = await admin.post('/hostgroup', { name: 'Windows', systems: ['windows'] });
  await admin.put('/settings', {
    hostgroup_id: group.entity_id,
    settings: { exclusions: ['*.pst'] },
  });
  expect(await policies()).toMatchObject({
    linux: { exclusions: [] },
    windows: { exclusions: ['*.pst'] },
  });
  const rule = await admin.post('/script_policy', {
    name: 'Jobs',
    action: 'alert',
    script_pattern: '"\\\\?\\C:\\Jobs\\*"',
  });
  expect(rule.script_pattern).toBe('C:\\Jobs\\*');
});

test('a file with pasted Windows folders is applied once', async () => {
  const { id, policies } = await mixedFleet();
  const key = await server.key(id, 'manage');
  const file = { organization: { settings: { watch_folders: ['/srv', '"d:/Shares"'] } } };
  await applyFile(key, file);
  expect((await policies()).windows.watch_folders).toEqual(['d:\\Shares']);
  expect((await planOf(key, file)).changes).toEqual([]);
});
