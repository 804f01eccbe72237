import { basename, dirname, resolve, sep } from 'node:path';
import { isInterpreter, isShell } from '../interpreters';
import { foldCase, isWithin } from '../paths';
import type { ProcessInspector } from '../platform/processes';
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
  processes: ProcessInspector,
  write: Write,
  active: Activity[],
  mayHaveWritten: (pid: number) => boolean,
): Activity[] {
  const holders = processes.sampleWriters
    ? []
    : active.filter(({ pid }) => processes.holdsOpenForWriting(pid, write.path));
  if (holders.length > 0) return withoutAncestors(holders, active);

  const wroteEnough = active.filter(
    ({ pid, bytesWritten }) => bytesWritten >= write.size && mayHaveWritten(pid),
  );
  return withoutAncestors(
    wroteEnough.filter((each) => isTiedTo(processes, write, each, active)),
    active,
  );
}

function isTiedTo(
  processes: ProcessInspector,
  write: Write,
  { pid, childrenEnded }: Activity,
  active: Activity[],
): boolean {
  const paths = pathsNamedBy(processes, pid);
  if (paths.some((path) => isSame(path, write.path))) return true;

  const program = basename(processes.programPath(pid) ?? '');
  if (!isInterpreter(program)) return false;
  const parentFolder = dirname(write.path);
  const cwd = processes.workingFolderOf(pid) ?? '';
  const isAboveIt = (path: string): boolean =>
    isWithin(parentFolder, path) && isWithin(path, write.folder);
  if (!isShell(program)) return isSame(cwd, parentFolder) || paths.some(isAboveIt);

  // A shell does its work through children, whose writes become its own as they end.
  if (!childrenEnded) return false;
  return (
    isAboveIt(cwd) ||
    paths.some(isAboveIt) ||
    active.some(
      (child) =>
        child.parent === pid &&
        pathsNamedBy(processes, child.pid).some((path) => isSame(dirname(path), parentFolder)),
    )
  );
}

function isSame(one: string, other: string): boolean {
  return foldCase(one) === foldCase(other);
}

function pathsNamedBy(processes: ProcessInspector, pid: number): string[] {
  const cwd = processes.workingFolderOf(pid) ?? sep;
  return processes
    .argumentsOf(pid)
    .slice(1)
    .map((argument) => resolve(cwd, argument.replace(/^[\w-]+=/, '')));
}

/** Of a process and its ancestors, only the youngest. */
function withoutAncestors(suspects: Activity[], active: Activity[]): Activity[] {
  const parents = new Map(active.map(({ pid, parent }) => [pid, parent]));
  const ancestors = new Set<number>();
  for (const { parent } of suspects) {
    let pid: number | undefined = parent;
    for (; pid !== undefined && !ancestors.has(pid); pid = parents.get(pid)) ancestors.add(pid);
  }
  return suspects.filter(({ pid }) => !ancestors.has(pid));
}
