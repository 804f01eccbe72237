/** What the agent and its trace process say to each other. */

export const TRACE_ARGUMENT = '--trace';

/** `add` makes a name, by creating or renaming, and `remove` ends one. */
export type FileAction = 'add' | 'write' | 'remove';

/** Times are epoch milliseconds. */
export type Operation =
  | { action: FileAction; pid: number; at: number; path: string }
  | { action: 'start'; pid: number; at: number; creator: number };

export type FileOperation = Extract<Operation, { path: string }>;

/** Asks for all that has happened so far. It is answered with `synced` and the same number. */
export interface SyncRequest {
  sync: number;
}

export type TraceMessage =
  | { kind: 'ready' }
  | { kind: 'operations'; operations: Operation[] }
  | { kind: 'synced'; sync: number }
  | { kind: 'failed'; cause: string };
