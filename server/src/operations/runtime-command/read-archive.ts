import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { reasonOf, StartupError } from '../../core/startup-error';
import { tarGz } from '../../fleet/downloads/tar';
import {
  inspectNode,
  MIN_NODE_VERSION,
  UnusableNode,
  type NodeFacts,
} from '../../fleet/runtimes/node-program';
import { LICENCE_PATH, programPath } from '../../fleet/runtimes/store';
import { withScratch } from '../backup/scratch';
import { unpackNode } from './unpack';

export interface NodeArchive extends NodeFacts {
  /** What a download needs of it, as the server stores that. */
  content: Buffer;
}

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash('sha256');
  try {
    for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  } catch (error) {
    throw new StartupError(
      `${file} cannot be read (${reasonOf(error)})`,
      'Give the archive as it was downloaded',
    );
  }
  return hash.digest('hex');
}

async function repack(file: string, folder: string): Promise<NodeArchive> {
  const { program, licence } = await unpackNode(file, folder);
  if (!program) throw new UnusableNode('it holds neither bin/node nor node.exe');
  const facts = await inspectNode(createReadStream(program));
  const content = await tarGz([
    { name: programPath(facts.platform), source: program, executable: true },
    ...(licence ? [{ name: LICENCE_PATH, source: licence }] : []),
  ]);
  return { ...facts, content };
}

export async function readNodeArchive(file: string): Promise<NodeArchive> {
  const folder = await mkdtemp(join(tmpdir(), 'redoubt-runtime-'));
  return withScratch([folder], () => repack(file, folder)).catch((error: unknown) => {
    if (!(error instanceof UnusableNode)) throw error;
    throw new StartupError(
      `${file} cannot be used: ${error.message}`,
      `Download a binary archive of Node ${MIN_NODE_VERSION} or newer from https://nodejs.org/dist/`,
    );
  });
}
