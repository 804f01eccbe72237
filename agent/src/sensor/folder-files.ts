import type fs from 'node:fs';
import { looksHarmed, mayBeHalfWritten } from '@redoubt/detection';
import type { ContentProfile } from '@redoubt/shared-contracts/telemetry';
import type { RawChange } from '../platform/file-sensor';
import { FileLocked } from '../platform/file-system';
import { toText, type RawPath } from '../platform/raw-path';
import { Baselines, fingerprint, type Baseline } from './baseline';
import { isCheckedOut } from './checkouts';
import type { Write } from './event-builder';
import { tooManyFilesProblem } from './problems';
import { writersOf } from './raw-change';
import { readContent } from './read-content';
import type { Scan, SensorContext } from './sensor-context';
import type { WatchedFolder } from './watched-folder';

/** The files of one folder: compares each with its baseline, and reports what has changed. */
export class FolderFiles {
  private readonly baselines = new Baselines();

  constructor(
    private readonly folder: WatchedFolder,
    private readonly context: SensorContext,
  ) {}

  names(): Iterable<RawPath> {
    return this.baselines.keys();
  }

  has(name: RawPath): boolean {
    return this.baselines.has(name);
  }

  wasRead(name: RawPath): boolean {
    return this.baselines.get(name)?.content !== undefined;
  }

  inspect(name: RawPath, stats: fs.Stats, reason: Scan, fresh?: RawChange): void {
    const { files, openWrites, lockedFiles, events } = this.context;
    const path = this.folder.pathOf(name);
    const was = this.baselines.get(name);
    const { ino: inode, size, mtimeMs: modifiedMs, birthtimeMs: bornMs } = stats;
    const now: Baseline = { inode, size, modifiedMs, bornMs };
    const change = openWrites.changeOf(path, lockedFiles.changeOf(path, fresh));
    const looksSame = was !== undefined && fingerprint(was) === fingerprint(now);
    // A reported file is read whatever its times say, since a writer can set them back.
    if (looksSame && was.content && !change) return;

    if (!was && files.count >= files.limit) {
      this.context.problems.set(
        this.folder,
        tooManyFilesProblem(toText(this.folder.path), files.limit),
      );
      return;
    }

    // Closing it brings another change.
    if (fresh?.isOpen && this.context.isReserved(stats))
      return this.reportUnscored(name, { was, now, after: undefined, change });

    let after: ContentProfile | undefined;
    try {
      after = readContent(this.context.fileSystem, path);
    } catch (error) {
      if (error instanceof FileLocked) {
        lockedFiles.retry(path, change, fresh !== undefined, () => {
          if (this.folder.isClosed) lockedFiles.release(path);
          else this.context.enqueue(this.folder, name, reason);
        });
        return fresh && this.reportUnscored(name, { was, now, after, change });
      }
      this.folder.cannotRead(error);
    }
    lockedFiles.release(path);
    const write = { was, now, after, change };
    const unchanged =
      was?.size === size &&
      was.inode === inode &&
      (size === 0 || was.content?.digest === after?.digest);
    const looksDamaged =
      !unchanged && was?.content && after && mayBeHalfWritten(was.content, after);
    const wasDeferred = openWrites.has(path);
    if (looksDamaged && openWrites.defers(path, write, () => this.folder.inspect(name))) {
      // A writer that is suspended now holds the file open for as long as it stays so.
      return wasDeferred && !fresh?.written ? undefined : this.reportUnscored(name, write);
    }
    openWrites.release(path);
    // What was written may lie between the samples.
    if (unchanged && size > 0) this.reportUnscored(name, write);

    // Rewriting a file usually empties it first, and that must not erase what it held.
    now.content = after?.size ? after : (was?.content ?? after);
    this.baselines.set(name, now);
    events.duplicates.replace(name, was, now);
    if (!was) files.count += 1;
    if (unchanged || (!was && !change && reason === 'baseline')) return;
    const location = this.folder.locationOf(name, was ?? now);
    if (location.versioned && after && looksHarmed(was?.content, after))
      location.checked_out = isCheckedOut(this.context.fileSystem, path, now);
    events.written(location, write);
    const writer = was?.size ? undefined : this.folder.soleWriterOf(change);
    if (writer && after) this.context.copies.noteNewFile(this.folder, writer, after);
  }

  /** Forgets a file. With `gone`, it is reported as having left. */
  drop(name: RawPath, gone: boolean, change?: RawChange): void {
    const was = this.baselines.get(name);
    if (!was) return;
    const { openWrites, events, files } = this.context;
    const path = this.folder.pathOf(name);
    this.baselines.delete(name);
    files.count -= 1;
    events.duplicates.replace(name, was);
    if (gone)
      events.removed(this.folder.locationOf(name, was), was, openWrites.changeOf(path, change));
    openWrites.release(path);
  }

  private reportUnscored(name: RawPath, { was, change }: Write): void {
    if (!change?.written || change.actors.length === 0) return;
    const location = this.folder.locationOf(name, was);
    const facts = { at: Date.now(), before: was?.content, writers: writersOf(change) };
    this.context.onUnscoredWrite({ ...location, ...facts, kind: 'file.modified' });
  }
}
