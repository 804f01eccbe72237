/** Settings hold the folders and exclusions of both systems. Each host is sent those of its own. */
import { memoize } from '@redoubt/detection';
import { LINUX_FOLDERS } from '@redoubt/shared-contracts/limits';
import type { Settings } from '@redoubt/shared-contracts/settings';
import { isWindowsEntry, USERS_PROFILES, WINDOWS } from '@redoubt/shared-contracts/windows';

export type System = 'linux' | 'windows';
type Paths = Pick<Settings, 'watch_folders' | 'exclusions'>;

export function systemOf(platform: string): System {
  return platform === WINDOWS ? 'windows' : 'linux';
}

/** Each list is filtered once, so that hosts share the result and its fingerprint. */
function pathsWithout(
  isForeign: (entry: string) => boolean,
  defaultFolders: string[],
): (settings: Paths) => Paths {
  const own = memoize((list: string[]) => list.filter((entry) => !isForeign(entry)));
  return ({ watch_folders, exclusions }) => ({
    watch_folders: own(watch_folders).length ? own(watch_folders) : defaultFolders,
    exclusions: own(exclusions),
  });
}

/** A system of which the settings name no folder gets its default, so that no agent watches nothing. */
export const PATHS_FOR: Record<System, (settings: Paths) => Paths> = {
  linux: pathsWithout(isWindowsEntry, LINUX_FOLDERS),
  windows: pathsWithout((entry) => entry.startsWith('/'), [USERS_PROFILES]),
};
