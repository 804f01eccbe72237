import fs from 'node:fs';
import { join, parse, sep } from 'node:path';
import { attempt, errorCode } from '../failure';
import { HAS_WINDOWS_PATHS } from '../paths';
import type { FolderWatcher } from '../platform/file-sensor';

/** For what no watch reports: a mount, or a change in a folder that the agent may not list. */
const CHECK_MS = 500;
/** As many as Linux follows. */
const MAX_LINKS = 40;
/** Windows takes far longer to give up on a server that does not answer. */
const SLOW_FAILURE_MS = 1000;
const UNREACHABLE_RETRY_MS = 10_000;

/** Where a path leads. */
export interface Destination {
  /** The folder's real path, or the path as it was given if it leads to no folder. */
  path: string;
  /** Its device and inode. A new folder may reuse a removed one's, whose watch reports that. */
  identity: string;
  isAbsent: boolean;
}

/**
 * The paths that the agent was told to watch. A watch stays with its folder, whereas a path leads
 * elsewhere once any folder or link on the way is replaced.
 */
export class WatchedPaths {
  private readonly known: Map<string, Destination>;
  private readonly timer = setInterval(() => this.check(), CHECK_MS);
  private ends: (() => void)[] = [];

  constructor(
    private readonly paths: string[],
    private readonly watcher: Pick<FolderWatcher, 'watchNames'>,
    private readonly onChange: () => void,
  ) {
    this.watchSteps();
    this.known = new Map(paths.map((path) => [path, destinationOf(path)]));
  }

  get destinations(): Destination[] {
    return [...this.known.values()];
  }

  /** Where the paths that led to this folder lead now, if that has changed. */
  movesFrom(folder: string): Destination[] {
    return [...this.known].flatMap(([path, was]) => {
      const now = was.path === folder ? destinationOf(path) : was;
      return isSame(was, now) ? [] : [now];
    });
  }

  /** Calls `onChange` if any path leads elsewhere than it did. */
  check(): void {
    if ([...this.known].some(([path, was]) => !isSame(was, destinationOf(path)))) this.onChange();
  }

  /** Watches first and resolves second, so that no change falls between the two. */
  refresh(): void {
    this.watchSteps();
    for (const path of this.paths) this.known.set(path, destinationOf(path));
  }

  close(): void {
    clearInterval(this.timer);
    for (const end of this.ends) end();
  }

  private watchSteps(): void {
    if (!this.watcher.watchNames) return;
    const previous = this.ends;
    this.ends = [];
    const namesIn = new Map<string, Set<string>>();
    for (const path of this.paths) {
      for (const [folder, name] of stepsOf(path)) {
        const names = namesIn.get(folder) ?? this.watchNames(folder);
        namesIn.set(folder, names.add(name));
      }
    }
    for (const end of previous) end();
  }

  private watchNames(folder: string): Set<string> {
    const names = new Set<string>();
    const end = attempt(() =>
      this.watcher.watchNames?.(folder, (name) => {
        if (!names.has(name)) return;
        // The way may be new although its end is not, as when it still leads nowhere.
        this.watchSteps();
        this.check();
      }),
    );
    if (end) this.ends.push(end);
    return names;
  }
}

/** Each folder that the system passes through on this path, with the name that it looks up there. */
function* stepsOf(path: string): Generator<[string, string]> {
  let folder = parse(path).root;
  const names = path.slice(folder.length).split(sep);
  for (let links = 0, name; links <= MAX_LINKS && (name = names.shift()) !== undefined;) {
    if (!name) continue;
    yield [folder, name];
    const next = join(folder, name);
    const target = attempt(() => fs.readlinkSync(next));
    if (target === undefined) {
      folder = next;
      continue;
    }
    links += 1;
    const { root } = parse(target);
    names.unshift(...target.slice(root.length).split(sep));
    if (root) folder = root;
  }
}

/** Paths that were slow to fail. They are tried in the background until they answer, so that the agent goes on. */
const unreachable = new Map<string, Destination>();

function destinationOf(given: string): Destination {
  const start = performance.now();
  const destination = unreachable.get(given) ?? lookUp(given);
  if (HAS_WINDOWS_PATHS && destination.isAbsent && performance.now() - start > SLOW_FAILURE_MS) {
    unreachable.set(given, destination);
    retryInBackground(given);
  }
  return destination;
}

function retryInBackground(path: string): void {
  const retry = (): void =>
    fs.stat(path, (error) => (error ? retryInBackground(path) : unreachable.delete(path)));
  setTimeout(retry, UNREACHABLE_RETRY_MS).unref();
}

function lookUp(given: string): Destination {
  try {
    const path = fs.realpathSync.native(given);
    const stats = fs.statSync(path);
    if (!stats.isDirectory()) return { path: given, identity: 'ENOTDIR', isAbsent: true };
    return { path, identity: `${stats.dev}:${stats.ino}`, isAbsent: false };
  } catch (error) {
    const code = errorCode(error) ?? '';
    return { path: given, identity: code, isAbsent: code !== 'EACCES' };
  }
}

function isSame(one: Destination, other: Destination): boolean {
  return one.path === other.path && one.identity === other.identity;
}
