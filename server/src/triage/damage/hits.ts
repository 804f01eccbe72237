/** How the files that findings and reports name become rows, and those rows sums. */
import { damageKind } from '@redoubt/shared-contracts/damage';
import type { ReportedFile } from '@redoubt/shared-contracts/damage-report';
import type { TouchedFile } from '@redoubt/shared-contracts/findings';
import type {
  FileAttack,
  FolderSums,
  Hit,
  Received,
  RecoverySums,
} from '../../core/database/tables/damage';
import { storable } from '../../core/database/text';
import { byUrgency, copyCodeOf, latestAttacks, NOT_REPORTED } from './file-attacks';
import { folderIdOf, folderOf, isDevice, keyOf, listedPath } from './paths';

/** A rank is a file's place in its list, then the list's serial, then these flags. It stays a safe integer. */
const PLACES = 2 ** 10;
/** A report overrides a finding, since it knows more. */
const FROM_REPORT = 2 ** 50;
/** Renaming a file does not repair it. */
const HARMS = 2 ** 51;

/** A bit for each set of alerts that a list can take in or leave out. `any` includes those judged harmless. */
export const ALERT_CLASSES = {
  ransomware: 0b0101,
  wiper: 0b1010,
  real: 0b0011,
  drill: 0b1100,
  any: 0b10000,
} as const;

export interface FileList {
  group_id: string;
  serial: number;
  received_at: Date;
  files: (TouchedFile | ReportedFile)[];
  /** A finding's holds for all its files. Those of a report have their own. */
  attribution?: string;
  attack_id?: string;
}

function attackOn(file: FileList['files'][number], list: FileList): FileAttack {
  const id = storable(list.attack_id ?? '');
  if (list.attribution) return { id };
  const copy = 'copy' in file && file.copy !== undefined && { copy: copyCodeOf(file.copy) };
  return { id, first: list.serial, last: list.serial, ...copy };
}

export function hitsOf(lists: FileList[]): Hit[] {
  const hits: Hit[] = [];
  let last = { folder: '', id: '' };
  for (const list of lists) {
    const { group_id, serial, received_at, files, attribution } = list;
    const firstRank = (attribution ? 0 : FROM_REPORT) + serial * PLACES;
    for (const [place, file] of files.entries()) {
      if (file.action === 'created' || isDevice(file.path)) continue;
      const path = listedPath(file.path);
      const folder = folderOf(path);
      if (folder !== last.folder) last = { folder, id: folderIdOf(folder) };
      const kind = damageKind.options.findIndex((each) => each === file.action);
      const { path_key, long_path } = keyOf(path);
      // Without a spread, which would cost more than all the rest.
      hits.push({
        group_id,
        folder_id: last.id,
        path_key,
        long_path,
        kind: Math.max(kind, damageKind.options.indexOf('overwritten')),
        kind_rank: firstRank + place + (file.action === 'renamed' ? 0 : HARMS),
        last_rank: firstRank + place,
        new_path: file.new_path === undefined ? null : listedPath(file.new_path),
        damaged_at: file.at,
        is_certain: ('attribution' in file ? file.attribution : attribution) === 'certain',
        first_received_at: received_at,
        received_at,
        overridden_by: 0,
        attacks: [attackOn(file, list)],
        recovery: NOT_REPORTED.recovery,
        attack_id: NOT_REPORTED.attack_id,
        recovery_overridden_by: 0,
      });
    }
  }
  return hits;
}

export function least<Value>(one: Value, other: Value): Value {
  return one < other ? one : other;
}

export function greatest<Value>(one: Value, other: Value): Value {
  return one > other ? one : other;
}

/** Dates are compared as numbers here, which is many times quicker than `<` on them. */
export function receivedSpan(one: Received, other: Received): Received {
  const first = one.first_received_at.getTime() <= other.first_received_at.getTime() ? one : other;
  const last = one.received_at.getTime() >= other.received_at.getTime() ? one : other;
  return { first_received_at: first.first_received_at, received_at: last.received_at };
}

