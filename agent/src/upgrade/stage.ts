/** Puts a new version beside the running one, which it does not touch. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname } from 'node:path';
import type { UpgradeOrder } from '@redoubt/shared-contracts/agent-upgrade';
import { Failure } from '../failure';
import type { Tools } from '../platform/tools';
import { CallError, type ServerClient } from '../server/client';
import type { Installation } from './installation';

/** The archive, and its content at up to four times that size. */
const ROOM_FACTOR = 5;
const TOOL_TIMEOUT_MS = 60_000;

/** Resolves to the name of its folder. A failure may leave that folder behind. */
export async function stage(
  tools: Tools,
  installation: Installation,
  client: ServerClient,
  order: UpgradeOrder,
  signal: AbortSignal,
): Promise<string> {
  requireRoom(installation.path, order.bytes * ROOM_FACTOR);
  const folder = installation.makeFolder(order.version);
  const pathOf = (part?: string): string => installation.pathOf(folder, part);
  const limits = { signal, timeout: TOOL_TIMEOUT_MS };
  // Other users may run the agent's commands.
  fs.chmodSync(pathOf(), 0o755);

  const archive = pathOf(order.file);
  await download(client, order, archive, signal);
  await installation.versions.unpack(archive, pathOf(), `Cannot unpack ${order.file}`, limits);
  fs.rmSync(archive);

  const node = installation.nodeOf(folder);
  if (!fs.existsSync(node)) {
    fs.mkdirSync(dirname(node), { recursive: true });
    const present = installation.nodeOf(installation.ownFolder);
    if (installation.hasOwnNode) fs.linkSync(present, node);
    else fs.symlinkSync(fs.readlinkSync(present), node);
  }

  const cannotRun = `Version ${order.version} does not run on this host`;
  const version = await tools.run(installation.commandOf(folder, '--version'), cannotRun, limits);
  if (version !== order.version) {
    throw new Failure(`${order.file} holds version "${version}", not ${order.version}.`);
  }
  await installation.versions.checkSupervisor(pathOf(), cannotRun, limits);
  return folder;
}

function requireRoom(path: string, bytes: number): void {
  const { bavail, bsize } = fs.statfsSync(path);
  if (bavail * bsize >= bytes) return;
  const [needed, free] = [Math.ceil(bytes / 2 ** 20), Math.floor((bavail * bsize) / 2 ** 20)];
  throw new Failure(`The upgrade needs ${needed} MB in ${path}, and ${free} MB are free.`);
}

async function download(
  client: ServerClient,
  { file, sha256, bytes }: UpgradeOrder,
  path: string,
  signal: AbortSignal,
): Promise<void> {
  const hash = createHash('sha256');
  const output = await fs.promises.open(path, 'wx', 0o600);
  let received = 0;
  try {
    for await (const chunk of client.download(file, signal)) {
      received += chunk.length;
      if (received > bytes) throw new Failure(`${file} is larger than the ${bytes} bytes stated.`);
      hash.update(chunk);
      await output.appendFile(chunk);
    }
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    throw new Failure(`Cannot download ${file} from ${client.address}: ${error.message}.`);
  } finally {
    await output.close();
  }
  const sum = hash.digest('hex');
  if (sum !== sha256) throw new Failure(`The SHA-256 of ${file} is ${sum}, not ${sha256}.`);
}
