import { DAMAGE_REPORT_LIMITS, type ReportedFile } from '@redoubt/shared-contracts/damage-report';
import type { Recent } from '../recent';
import type { Change } from './change';
import { DISTANCE } from './scope';

/** Keeps a report well under the size of a request, however long its paths are. */
const MAX_REPORT_CHARACTERS = 150_000;

/** What an attack has done to the file that is now at a path, or was last there. */
export interface FileState {
  at: number;
  listed?: ReportedFile;
  /** Set if the file appeared during the attack. */
  creation?: Change;
}

/** How a change stands to the attack. */
export interface Relation {
  isCertain: boolean;
  /** A process outside the attack changed the file too, between two inspections by the sensor. */
  isShared: boolean;
  /** When the attack began, less the time that it takes to write a first copy. */
  since: number;
}

/** The files of one attack, each under the path that it had before, followed through renames. */
export class FileList {
  isFull = false;
  private readonly unreported = new Set<ReportedFile>();
  private count = 0;

  constructor(
    private readonly attackId: string,
    /** Shared by all attacks. A file that it has forgotten is listed again, and none is lost. */
    private readonly states: Recent<FileState>,
    private readonly maxFiles: number,
  ) {}

  get waiting(): number {
    return this.unreported.size;
  }

  /** Says whether the change harmed a file, and so belongs in the list. */
  add(change: Change, relation: Relation): boolean {
    const { path, action, newPath, at } = change;
    const state = this.states.get(this.keyOf(path), at);
    if (isPutBack(change, state, relation)) {
      this.forget(path);
      return false;
    }
    const isMove = action === 'renamed';
    const isHarm = harms(change, state, relation);
    const listed = isHarm ? this.list(change, state?.listed, relation) : state?.listed;
    const creation = action === 'created' ? (state?.creation ?? change) : state?.creation;
    if (isMove) this.forget(path);

    const key = this.keyOf(isMove && newPath ? newPath : path);
    if (listed) this.states.set(key, { at, listed });
    // A copy that is renamed over its original does not make that path the attack's own.
    else if (creation && !this.states.get(key, at)?.listed) this.states.set(key, { at, creation });
    return isHarm;
  }

  /** What happens at this path next happens to a file that is not listed yet. */
  forget(path: string): void {
    this.states.delete(this.keyOf(path));
  }

  /** The entries that are new or changed, in parts that each fit one report. At least one part. */
  take(): ReportedFile[][] {
    const parts: ReportedFile[][] = [];
    let part: ReportedFile[] = [];
    let characters = 0;
    for (const file of this.unreported) {
      if (part.length === DAMAGE_REPORT_LIMITS.files || characters > MAX_REPORT_CHARACTERS) {
        parts.push(part);
        [part, characters] = [[], 0];
      }
      part.push({ ...file });
      characters += file.path.length + (file.new_path?.length ?? 0);
    }
    this.unreported.clear();
    return [...parts, part];
  }

  private list(
    change: Change,
    earlier: ReportedFile | undefined,
    { isCertain }: Relation,
  ): ReportedFile | undefined {
    if (!earlier && this.count++ >= this.maxFiles) return void (this.isFull = true);
    const { path, at } = change;
    const file: ReportedFile = earlier ?? {
      path,
      action: 'renamed',
      at: new Date(at).toISOString(),
      attribution: 'probable',
    };
    const next = {
      ...outcomeOf(change, file),
      attribution: isCertain ? 'certain' : file.attribution,
    };
    // The same harm again is news too, since the file may have been restored in between.
    const isNews =
      change.isDestructive ||
      next.action !== file.action ||
      next.new_path !== file.new_path ||
      next.attribution !== file.attribution;
    if (!earlier || isNews) this.unreported.add(Object.assign(file, next));
    return file;
  }

  private keyOf(path: string): string {
    return `${this.attackId}:${path}`;
  }
}

/** A restore can fill a new folder before that is watched, and its files then have no writer. */
function isPutBack(change: Change, state: FileState | undefined, relation: Relation): boolean {
  const isGone = state?.listed?.action === 'deleted' || state?.listed?.action === 'replaced';
  return isGone && change.action === 'created' && !change.isScored && !relation.isCertain;
}

function harms(change: Change, state: FileState | undefined, relation: Relation): boolean {
  const { action, isScored, isTransient, isDestructive, writers } = change;
  const { isCertain, isShared, since } = relation;
  if (isScored || state?.listed) return true;
  if (action === 'created' || isTransient) return isCertain && isShared;
  if (!isCertain && !isDestructive) return false;

  // The attack's own copies, notes and temporary files are in no backup.
  const { creation } = state ?? {};
  if (!creation) return true;
  if (!isCertain) return !(creation.at >= since && (creation.isRandom || writers.length > 0));
  if (creation.listedDistance > DISTANCE.sameScript)
    return !(creation.at >= since && creation.isRandom);
  const isWrite = action !== 'deleted' && action !== 'renamed';
  const isStillWriting = isWrite && creation.writers[0]?.line[0] === writers[0]?.line[0];
  return creation.at < since && !(isStillWriting && creation.isRandom);
}

function outcomeOf(
  { action, newPath }: Change,
  file: ReportedFile,
): Pick<ReportedFile, 'action' | 'new_path'> {
  // Wipers hide a name by renaming before they delete, too fast for the new name to be seen.
  if (action === 'renamed' && !newPath && file.action !== 'renamed')
    return { action: 'deleted', new_path: undefined };
  if (action === 'renamed') {
    return { action: file.action, new_path: newPath === file.path ? undefined : newPath };
  }
  if (action === 'replaced') return { action, new_path: newPath };
  if (action === 'deleted') return { action, new_path: undefined };
  return { action: action === 'created' ? 'changed' : action, new_path: file.new_path };
}