/** The hits on one file, with one more. Neither order nor repeats matter. */
export function withHit(hits: Hit[], added: Hit): Hit[] {
  const known = hits.find(({ group_id }) => group_id === added.group_id);
  if (!known) return [...hits, added];
  const { kind, kind_rank } = added.kind_rank > known.kind_rank ? added : known;
  const { new_path, last_rank } = added.last_rank > known.last_rank ? added : known;
  const { first_received_at, received_at } = receivedSpan(known, added);
  return hits.with(hits.indexOf(known), {
    ...known,
    first_received_at,
    received_at,
    kind,
    kind_rank,
    new_path,
    last_rank,
    damaged_at: least(known.damaged_at, added.damaged_at),
    is_certain: known.is_certain || added.is_certain,
    attacks: latestAttacks([...known.attacks, ...added.attacks]),
  });
}

/** Sets on the hits of one file which of them override it. One that needs no change stays the same object. */
export function withOverrides(hits: Hit[], classOf: (groupId: string) => number): Hit[] {
  if (hits.length === 1 && !hits[0]?.overridden_by && !hits[0]?.recovery_overridden_by) return hits;
  function mark(ordered: Hit[], column: 'overridden_by' | 'recovery_overridden_by'): Hit[] {
    let above = 0;
    return ordered.map((hit) => {
      const classes = above;
      above |= classOf(hit.group_id) | ALERT_CLASSES.any;
      return hit[column] === classes ? hit : { ...hit, [column]: classes };
    });
  }
  const latestFirst = hits.toSorted((one, other) => other.kind_rank - one.kind_rank);
  return mark(mark(latestFirst, 'overridden_by').sort(byUrgency), 'recovery_overridden_by');
}

/** Hits that follow each other are mostly summed under one key, which is then built and looked up once. */
function sumsFinder<Sums>(
  columns: (keyof Hit & keyof Sums)[],
  start: (hit: Hit) => Sums,
): { sumsOf: (hit: Hit) => Sums; all: () => Sums[] } {
  const byKey = new Map<string, Sums>();
  let last: Sums | undefined;
  return {
    sumsOf(hit) {
      if (last && columns.every((column) => Object.is(last?.[column], hit[column]))) return last;
      const key = columns.map((column) => hit[column]).join(' ');
      last = byKey.get(key) ?? start(hit);
      byKey.set(key, last);
      return last;
    },
    all: () => [...byKey.values()],
  };
}

/** What to add to the folders' sums, where some hits take the place of others. */
export function sumChanges(replaced: Hit[], added: Hit[]): FolderSums[] {
  const { sumsOf, all } = sumsFinder<FolderSums>(
    ['group_id', 'folder_id', 'overridden_by'],
    (hit) => ({
      group_id: hit.group_id,
      folder_id: hit.folder_id,
      overridden_by: hit.overridden_by,
      folder: folderOf(hit.long_path ?? hit.path_key),
      overwritten: 0,
      truncated: 0,
      deleted: 0,
      renamed: 0,
      first_damaged_at: hit.damaged_at,
      last_damaged_at: hit.damaged_at,
      first_received_at: hit.first_received_at,
      received_at: hit.received_at,
    }),
  );
  function count(hit: Hit, change: 1 | -1): void {
    const sums = sumsOf(hit);
    sums[damageKind.options[hit.kind] ?? 'overwritten'] += change;
    sums.first_damaged_at = least(sums.first_damaged_at, hit.damaged_at);
    sums.last_damaged_at = greatest(sums.last_damaged_at, hit.damaged_at);
    Object.assign(sums, receivedSpan(sums, hit));
  }
  for (const hit of replaced) count(hit, -1);
  for (const hit of added) count(hit, 1);
  return all();
}

/** The same for the sums by what can be done for the files. */
export function recoveryChanges(replaced: Hit[], added: Hit[]): RecoverySums[] {
  const { sumsOf, all } = sumsFinder<RecoverySums>(
    ['group_id', 'folder_id', 'recovery_overridden_by', 'recovery', 'attack_id'],
    ({ group_id, folder_id, recovery_overridden_by, recovery, attack_id }) => {
      return { group_id, folder_id, recovery_overridden_by, recovery, attack_id, files: 0 };
    },
  );
  for (const hit of replaced) sumsOf(hit).files -= 1;
  for (const hit of added) sumsOf(hit).files += 1;
  return all().filter(({ files }) => files !== 0);
}
