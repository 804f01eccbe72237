/** What the agent and its guard say to each other. Neither waits for the other without a deadline. */
import type {
  GuardedFolder,
  GuardRecord,
  GuardSettings,
  RemovedFolder,
  StoreUsage,
} from '../../guard';
import type { RawPath } from '../../raw-path';

/** The arguments with which the agent's own file runs as the guard, or as its failsafe. */
export const GUARD_ARGUMENT = '--as-guard';
export const FAILSAFE_ARGUMENT = '--as-failsafe';

/** The guard exits with this if the kernel has no permission events. */
export const UNSUPPORTED_EXIT_CODE = 69;

export type ToGuard =
  | { kind: 'configure'; settings: GuardSettings }
  | { kind: 'watch'; folders: GuardedFolder[] }
  | { kind: 'unwatch'; paths: RawPath[] }
  | { kind: 'release'; names: string[] }
  | { kind: 'flush'; number: number }
  | { kind: 'verdict'; isSuspicious: boolean };

export type FromGuard =
  | { kind: 'record'; record: GuardRecord }
  | { kind: 'folder-removed'; folder: RemovedFolder }
  | { kind: 'usage'; usage: StoreUsage }
  | { kind: 'flushed'; number: number }
  | { kind: 'ending' }
  | { kind: 'judge'; pids: number[] };
