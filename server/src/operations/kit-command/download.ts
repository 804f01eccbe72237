import { createHash } from 'node:crypto';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import { z } from 'zod';
import { reasonOf, StartupError } from '../../core/startup-error';
import { KIT_PATH, kitIndex, type KitIndex } from '../../web/kit/kit-index';

const TIMEOUT_MS = 120_000;
const CHECK_ADDRESS = 'Check --server, and any proxy in front of it';

/** The remotes are not checked, since an upgraded server's may have values that this command does not know. */
const consoleFacts = z.object({
  console_version: z.string(),
  remotes: z.array(z.custom<RemoteDescription>()),
});

export interface Kit extends KitIndex {
  /** By file name. */
  tarballs: Map<string, Buffer>;
}

async function get(server: string, path: string): Promise<{ status: number; bytes: Buffer }> {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(server + path, { redirect: 'manual', signal });
    return { status: response.status, bytes: Buffer.from(await response.arrayBuffer()) };
  } catch (error) {
    throw new StartupError(
      `${server} cannot be reached: ${reasonOf((error as Error).cause ?? error)}`,
      'Check --server, and that the server runs',
    );
  }
}

function jsonIn(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

/** Also shows that the address is a console's, and which version it runs. */
async function readConsole(server: string): Promise<z.infer<typeof consoleFacts>> {
  const { status, bytes } = await get(server, '/config.json');
  const { data } = consoleFacts.safeParse(jsonIn(bytes));
  if (data) return data;
  throw new StartupError(
    `${server} answered ${status}, and not as the console does`,
    CHECK_ADDRESS,
  );
}

async function readIndex(server: string, version: string): Promise<KitIndex> {
  const { status, bytes } = await get(server, `${KIT_PATH}/index.json`);
  if (status === 404)
    throw new StartupError(
      `${server} runs Redoubt ${version}, which offers no kit`,
      'Upgrade the server',
    );
  if (status !== 200)
    throw new StartupError(
      `${server} answered ${status} for its kit`,
      'Check that its build is complete',
    );
  const { data } = kitIndex.safeParse(jsonIn(bytes));
  if (data) return data;
  throw new StartupError(
    `The kit of ${server} is not one that this command can read`,
    'Use the command that came with that server',
  );
}

export function integrityOf(bytes: Buffer): string {
  return `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
}

/** The whole kit, checked and in memory, and the remotes that the console has. */
export async function downloadKit(
  server: string,
): Promise<{ kit: Kit; remotes: RemoteDescription[] }> {
  const { console_version, remotes } = await readConsole(server);
  const index = await readIndex(server, console_version);
  const tarballs = new Map<string, Buffer>();
  for (const { file, integrity } of index.packages) {
    const { status, bytes } = await get(server, `${KIT_PATH}/${file}`);
    if (integrityOf(bytes) !== integrity)
      throw new StartupError(
        status === 200 ? `${file} arrived damaged` : `${server} answered ${status} for ${file}`,
        'Nothing was changed. If the server is being upgraded, try again afterwards',
      );
    tarballs.set(file, bytes);
  }
  return { kit: { ...index, tarballs }, remotes };
}
