import fs from 'node:fs';
import { attempt } from '../failure';
import type { RawPath } from './raw-path';

/** Notices file systems coming and going, which neither inotify nor fanotify reports to a folder. */
export class Mounts {
  private known = readMounts();

  /** The mount points that have changed since the last call. */
  changes(): RawPath[] {
    const [before, now] = [this.known, readMounts()];
    this.known = now;
    const onlyIn = (one: Set<string>, other: Set<string>): string[] =>
      [...one].filter((mount) => !other.has(mount));
    return [...onlyIn(now, before), ...onlyIn(before, now)].map((mount) =>
      (mount.split(' ')[4] ?? '').replace(/\\(\d{3})/g, (_, octal: string) =>
        String.fromCharCode(parseInt(octal, 8)),
      ),
    );
  }
}

/** Each mount's id, its parent's, its device, its root and its mount point. */
function readMounts(): Set<string> {
  const table = attempt(() => fs.readFileSync('/proc/self/mountinfo', 'latin1')) ?? '';
  return new Set(table.split('\n').map((line) => line.split(' ', 5).join(' ')));
}
