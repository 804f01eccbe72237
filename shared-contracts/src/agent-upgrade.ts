/** What the server and the agent agree on for the command `upgrade`. */
import { z } from 'zod';

/** The capability of an agent that came with a Node of its own, and so is sent an archive with one. */
export const OWN_NODE = 'own-node';

/** The data of the command, as an agent receives it. The server fills it in. */
export const upgradeOrder = z.object({
  version: z.string().regex(/^\d[0-9A-Za-z.-]{0,99}$/),
  /** A name under `/downloads` at the agent's own server. It cannot hold a path or an address. */
  file: z.string().regex(/^redoubt-agent-[0-9A-Za-z._-]{1,200}\.(tar\.gz|zip)$/),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  bytes: z.int().min(1),
});
export type UpgradeOrder = z.infer<typeof upgradeOrder>;

/** Number by number, so that 1.10 is newer than 1.9. Negative if the first is the older. */
export function compareAgentVersions(first: string, second: string): number {
  return first.localeCompare(second, 'en', { numeric: true });
}
