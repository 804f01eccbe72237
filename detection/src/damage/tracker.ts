import type { DamageReport } from '@redoubt/shared-contracts/damage-report';
import type { TouchedFile } from '@redoubt/shared-contracts/findings';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { keyOfWriter } from '../processes/actors';
import { Recent } from '../recent';
import type { Detection } from '../scoring/report';
import { TrackedAttack, type AttackChange, type DamageSource } from './attack';
import {
  actsOf,
  changeWriterOf,
  isNamed,
  type Act,
  type Change,
  type ChangeWriter,
  type NamedWriter,
} from './change';
import { FileList, type FileState } from './file-list';
import { ChangeHistory } from './history';
import { AttackScope, DISTANCE } from './scope';

/** Of one attack. */
const MAX_LISTED_FILES = 500_000;
const MAX_ATTACKS = 200;
const MAX_FOLLOWED_FILES = 20_000;
const MAX_SHARED_KEYS = 4000;

/**
 * Names the files of the attacks on one host. Scoring decides whether there is an attack; this
 * remembers every change, with or without points, and hands an attack its own once it has alerted.
 */
export class DamageTracker {
  /** Called for each change that is handed to an attack, in order. */
  onChange: (change: AttackChange) => void = () => undefined;
  private readonly history = new ChangeHistory();
  private readonly states = new Recent<FileState>(Infinity, MAX_FOLLOWED_FILES);
  /** Oldest first. */
  private readonly attacks = new Map<string, TrackedAttack>();
  /** Those that had to make room, until their last report. */
  private displaced: TrackedAttack[] = [];
  /** One copy of each process's key serves all of its changes, and its children's. */
  private readonly keys = new Map<string, string>();
  private lastWriters: ChangeWriter[] = [];

  constructor(
    private readonly source: DamageSource,
    private readonly maxFiles = MAX_LISTED_FILES,
  ) {}

  /** Whether a later `collect` may have something to give, even if no more events arrive. */
  get hasUnreported(): boolean {
    return [...this.displaced, ...this.attacks.values()].some((attack) => attack.hasUnreported);
  }

  observe(event: FileEvent): void {
    for (const act of actsOf(event)) this.record(event, act);
  }

  /** Scoring can tell that a deleted file was replaced by a copy, which no one event says. */
  observeScored(event: FileEvent, file: TouchedFile | undefined): void {
    if (file?.action !== 'replaced') return;
    const { path, action, new_path: newPath } = file;
    this.record(event, { path, action, newPath, isDestructive: true, isScored: true });
  }

  /** For what a restore has done. An attack that touches the file after that lists it again. */
  observeRestored(event: FileEvent): void {
    for (const attack of this.attacks.values()) {
      attack.forget(event.path);
      if (event.kind === 'file.renamed') attack.forget(event.previous_path);
    }
  }

  /** To be called for each finding that is reported. */
  follow(detection: Detection): void {
    const { attack_id: id, drill, started_at, ended_at } = detection;
    if (id === undefined || drill) return;
    const known = this.attacks.get(id);
    const attack =
      known ??
      new TrackedAttack(
        id,
        new AttackScope(detection),
        new FileList(id, this.states, this.maxFiles),
        (change) => this.onChange(change),
      );
    attack.extend(Date.parse(started_at), Date.parse(ended_at));
    if (known) return;

    attack.lookBack(this.history);
    const [oldest] = this.attacks.set(id, attack).values();
    if (!oldest || this.attacks.size <= MAX_ATTACKS) return;
    this.attacks.delete(oldest.id);
    this.displaced.push(oldest);
  }

  /** The reports that are due. */
  collect(now: number): DamageReport[] {
    return this.report(now, false);
  }

  /** Every report that is waiting, due or not. */
  flush(now: number): DamageReport[] {
    return this.report(now, true);
  }

  private report(now: number, isForced: boolean): DamageReport[] {
    const reports = this.displaced.flatMap((attack) => attack.report(now, this.source, true));
    this.displaced = [];
    for (const attack of this.attacks.values()) {
      reports.push(...attack.report(now, this.source, isForced));
      if (attack.isOver(now)) this.attacks.delete(attack.id);
    }
    return reports;
  }

  private record(event: FileEvent, act: Act): void {
    const { at, folder, drill, decoy } = event;
    if (drill !== undefined || decoy) return;
    // Field by field, because an object that is made by spreading takes twice the memory.
    const change: Change = {
      at,
      folder,
      path: act.path,
      action: act.action,
      newPath: act.newPath,
      isDestructive: act.isDestructive,
      isRandom: act.isRandom,
      isTransient: act.isTransient,
      isScored: act.isScored,
      wasOverwritten: act.wasOverwritten,
      writers: this.writersOf(event),
      listedDistance: DISTANCE.unrelated,
    };
    this.history.add(change);

    // The nearest attack lists it, and of those the latest.
    let nearest: TrackedAttack | undefined;
    let least = DISTANCE.unknown;
    for (const attack of this.attacks.values()) {
      const distance = attack.distanceTo(change);
      if (distance <= least) [nearest, least] = [attack, distance];
    }
    nearest?.add(change, least);
  }

  private writersOf(event: FileEvent): ChangeWriter[] {
    const named = (event.writers ?? [event]).filter(isNamed);
    const [only, another] = named;
    if (!only || another) return named.map((writer) => this.writerOf(writer));

    // A process's changes come in runs, and one list serves them all.
    const [last] = this.lastWriters;
    const isSame =
      last?.line[0] === keyOfWriter(only.process, only.lineage) &&
      last.depth === (only.lineage?.depth ?? 0);
    if (!isSame) this.lastWriters = [this.writerOf(only)];
    return this.lastWriters;
  }

  private writerOf(writer: NamedWriter): ChangeWriter {
    if (this.keys.size > MAX_SHARED_KEYS) this.keys.clear();
    const { line, depth } = changeWriterOf(writer);
    const shared = line.map((key) => {
      if (!this.keys.has(key)) this.keys.set(key, key);
      return this.keys.get(key) ?? key;
    });
    return { line: shared, depth };
  }
}
