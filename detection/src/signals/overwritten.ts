import type { FileAction } from '@redoubt/shared-contracts/findings';
import type {
  ContentProfile,
  FileDeleted,
  FileEvent,
  FileRenamed,
} from '@redoubt/shared-contracts/telemetry';
import { damageOf, hasShape, MAX_CIPHER_OVERHEAD, type Damage } from '../content/damage';
import { SECTOR_BYTES } from '../content/disk';
import { hasUnfamiliarExtension, isByProduct, isDocument } from '../files/kinds';
import { Recent } from '../recent';
import { RULES, SIGNALS, type SignalKind } from './catalogue';
import type { Originals } from './originals';
import { originOf, touchedFile, withTypeLoss, type Evidence } from './signal';

const FOLLOWED_MS = 120_000;
const MOST_FOLLOWED = 10_000;
/** A cipher's padding and tag. */
const MOST_PADDING = 32;

const MARKS: Record<Damage, { signal: SignalKind; action: FileAction }> = {
  random: { signal: SIGNALS.turnedRandom, action: 'rewritten' },
  'partly-random': { signal: SIGNALS.partlyRandom, action: 'rewritten' },
  'type-lost': { signal: SIGNALS.scrambled, action: 'changed' },
  zeroed: { signal: SIGNALS.zeroed, action: 'zeroed' },
  truncated: { signal: SIGNALS.truncated, action: 'truncated' },
};

/** A damaged file, followed through further writes and renames to learn what the damage was for. */
export interface Casualty {
  at: number;
  /** The event that first damaged it, with its path and content until then. */
  first: FileEvent & { before: ContentProfile };
  evidence: Evidence;
}

/** A file is harmed where it lies, or another is renamed over it. */
export class Overwritten {
  private readonly casualties = new Recent<Casualty>(FOLLOWED_MS, MOST_FOLLOWED);

  constructor(private readonly originals: Originals) {}

  /** The damaged file that the event is about. To be asked before `observe`. */
  casualtyOf(event: FileEvent): Casualty | undefined {
    const moved = event.kind === 'file.renamed';
    const casualty = this.casualties.get(moved ? event.previous_path : event.path, event.at);
    if (!casualty || moved) return casualty;
    return event.before && damageOf(casualty.first.before, event.before) ? casualty : undefined;
  }

  observe(event: FileEvent): Evidence | undefined {
    const casualty = this.casualtyOf(event);
    this.casualties.delete(event.path);
    if (event.kind === 'file.deleted') return this.onDeletion(event, casualty);
    if (event.kind === 'file.renamed' && casualty) return this.onRename(event, casualty);

    const { before, after } = event;
    const first = casualty?.first ?? (before && { ...event, before });
    const damage = first && after && damageOf(first.before, after);
    if (!damage || !(casualty || this.matters(first, damage, after))) return undefined;

    const { signal, action } = MARKS[damage];
    const evidence: Evidence = {
      ...originOf(event),
      ...purposeOf(damage, first.before, after),
      subject: first.path,
      revises: casualty !== undefined,
      signals: after.type === first.before.type ? [signal] : withTypeLoss(signal, first.before),
      file: touchedFile({ ...first, at: event.at }, action, after),
    };
    this.casualties.set(event.path, { at: event.at, first, evidence });
    return evidence;
  }

  forget(path: string): void {
    this.casualties.delete(path);
  }

  private matters(event: Casualty['first'], damage: Damage, after: ContentProfile): boolean {
    if (damage === 'random') return this.originals.heldOne(event) && !isStoreFilling(event, after);
    // A checkout may put a pointer or a placeholder where a binary file was.
    if (after.type === 'text' && damage !== 'partly-random' && event.versioned) return false;
    return holdsSomethingKept(event);
  }

  private onRename(event: FileRenamed, casualty: Casualty): Evidence | undefined {
    const { at, path, previous_path } = event;
    const { evidence } = casualty;
    this.casualties.delete(previous_path);
    this.casualties.set(path, { ...casualty, at });
    const couldBeCiphertext = evidence.file?.action === 'rewritten' || evidence.ambiguous;
    if (!couldBeCiphertext || !hasUnfamiliarExtension(path)) return undefined;
    return {
      ...evidence,
      revises: true,
      rule: RULES.encryption,
      ambiguous: false,
      signals: [...evidence.signals.slice(0, 1), SIGNALS.renamed],
      file: evidence.file && { ...evidence.file, new_path: path },
    };
  }

  private onDeletion(event: FileDeleted, casualty: Casualty | undefined): Evidence | undefined {
    if (event.moved) return undefined;
    const wiped = { rule: RULES.destruction, ambiguous: false };
    if (casualty) {
      const { evidence } = casualty;
      const signals = [...evidence.signals.slice(0, 1), SIGNALS.thenDeleted];
      return { ...evidence, ...wiped, revises: true, signals };
    }
    // What was written is unknown, so only a document that nobody was working on counts.
    const isSuspect = event.overwritten && !event.versioned && !this.originals.isNew(event);
    if (!isSuspect || !isDocument(event.path) || !holdsSomethingKept(event)) return undefined;
    return {
      ...originOf(event),
      ...wiped,
      subject: event.path,
      signals: [SIGNALS.overwrittenThenDeleted],
      file: touchedFile(event, 'deleted'),
    };
  }
}

/** A database or a download fills the space that it set aside, piece by piece, with any bytes. */
function isStoreFilling({ path, before }: Casualty['first'], after: ContentProfile): boolean {
  if (hasShape(before) || isDocument(path) || after.type !== 'data') return false;
  return (before.blank_share ?? 0) > 0 || (before.random_share ?? 0) >= 0.25;
}

/** Databases, logs and caches are emptied and zeroed as a matter of course. */
function holdsSomethingKept(event: FileEvent): boolean {
  const { before, path } = event;
  if (!before || isByProduct(event)) return false;
  return hasShape(before) || isDocument(path);
}

/** Ciphertext is the original and a little more. A wiper fills whole sectors and minds no size. */
function purposeOf(
  damage: Damage,
  before: ContentProfile,
  after: ContentProfile,
): Pick<Evidence, 'rule' | 'ambiguous'> {
  if (damage === 'zeroed' || damage === 'truncated') return { rule: RULES.destruction };
  if (damage === 'type-lost') {
    const tooSmallToRestore = after.size < before.size / 2;
    return tooSmallToRestore
      ? { rule: RULES.destruction }
      : { rule: RULES.extortion, ambiguous: true };
  }
  if (after.random && after.type !== 'data') return { rule: RULES.encryption };

  const added = after.size - before.size;
  const fillsSectors = after.size % SECTOR_BYTES === 0;
  if (fillsSectors && (added < 0 || added > MOST_PADDING)) return { rule: RULES.destruction };
  return { rule: RULES.encryption, ambiguous: added <= 0 || added > MAX_CIPHER_OVERHEAD };
}
