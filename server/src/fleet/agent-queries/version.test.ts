import { NAMES_WRITERS } from '@redoubt/shared-contracts/agent-protocol';
import { MINUTE } from '../../core/time';
import { useServer } from '../../testing/harness';

const server = useServer({
  REDOUBT_DOWNLOAD_BASE_URL: 'https://downloads.example.com',
  REDOUBT_AGENT_VERSION: '1.10.0.0',
});

test('an agent is old if its numbers are lower than those on offer, whatever others call themselves', async () => {
  const id = await server.organization('Client');
  const admin = server.owner.in(id);
  const old = ['1.9.99.999', 'v1.3-beta', '0'];
  const others = ['1.10', '1.10.0.0', '1.10.0.1', '2', '', 'nightly', '..', "'{", '9'.repeat(200)];
  for (const version of [...old, ...others]) await (await server.agent(id)).poll({ version });
  const revoked = await server.agent(id);
  await admin.put('/agents', { entity_id: revoked.id, revoked: true });

  const found = await admin.get('/agents?condition=outdated&sort_by=version&sort_desc=true');
  expect(found).toMatchObject(old.map((version) => ({ version, outdated: true })));
  expect(await admin.get('/agents?version=1.10')).toMatchObject([{ outdated: false }]);
  const { offered, versions } = await admin.get('/agents/versions');
  expect(offered).toBe('1.10.0.0');
  expect(versions).toHaveLength(old.length + others.length);
  expect(versions.filter(({ outdated }) => outdated)).toEqual(
    old.map((version) => ({ version, outdated: true, agents: 1 })),
  );
});

test('only online agents are said to be unable to stop processes or keep copies', async () => {
  const id = await server.organization('Other client');
  const copies = (state: string) => ({ state, used_bytes: 0, held_bytes: 0, budget_bytes: 0 });
  const statuses = {
    able: { capabilities: [NAMES_WRITERS], copies: copies('on') },
    'not-root': { copies: copies('off') },
    'no-guard': { capabilities: [NAMES_WRITERS], copies: copies('unavailable') },
  };
  for (const [name, status] of Object.entries(statuses))
    await (await server.agent(id, name)).poll(status);
  await server.agent(id, 'never-polled');
  const hosts = async (condition: string) =>
    (await server.owner.in(id).get(`/agents?condition=${condition}`)).map((row) => row.hostname);

  expect(await hosts('cannot_stop')).toEqual(['not-root']);
  expect(await hosts('cannot_keep')).toEqual(['no-guard']);
  server.advance(2 * MINUTE);
  expect(await hosts('cannot_stop&condition=cannot_keep')).toEqual([]);
});
