/** There is one runtime for each system and processor. The API and the command line both come here. */
import { Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { AddRuntimeBody, Runtime, RuntimeChange } from '@redoubt/shared-contracts/runtimes';
import { sql } from 'kysely';
import { auditPlatform, type Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { badField, notFound } from '../../core/http/api-error';
import { reasonOf } from '../../core/startup-error';
import { inspectNode, MAX_PROGRAM_BYTES, UnusableNode, type NodeFacts } from './node-program';
import { deleteParts, readParts, type Storage } from './parts';
import { readTar } from './read-tar';

/** Where they are in a download. */
export const LICENCE_PATH = 'node/LICENSE';
export const programPath = (platform: NodeFacts['platform']): string =>
  platform === 'win32' ? 'node/node.exe' : 'node/node';

function present({ id, parts, added_at, ...row }: Row<'runtimes'>): Runtime {
  return { ...row, entity_id: id, added_at: added_at.toISOString() };
}

function audited({ platform, architecture, version, source_sha256 }: Row<'runtimes'>): object {
  return { platform, architecture, version, source_sha256 };
}

export function storedRuntimes(db: Queries): Promise<Row<'runtimes'>[]> {
  return db
    .selectFrom('runtimes')
    .selectAll()
    .orderBy('platform')
    .orderBy('architecture')
    .execute();
}

export async function listRuntimes({ database }: Storage): Promise<Runtime[]> {
  return (await storedRuntimes(database.unscoped)).map(present);
}

/** Hosts unpack these very bytes as root, so they may hold nothing but Node and its licence. */
async function inspectUpload(parts: AsyncIterable<Uint8Array>): Promise<NodeFacts> {
  let facts: NodeFacts | undefined;
  const stored = Readable.from(parts, { objectMode: false });
  await readTar([stored, createGunzip()], async ({ name, type, size }, content) => {
    const isAllowed = type === 'file' && size <= MAX_PROGRAM_BYTES;
    if (isAllowed && name === LICENCE_PATH) return;
    if (isAllowed && !facts && /^node\/node(\.exe)?$/.test(name)) {
      facts = await inspectNode(content);
      if (name === programPath(facts.platform)) return;
    }
    throw new UnusableNode(`it holds ${name}`);
  });
  if (!facts) throw new UnusableNode('it holds no Node');
  return facts;
}

async function lockRuntimes(tx: Queries): Promise<void> {
  await sql`lock table runtimes in share row exclusive mode`.execute(tx);
}

/** Puts an upload in use. Asked twice, it answers the same; an upload that is refused is removed. */
export async function addRuntime(
  { database, now }: Storage,
  actor: Actor,
  { upload_id: id, source_name, source_sha256 }: AddRuntimeBody,
): Promise<RuntimeChange> {
  const db = database.unscoped;
  const size = await db
    .selectFrom('runtime_parts')
    .select(sql<number>`count(*)`.as('parts'))
    .select(sql<number>`sum(length(content))`.as('bytes'))
    .where('runtime_id', '=', id)
    .executeTakeFirstOrThrow();
  if (!size.parts) throw notFound('The upload');
  const facts = await inspectUpload(readParts(db, { id, ...size })).catch(
    async (error: unknown) => {
      const isInUse = (await storedRuntimes(db)).some((runtime) => runtime.id === id);
      if (!isInUse) await deleteParts(db, id);
      throw badField('upload_id', `The upload cannot be used: ${reasonOf(error)}`);
    },
  );
  const row = {
    ...facts,
    ...size,
    id,
    source_name,
    source_sha256,
    added_by: actor.name,
    added_at: now(),
  };

  return database.transaction(async (tx) => {
    await lockRuntimes(tx);
    const before = (await storedRuntimes(tx)).find(
      ({ platform, architecture }) =>
        platform === row.platform && architecture === row.architecture,
    );
    if (before?.id === id) return { runtime: present(before), replaced: null };
    if (before) await deleteRuntime(tx, before.id);
    await tx.insertInto('runtimes').values(row).execute();
    await auditPlatform(tx, {
      action: 'runtime.added',
      actor,
      at: row.added_at,
      targetId: id,
      after: { ...audited(row), replaced_version: before?.version },
    });
    return { runtime: present(row), replaced: before ? present(before) : null };
  });
}

async function deleteRuntime(tx: Queries, id: string): Promise<Row<'runtimes'>> {
  const removed = await tx
    .deleteFrom('runtimes')
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirstOrThrow(() => notFound('The runtime'));
  await deleteParts(tx, id);
  return removed;
}

export function removeRuntime(
  { database, now }: Storage,
  actor: Actor,
  id: string,
): Promise<Runtime> {
  return database.transaction(async (tx) => {
    await lockRuntimes(tx);
    const removed = await deleteRuntime(tx, id);
    await auditPlatform(tx, {
      action: 'runtime.removed',
      actor,
      at: now(),
      targetId: id,
      before: audited(removed),
    });
    return present(removed);
  });
}
