/** Packs the built agent when it is first asked for, which keeps a second Node out of our package. */
import { createHash } from 'node:crypto';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { AgentArchive } from '@redoubt/shared-contracts/downloads';
import type { Services } from '../../core/services';
import { HOUR } from '../../core/time';
import { AGENT_VERSION } from '../../installation';
import { readParts } from '../runtimes/parts';
import { storedRuntimes } from '../runtimes/store';
import { portableNode } from './runtime';
import { openTarGz, tarGz, type TarEntry } from './tar';

/** The build puts a copy beside the server's bundle. */
export const INSTALLER = fileURLToPath(new URL('install.sh', import.meta.url));

const PROGRAM = 'agent/redoubt-agent.cjs';

/** Some 40 MB are not kept for the rare day on which someone installs an agent. */
const CACHE_TTL = HOUR;

/** Each call reads it from its start. */
type Content = () => Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export type Packed = AgentArchive & { content: Content };

export interface Archive extends Pick<AgentArchive, 'name' | 'architecture'> {
  pack: () => Promise<Packed>;
}

interface Recipe extends Pick<AgentArchive, 'architecture' | 'node_version'> {
  /** Changes whenever the content does. */
  key: string;
  make: () => Promise<Content>;
}

const cache = new Map<string, Promise<Packed>>();

function archiveOf({ key, make, architecture, node_version }: Recipe): Archive {
  const name = `redoubt-agent-${AGENT_VERSION}-linux-${architecture ?? 'any'}.tar.gz`;
  async function packAnew(): Promise<Packed> {
    const content = await make();
    const hash = createHash('sha256');
    let bytes = 0;
    for await (const chunk of content()) {
      hash.update(chunk);
      bytes += chunk.length;
    }
    return { name, architecture, node_version, bytes, sha256: hash.digest('hex'), content };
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
  return { name, architecture, pack };
}

async function inMemory(entries: TarEntry[]): Promise<Content> {
  const archive = await tarGz(entries);
  return () => [archive];
}

/** The archives that can be made now: none while the agent is not built. Never call it in a transaction. */
export async function listArchives({ config, database }: Services): Promise<Archive[]> {
  const { entries, build } = await builtAgent(join(config.packageRoot, 'agent/dist'));
  if (!entries.some(({ name }) => name === PROGRAM)) return [];
  entries.push({ name: 'install.sh', source: INSTALLER, executable: true });

  // The agent runs on Linux only.
  const added = (await storedRuntimes(database.unscoped)).filter(
    ({ platform }) => platform === 'linux',
  );
  const recipes = added.map((runtime): Recipe => ({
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
      architecture: process.arch,
      node_version: process.versions.node,
      key: `own ${build}`,
      make: () => inMemory([...entries, ...node]),
    });
  }
  recipes.push({
    architecture: null,
    node_version: null,
    key: `any ${build}`,
    make: () => inMemory(entries),
  });
  return recipes.map(archiveOf);
}

/** `build` changes whenever one of the files does. */
async function builtAgent(folder: string): Promise<{ entries: TarEntry[]; build: string }> {
  const entries: TarEntry[] = [];
  let build = `${folder} `;
  for (const path of (await readdir(folder, { recursive: true }).catch(() => [])).sort()) {
    const source = join(folder, path);
    const facts = await stat(source);
    if (!facts.isFile()) continue;
    entries.push({ name: `agent/${path}`, source, executable: !!(facts.mode & 0o100) });
    build += `${path} ${facts.size} ${facts.mtimeMs} `;
  }
  return { entries, build };
}
