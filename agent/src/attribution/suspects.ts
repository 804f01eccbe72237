import { dirname, resolve } from 'node:path';
import { isWithin } from '../paths';
import { isInterpreter, isShell } from './command-line';
import { programName } from './describe';
import { argumentsOf, holdsOpenForWriting, readLink } from './proc';
import type { Write } from './write';

/** A process that has started, written, or seen a child end in the last few seconds. */
export interface Activity {
  pid: number;
  parent: number;
  bytesWritten: number;
  childrenEnded: boolean;
}

/**
 * The unrelated processes that the evidence points to. Having written much is never enough:
 * something must also tie a process to this file or its folder.
 */
export function likelyWriters(
  write: Write,
  active: Activity[],
  mayHaveWritten: (pid: number) => boolean,
): Activity[] {
  const holders = active.filter(({ pid }) => holdsOpenForWriting(pid, write.path));
  if (holders.length > 0) return youngestOf(holders, active);

  const wroteEnough = active.filter(
    ({ pid, bytesWritten }) => bytesWritten >= write.size && mayHaveWritten(pid),
  );
  return youngestOf(
    wroteEnough.filter((each) => isTiedTo(write, each, active)),
    active,
  );
}

function isTiedTo(write: Write, { pid, childrenEnded }: Activity, active: Activity[]): boolean {
  const paths = pathsNamedBy(pid);
  if (paths.includes(write.path)) return true;

  const program = programName(pid) ?? '';
  if (!isInterpreter(program)) return false;
  const place = dirname(write.path);
  const cwd = readLink(pid, 'cwd') ?? '';
  const isAboveIt = (path: string): boolean =>
    isWithin(place, path) && isWithin(path, write.folder);
  if (!isShell(program)) return cwd === place || paths.some(isAboveIt);

  // A shell does its work through children, whose writes become its own as they end.
  if (!childrenEnded) return false;
  return (
    isAboveIt(cwd) ||
    paths.some(isAboveIt) ||
    active.some(
      (child) =>
        child.parent === pid && pathsNamedBy(child.pid).some((path) => dirname(path) === place),
    )
  );
}

function pathsNamedBy(pid: number): string[] {
  const cwd = readLink(pid, 'cwd') ?? '/';
  return argumentsOf(pid)
    .slice(1)
    .map((argument) => resolve(cwd, argument.replace(/^[\w-]+=/, '')));
}

/** Of a process and its ancestors, only the youngest. */
function youngestOf(suspects: Activity[], active: Activity[]): Activity[] {
  const parents = new Map(active.map(({ pid, parent }) => [pid, parent]));
  const ancestors = new Set<number>();
  for (const { parent } of suspects) {
    let pid: number | undefined = parent;
    for (; pid !== undefined && !ancestors.has(pid); pid = parents.get(pid)) ancestors.add(pid);
  }
  return suspects.filter(({ pid }) => !ancestors.has(pid));
}
