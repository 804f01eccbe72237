/** What the tests that cover every route and every table need to know of rollouts and runtimes. */
import { randomUUID } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { commandCapability } from '@redoubt/shared-contracts/agent-protocol';
import { pack } from 'tar-stream';
import { ADMINS, READERS, type RouteTable } from './callers';
import type { TestServer } from './harness';

export const ROLLOUT_ROUTES: RouteTable = [
  [
    READERS,
    [
      'GET /rollouts',
      'GET /rollouts/count',
      'GET /rollouts/{entity_id}',
      'GET /rollouts/hosts',
      'GET /rollouts/hosts/count',
    ],
  ],
  [
    ADMINS,
    [
      'POST /rollouts',
      'POST /rollouts/preview',
      'POST /rollouts/{entity_id}/pause',
      'POST /rollouts/{entity_id}/resume',
      'POST /rollouts/{entity_id}/cancel',
    ],
  ],
  [
    ['platform'],
    ['GET /runtimes', 'POST /runtimes', 'POST /runtimes/parts', 'DELETE /runtimes/{entity_id}'],
  ],
];

/** The poll of an agent that is old, and may be upgraded. */
export const UPGRADABLE = { version: '1.0.0', capabilities: [commandCapability('upgrade')] };

/** As much of a Node program as is read of one. The address is far in, and across two chunks of a stream. */
export function aNodeProgram(
  format: 'elf' | 'pe' | 'mach-o',
  machine: number,
  version = '22.11.0',
) {
  const program = Buffer.alloc(100_000);
  if (format === 'elf') {
    program.write('\x7fELF\x02\x01\x01', 'latin1');
    program.writeUInt16LE(machine, 18);
  } else if (format === 'pe') {
    program.write('MZ');
    program.writeUInt32LE(0x80, 0x3c);
    program.write('PE', 0x80);
    program.writeUInt16LE(machine, 0x84);
  } else {
    program.writeUInt32LE(0xfeedfacf);
    program.writeUInt32LE(machine, 4);
  }
  program.write(`https://nodejs.org/download/release/v${version}/node-v${version}.tar.gz`, 65_490);
  return program;
}

export function tarOf(files: Record<string, Buffer | string>): Promise<Buffer> {
  const archive = pack();
  for (const [name, content] of Object.entries(files)) archive.entry({ name }, content);
  archive.finalize();
  return buffer(archive);
}

export async function uploadRuntime(server: TestServer, files: Record<string, Buffer | string>) {
  const upload_id = randomUUID();
  const content = gzipSync(await tarOf(files)).toString('base64');
  await server.owner.post('/runtimes/parts', { upload_id, number: 1, content });
  return { upload_id, source_name: 'node.tar.gz', source_sha256: '0'.repeat(64) };
}

/** It has ended, so that housekeeping leaves it alone. */
export async function fillRolloutTables(
  server: TestServer,
  organization_id: string,
  agent_id: string,
) {
  const db = server.database.unscoped;
  const id = randomUUID();
  await db
    .insertInto('rollouts')
    .values({
      organization_id,
      id,
      version: '1.1',
      state: 'done',
      stage_count: 1,
      wait_minutes: 0,
      allowed_failures: 0,
      at_once: 1,
      offline_hours: 0,
      started_by: 'Test',
      started_at: server.now,
      ended_at: server.now,
    })
    .execute();
  await db
    .insertInto('rollout_hosts')
    .values({
      organization_id,
      rollout_id: id,
      agent_id,
      stage: 1,
      position: 0,
      state: 'upgraded',
      from_version: '1.0',
    })
    .execute();
}

/** Calls every route that changes a rollout or a runtime. */
export async function useRollouts(server: TestServer, organizationId: string) {
  await (await server.agent(organizationId)).poll(UPGRADABLE);
  const admin = server.owner.in(organizationId);
  const { entity_id } = await admin.post('/rollouts', {});
  for (const act of ['pause', 'resume', 'cancel'])
    await admin.post(`/rollouts/${entity_id}/${act}`, {});
  const upload = await uploadRuntime(server, { 'node/node': aNodeProgram('elf', 183) });
  const { runtime } = await server.owner.post('/runtimes', upload);
  await server.owner.delete(`/runtimes/${runtime.entity_id}`);
}
