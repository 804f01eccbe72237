/** The programs that the agent has started itself, to which no script rule applies. */
import type { ChildProcess } from 'node:child_process';

/** The event of a start can be read after the program has ended. */
const GRACE_MS = 5000;

const pids = new Set<number>();

export function noteOwnTool(child: ChildProcess): void {
  const { pid } = child;
  if (pid === undefined) return;
  pids.add(pid);
  child.once('exit', () => setTimeout(() => pids.delete(pid), GRACE_MS).unref());
}

export function isOwnTool(pid: number): boolean {
  return pids.has(pid);
}
