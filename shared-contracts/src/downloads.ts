import { z } from 'zod';

export const agentArchive = z.object({
  /** Its name under the download base address. */
  name: z.string(),
  /** As Node names it: `linux`, or `win32` for the zip. */
  platform: z.string(),
  /** As Node names it. Null for the archive that fits any, and needs Node 20 or newer on the host. */
  architecture: z.string().nullable(),
  /** Of the Node that it comes with. */
  node_version: z.string().nullable(),
  bytes: z.int(),
  sha256: z.string(),
});
export type AgentArchive = z.infer<typeof agentArchive>;

export const agentRelease = z.object({
  version: z.string(),
  /** The download base address points elsewhere, so what is there is not known here. */
  elsewhere: z.boolean(),
  archives: z.array(agentArchive),
});
export type AgentRelease = z.infer<typeof agentRelease>;
