import { createHash } from 'node:crypto';
import { commandCapability } from '@redoubt/shared-contracts/agent-protocol';
import { OWN_NODE } from '@redoubt/shared-contracts/agent-upgrade';
import { AGENT_VERSION } from '../../installation';
import { introduction } from '../../testing/agent';
import type { Client } from '../../testing/client';
import { useServer, type Customer } from '../../testing/harness';

const server = useServer();
const UPGRADE = { command_type: 'upgrade' };
const capabilities = [commandCapability('upgrade')];
let id: string, analyst: Customer['analyst'], agent: Customer['agent'], admin: Client;

beforeEach(async () => {
  ({ id, analyst, agent } = await server.customer());
  admin = server.owner.in(id);
  await agent.poll({ capabilities });
});

test("the server names its own archive, whatever the caller's data says, and only once", async () => {
  const data = { file: 'redoubt-agent-other.tar.gz', sha256: '0'.repeat(64) };
  const send = () => admin.post(`/command/${agent.id}`, { ...UPGRADE, data });
  const [sent, again] = await Promise.all([send(), send()]);
  expect(again.entity_id).toBe(sent.entity_id);

  const file = `redoubt-agent-${AGENT_VERSION}-linux-any.tar.gz`;
  const archive = Buffer.from(await (await fetch(`${server.url}/downloads/${file}`)).arrayBuffer());
  const sha256 = createHash('sha256').update(archive).digest('hex');
  const order = { version: AGENT_VERSION, file, sha256, bytes: archive.length };
  expect((await agent.poll({ capabilities })).commands).toMatchObject([{ data: order }]);
  expect(await server.auditTrail(sent.entity_id)).toMatchObject([
    { action: 'command.sent', after: { data: order } },
  ]);
});

test.each([
  ['a processor that it has no Node for', 'riscv64', 'any'],
  ["the server's own processor", process.arch, process.arch],
])('an agent with a Node of its own, on %s', async (_name, architecture, chosen) => {
  const host = { ...introduction().host, architecture };
  await agent.poll({ host, capabilities: [...capabilities, OWN_NODE] });
  const { data } = await admin.post(`/command/${agent.id}`, UPGRADE);
  expect(data.file).toBe(`redoubt-agent-${AGENT_VERSION}-linux-${chosen}.tar.gz`);
});

test('it is refused to an analyst, and for an agent that may not or need not upgrade', async () => {
  const refusal = (client: Client) => client.refusal('POST', `/command/${agent.id}`, UPGRADE);
  expect(await refusal(analyst)).toMatchObject({ status: 403, code: 'role_required' });
  for (const [said, reason] of [
    [{}, '--allow-upgrade'],
    [{ capabilities, version: AGENT_VERSION }, `already runs version ${AGENT_VERSION}`],
    [{ capabilities, version: '1.100.0.0' }, 'is newer than'],
  ] as const) {
    await agent.poll(said);
    expect(await refusal(admin)).toMatchObject({
      status: 409,
      message: expect.stringContaining(reason),
    });
  }
  expect(await admin.get('/commands')).toEqual([]);
});
