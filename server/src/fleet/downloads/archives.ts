/** Packs the built agent when it is first asked for, which keeps a second Node out of our package. */
import { createHash } from 'node:crypto';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WINDOWS } from '@redoubt/shared-contracts/agent-protocol';
import { agentArchiveName } from '@redoubt/shared-contracts/archive-name';
import type { AgentArchive } from '@redoubt/shared-contracts/downloads';
import type { Row } from '../../core/database/tables';
import type { Services } from '../../core/services';
import { HOUR } from '../../core/time';
import { AGENT_VERSION } from '../../installation';
import { readParts } from '../runtimes/parts';
import { storedRuntimes } from '../runtimes/store';
import { portableNode } from './runtime';
import { openTarGz, tarGz, type TarEntry } from './tar';
import { zipWithRuntime } from './zip';

/** The build puts a copy beside the server's bundle. */
export const INSTALLER = fileURLToPath(new URL('install.sh', import.meta.url));

const PROGRAM = 'agent/redoubt-agent.cjs';
const FOR_WINDOWS_ONLY = /-win32\.node$/;
const FOR_LINUX_ONLY = /(?<!-win32)\.node$|\.sh$/;

/** Some 40 MB are not kept for the rare day on which someone installs an agent. */
const CACHE_TTL = HOUR;

/** Each call reads it from its start. */
type Content = () => Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export type Packed = AgentArchive & { content: Content };

export interface Archive extends Pick<AgentArchive, 'name' | 'platform' | 'architecture'> {
  pack: () => Promise<Packed>;
}

interface Recipe extends Pick<AgentArchive, 'platform' | 'architecture' | 'node_version'> {
  /** Changes whenever the content does. */
  key: string;
  make: () => Promise<Content>;
}

const cache = new Map<string, Promise<Packed>>();

/** Whether there is an agent that runs on this Node. */
export function hasAgent({
  platform,
  architecture,
}: Pick<Row<'runtimes'>, 'platform' | 'architecture'>): boolean {
  return platform === 'linux' || (platform === WINDOWS && architecture === 'x64');
}

function archiveOf({ key, make, platform, architecture, node_version }: Recipe): Archive {
  const name = agentArchiveName(AGENT_VERSION, platform, architecture);
  async function packAnew(): Promise<Packed> {
    const content = await make();
    const hash = createHash('sha256');
    let bytes = 0;
    for await (const chunk of content()) {
      hash.update(chunk);
      bytes += chunk.length;
    }
    return {
      name,
      platform,
      architecture,
      node_version,
      bytes,
      sha256: hash.digest('hex'),
      content,
    };
  }
  function pack(): Promise<Packed> {
    const packing = cache.get(key) ?? packAnew();
    if (!cache.has(key)) {
      cache.set(key, packing);
      packing.then(
        () => setTimeout(() => cache.delete(key), CACHE_TTL).unref(),
        () => cache.delete(key),
      );
    }
    return packing;
  }
  return { name, platform, architecture, pack };
}

async function inMemory(entries: TarEntry[]): Promise<Content> {
  const archive = await tarGz(entries);
  return () => [archive];
}

/** The archives that can be made now: none while the agent is not built. Never call it in a transaction. */
export async function listArchives({ config, database }: Services): Promise<Archive[]> {
  const { files, build } = await builtAgent(join(config.packageRoot, 'agent/dist'));
  if (!files.some(({ name }) => name === PROGRAM)) return [];
  const entries = files.filter(({ name }) => !FOR_WINDOWS_ONLY.test(name));
  entries.push({ name: 'install.sh', source: INSTALLER, executable: true });

  const runtimes = (await storedRuntimes(database.unscoped)).filter(hasAgent);
  const added = runtimes.filter(({ platform }) => platform === 'linux');
  const recipes = added.map((runtime): Recipe => ({
    platform: 'linux',
    architecture: runtime.architecture,
    node_version: runtime.version,
    key: `${runtime.id} ${build}`,
    // Gzip files can be joined, so the stored runtime is sent as it is, as the tar's last entries.
    async make() {
      const start = await openTarGz(entries);
      return async function* () {
        yield start;
        yield* readParts(database.unscoped, runtime);
      };
    },
  }));
  const node = portableNode();
  if (node && !added.some(({ architecture }) => architecture === process.arch)) {
    recipes.unshift({
      platform: 'linux',
      architecture: process.arch,
      node_version: process.versions.node,
      key: `own ${build}`,
      make: () => inMemory([...entries, ...node]),
    });
  }
  recipes.push({
    platform: 'linux',
    architecture: null,
    node_version: null,
    key: `any ${build}`,
    make: () => inMemory(entries),
  });
  for (const runtime of runtimes.filter(({ platform }) => platform === WINDOWS)) {
    recipes.push({
      platform: WINDOWS,
      architecture: runtime.architecture,
      node_version: runtime.version,
      key: `${runtime.id} ${build}`,
      async make() {
        const agent = files.filter(({ name }) => !FOR_LINUX_ONLY.test(name));
        const zip = await zipWithRuntime(agent, readParts(database.unscoped, runtime));
        return () => [zip];
      },
    });
  }
  return recipes.map(archiveOf);
}

/** `build` changes whenever one of the files does. */
async function builtAgent(folder: string): Promise<{ files: TarEntry[]; build: string }> {
  const files: TarEntry[] = [];
  let build = `${folder} `;
  for (const path of (await readdir(folder, { recursive: true }).catch(() => [])).sort()) {
    const source = join(folder, path);
    const facts = await stat(source);
    if (!facts.isFile()) continue;
    files.push({ name: `agent/${path}`, source, executable: !!(facts.mode & 0o100) });
    build += `${path} ${facts.size} ${facts.mtimeMs} `;
  }
  return { files, build };
}
