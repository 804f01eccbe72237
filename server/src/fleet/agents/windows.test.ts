import { WINDOWS_NO_COPIES, WINDOWS_NO_ISOLATION } from '@redoubt/shared-contracts/windows';
import { aFinding } from '../../testing/agent';
import { useServer } from '../../testing/harness';
import { commandsFor } from '../../testing/overview';
import { NO_ETW, windowsAgent } from '../../testing/windows';
import { DAY } from '../../core/time';
import { startDueDrills } from '../../triage/drills/schedule';

const server = useServer();
const WRITER = {
  attribution: 'probable' as const,
  pid: 4100,
  start_time: '133500000000000000',
  name: 'Tool.exe',
  path: 'C:\\Users\\Public\\Tool.exe',
  signer: 'Sample Signer',
  parents: [],
};

async function customer(options = {}) {
  const id = await server.organization('Customer', 'client');
  const agent = await windowsAgent(server, id, 'WS-01', options);
  const admin = server.owner.in(id);
  await admin.put('/settings', { settings: { alert_only_mode: false } });
  await agent.poll({ policy_version: (await agent.poll()).policy.version });
  const tasks = async () =>
    Object.fromEntries(
      (await admin.get('/overview'))
        .find((each) => each.organization_id === id)
        .tasks.map(({ kind, reason }) => [kind, reason]),
    );
  return { id, agent, admin, tasks, row: () => admin.get(`/agents/${agent.id}`) };
}

test('a Windows agent is protected with ETW, and without it only alerts and has lost no folder', async () => {
  expect(await (await customer()).row()).toMatchObject({ protection: 'protected' });

  const { agent, row, tasks } = await customer({ etw: false });
  expect(await row()).toMatchObject({
    protection: 'alert_only',
    protection_gaps: ['cannot_stop_processes'],
    coverage: { problems: [NO_ETW] },
    copies: { state: 'unavailable', problem: WINDOWS_NO_COPIES },
  });
  expect(await tasks()).not.toHaveProperty('lost_coverage');
  expect(await tasks()).toMatchObject({
    cannot_stop: expect.stringMatching(/on WS-01\. On Windows that takes ETW/),
    cannot_keep: expect.stringMatching(/from your own backup/),
  });

  const denied = { folder: 'D:\\', cause: 'Access is denied.', cure: 'Grant it.' };
  await agent.poll({
    coverage: { sensor: 'folder-watch', folders: ['C:\\Users'], problems: [NO_ETW, denied] },
  });
  expect(await tasks()).toHaveProperty('lost_coverage');
});

test('isolation and restores are refused with the reason, and a probable writer can be stopped', async () => {
  const { agent, admin } = await customer({ etw: false });
  await agent.report(aFinding({ process: WRITER }));
  const [alert] = await admin.get('/alerts/grouped/paginated');
  const send = (command_type: string, data: object) =>
    admin.post(`/command/${agent.id}`, { command_type, data });
  await expect(send('isolate', { minutes: 60 })).rejects.toThrow(WINDOWS_NO_ISOLATION);
  await expect(send('restore_files', { alert_id: alert.entity_id })).rejects.toThrow(
    WINDOWS_NO_COPIES.cure,
  );

  expect(alert.process.signer).toBe('Sample Signer');
  const processes = await admin.get(`/command/processes?alert_id=${alert.entity_id}`);
  for (const command_type of ['suspend', 'kill']) {
    await admin.post('/command/processes', { command_type, processes });
    expect((await agent.poll()).commands.at(-1)).toMatchObject({
      type: command_type,
      data: { pid: 4100, start_time: WRITER.start_time },
    });
  }
});

test('the damage list takes Windows paths in every spelling, and sends the analyst to a backup', async () => {
  const { agent, admin } = await customer();
  const paths = [
    'C:\\Users\\Ann\\a.txt',
    '\\\\?\\C:\\Users\\Ann\\a.txt',
    'C:/Users/Ann/b.txt',
    'C:\\Users\\Ann\\half \ud83d.txt',
    '\\\\?\\UNC\\nas\\docs\\c.txt',
    `D:\\${'long\\'.repeat(300)}d.txt`,
  ];
  const files = paths.map((path) => ({
    path,
    action: 'rewritten' as const,
    at: server.now.toISOString(),
  }));
  await agent.report(
    aFinding({
      process: WRITER,
      folder: 'C:\\Users\\\udc00',
      files,
      file_count: 6,
      attack_id: 'a',
    }),
  );
  await agent.damage({
    attack_id: 'a',
    ended: true,
    gaps: [],
    files: files.map((file) => ({ ...file, attribution: 'probable', copy: 'unavailable' })),
  });

  const folders = await admin.get('/damage?sort_by=folder&sort_desc=false');
  expect(folders.map(({ folder, files }) => [folder.slice(0, 12), files])).toEqual([
    ['C:\\Users\\Ann', 3],
    ['D:\\long\\long', 1],
    ['\\\\nas\\docs', 1],
  ]);
  const search = encodeURIComponent('"c:/users/ANN/B.txt"');
  expect(await admin.get(`/damage/files?search=${search}`)).toMatchObject([
    { path: 'C:\\Users\\Ann\\b.txt' },
  ]);
  expect(await admin.get('/damage/recovery')).toMatchObject({
    restorable: 0,
    reasons: [{ reason: WINDOWS_NO_COPIES.cause, files: 5 }],
  });
  expect(await admin.download('/damage/export')).toContain('C:\\Users\\Ann\\half \ufffd.txt');
});

test.each([{ signer: 'sample signer' }, { path: '"\\\\?\\c:\\USERS\\public/tool.EXE"' }])(
  'an allow-list entry %j covers the writer',
  async (entry) => {
    const { agent, admin } = await customer();
    await agent.report(aFinding({ process: WRITER }));
    await admin.put('/process-list/allow', entry);
    expect(await admin.get('/alerts/grouped/count')).toEqual({ total: 0 });
  },
);

test('a scheduled drill that is detected passes on a host that only alerts', async () => {
  const { agent, admin, tasks } = await customer({ etw: false });
  await admin.put('/settings', { settings: { drill_interval_days: 1 } });
  await startDueDrills(server.running.services);
  await server.database.unscoped
    .updateTable('drill_schedules')
    .set({ due_at: new Date(+server.now - DAY) })
    .execute();
  await commandsFor(server, agent);
  await startDueDrills(server.running.services);
  const drills = await commandsFor(server, agent);
  expect(drills).not.toEqual([]);
  await commandsFor(server, agent, {
    results: drills.map(({ id }) => ({ id, state: 'done', message: 'Detected.' })),
  });
  expect(await tasks()).not.toHaveProperty('failed_drills');
});
