import { commandCapability } from '@redoubt/shared-contracts/agent-protocol';
import type { Finding, RemoteClient } from '@redoubt/shared-contracts/findings';
import { aFinding } from '../../testing/agent';
import { useSignInServer } from '../../testing/sign-in';
import { SENT, useWebhooks } from '../../testing/webhooks';

const server = useSignInServer();
const hooks = useWebhooks(server);
const ALICE = { address: '192.0.2.7', user: 'alice' };
const HASH = 'a'.repeat(64);

const by = (remote_client: RemoteClient | undefined, name = 'smbd', more: Partial<Finding> = {}) =>
  aFinding({
    remote_client,
    process: {
      attribution: 'certain',
      pid: 4321,
      name,
      path: `/usr/sbin/${name}`,
      sha256: HASH,
      user: remote_client?.user,
      parents: [],
    },
    ...more,
  });
const summaries = async (query = '') =>
  (await hooks.customer.analyst.get(`/alerts?${query}`)).map(({ summary }) => summary).sort();

test('a group is one client on one host, and the search finds its address and account', async () => {
  const { agent, analyst } = hooks.customer;
  await agent.report(
    by(ALICE),
    by(ALICE, 'sftp-server', { files: [], file_count: 0, response: { action: 'suspended' } }),
    by({ ...ALICE, user: 'bob' }),
    by({ address: '2001:db8::7' }),
    by(undefined),
    by({ address: 7 } as never),
  );
  const [unnamed, alice, bob, nobody] = [
    '2001:db8::7 rewrote 14 files in /srv/docs in 2 s through smbd',
    'alice at 192.0.2.7 rewrote 14 files in /srv/docs in 2 s through sftp-server; suspended',
    'bob at 192.0.2.7 rewrote 14 files in /srv/docs in 2 s through smbd',
    'smbd rewrote 28 files in /srv/docs in 2 s',
  ];
  expect(await summaries()).toEqual([unnamed, alice, bob, nobody]);
  expect(await summaries('search=192.0.2.7')).toEqual([alice, bob]);
  expect(await summaries('search=DB8::7')).toEqual([unnamed]);
  const [group] = await analyst.get('/alerts?search=alice');
  expect(group).toMatchObject({ remote_client: ALICE, count: 2 });
  expect(await analyst.get(`/collapsed-alerts/paginated?group_id=${group.id}`)).toMatchObject(
    Array(2).fill({ remote_client: ALICE }),
  );

  await analyst.post('/alerts/dismiss', { entity_id: group.id, seen_count: 1 });
  expect(await analyst.get('/alerts?search=alice&dismissed=any')).toMatchObject(
    Array(2).fill({ remote_client: ALICE, count: 1 }),
  );

  const neighbour = await server.customer('Neighbour');
  await neighbour.agent.report(by(ALICE));
  expect((await neighbour.analyst.get('/alerts'))[0].program).not.toBe(group.program);
});

test('exports and notifications name the client', async () => {
  const { agent, analyst } = hooks.customer;
  await hooks.webhook();
  await agent.report(by({ ...ALICE, user: '=alice' }));
  await hooks.logShows([SENT]);
  expect(hooks.posts[0].body).toContain('=alice at 192.0.2.7 rewrote 14 files');

  const download = (format: string) => analyst.download(`/alerts/export?format=${format}`);
  const [header, row] = (await download('csv')).trim().split('\r\n');
  expect(header).toMatch(/,client_address,client_user,first_event_at,incident_id$/);
  expect(row).toMatch(/,192\.0\.2\.7,"?'=alice"?,[^,]+Z,[^,]*$/);
  expect(JSON.parse(await download('ocsf')).evidences).toMatchObject([
    { src_endpoint: { ip: ALICE.address }, user: { name: '=alice' }, process: { pid: 4321 } },
  ]);
});

test('Allow starts from the account and the host, and says what else it would let through', async () => {
  const { agent, analyst } = hooks.customer;
  await agent.report(by(ALICE), by({ ...ALICE, user: 'bob' }));
  const [{ id }] = await analyst.get('/alerts?search=alice');
  const { name, conditions } = await analyst.get(`/alerts/grouped/${id}/allow-proposal`);
  expect([name, conditions]).toEqual([
    'smbd for alice',
    { sha256: HASH, user: 'alice', hostname: 'files-01' },
  ]);
  expect(await analyst.post('/process-list/preview', conditions)).toMatchObject({
    entity_ids: [id],
    warnings: [expect.stringContaining('whatever alice does through it, from every address')],
  });
  for (const entry of [{ sha256: HASH }, { path: '/usr/sbin/smbd', command_line: 'smbd -D' }]) {
    const { warnings } = await analyst.post('/process-list/preview', entry);
    expect(warnings).toEqual([expect.stringContaining('every client and every account')]);
  }
});

test('each address has a command of its own, and the agent shows what it keeps out', async () => {
  const { agent, analyst } = hooks.customer;
  const send = (command_type: string, data: object) =>
    analyst.call('POST', `/command/${agent.id}`, { command_type, data });
  const refusal = async () => (await send('block_address', ALICE)).body.message;
  expect(await refusal()).toMatch('--allow-isolation');
  await agent.poll({ capabilities: [commandCapability('isolate')] });
  expect(await refusal()).toMatch('Upgrade it');

  const capabilities = ['block_address', 'resume_client'].map(commandCapability);
  await agent.poll({ capabilities });
  for (const address of ['192.0.2.0/24', '192.0.2.7 }', 'files-02', ''])
    expect((await send('block_address', { address })).status).toBe(400);
  for (const address of ['192.0.2.7', '2001:db8::7', '192.0.2.7'])
    await send('block_address', { address });
  for (const user of ['alice', 'bob']) await send('resume_client', { ...ALICE, user });

  const { commands } = await agent.poll({
    capabilities,
    stopped_clients: [{ ...ALICE, for_ms: 60_000 }],
    blocked_addresses: [
      { address: '192.0.2.8', for_ms: Number.MAX_SAFE_INTEGER },
      { address: '192.0.2.9', for_ms: 0 },
    ],
  });
  expect(commands.map(({ data }) => data)).toEqual([
    { address: '192.0.2.7', minutes: 60 },
    { address: '2001:db8::7', minutes: 60 },
    ALICE,
    { ...ALICE, user: 'bob' },
  ]);
  expect(await analyst.get(`/agents/${agent.id}`)).toMatchObject({
    stopped_clients: [{ ...ALICE, until: expect.any(String) }],
    blocked_addresses: [{ address: '192.0.2.8' }],
  });
  await agent.poll();
  expect(await analyst.get(`/agents/${agent.id}`)).toMatchObject({
    stopped_clients: [],
    blocked_addresses: [],
  });
});
