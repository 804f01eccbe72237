import type { Tools } from './tools';

/** The agent's file within a version's folder, as within an archive. */
export const PROGRAM_PART = 'agent/redoubt-agent.cjs';

/** The pointers to the version that is started, and to one that is on trial. */
export const CURRENT = 'current';
export const NEXT = 'next';

export type Limits = Parameters<Tools['run']>[2];

/** How an installation keeps its versions side by side. A pointer names one version's folder. */
export interface VersionFolders {
  /** Node within a version's folder. */
  nodePart: string;
  readPointer(path: string): string;
  /** Fails if the pointer exists. */
  makePointer(path: string, folder: string): void;
  /** In one step, over the pointer that is there. */
  movePointer(from: string, to: string): void;
  /** Waits until a file or a folder is on the disk. */
  sync(path: string): void;
  /** If it fails, the `Failure` is `failed`, a colon and the cause. */
  unpack(archive: string, folder: string, failed: string, limits: Limits): Promise<void>;
  /** Checks what the trial does not run and the next start of the host will. Fails as `unpack` does. */
  checkSupervisor(folder: string, failed: string, limits: Limits): Promise<void>;
}
