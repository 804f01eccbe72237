import type { ContentProfile } from '@redoubt/shared-contracts/telemetry';

/** What a write did to a file's content, if it did harm. */
export type Damage = 'random' | 'partly-random' | 'type-lost' | 'zeroed' | 'truncated';

/** Types that say nothing of what a file is. */
const SHAPELESS = new Set(['data', 'blank', 'empty']);
/** Linkers write their header last, and stores hold any bytes anywhere. */
const WRITTEN_IN_PLACE = new Set(['elf', 'exe', 'ar', 'wasm', 'class', 'sqlite', 'git']);
/** Their bytes are the picture or the sound, so any run of them may be blank or noisy. */
const RAW_MEDIA = new Set(['tiff', 'riff', 'photoshop', 'office', 'tar']);

const STUMP_BYTES = 32;

export function hasShape({ type, random }: ContentProfile): boolean {
  return !random && !SHAPELESS.has(type);
}

export function damageOf(before: ContentProfile, after: ContentProfile): Damage | undefined {
  if (
    before.size === 0 ||
    (before.digest && before.digest === after.digest && before.size === after.size)
  ) {
    return undefined;
  }
  // Compressed content behind a zeroed header looks random, though it has not changed.
  const onlyBlanked =
    after.size === before.size &&
    after.core_digest === before.core_digest &&
    rise(before.blank_share, after.blank_share) > 0;
  if (after.random && onlyBlanked && !before.random) return 'zeroed';
  if (after.random) return before.random ? undefined : 'random';
  if (after.size === 0) return 'truncated';
  if (after.type === 'blank') return before.type === 'blank' ? undefined : 'zeroed';
  if (after.entropy === 0 && after.size > STUMP_BYTES && before.entropy > 2) return 'zeroed';
  if (!hasShape(before) || WRITTEN_IN_PLACE.has(before.type)) return undefined;
  if (isCutShort(before, after)) return 'truncated';
  return after.type === before.type ? damageInside(before, after) : lossOfType(before, after);
}

/** Whether a program in the middle of an ordinary save could have left the file like this. */
export function mayBeHalfWritten(before: ContentProfile, after: ContentProfile): boolean {
  const damage = damageOf(before, after);
  return damage !== undefined && damage !== 'random';
}

function isCutShort(before: ContentProfile, after: ContentProfile): boolean {
  if (after.size >= before.size) return false;
  if (after.size <= STUMP_BYTES && before.size >= STUMP_BYTES * 32) return true;
  return before.complete === true && after.complete === false;
}

function lossOfType(before: ContentProfile, after: ContentProfile): Damage | undefined {
  if (after.type !== 'data') return after.type === 'text' ? 'type-lost' : undefined;
  if (rise(before.blank_share, after.blank_share) > 0) return 'zeroed';
  return after.random_share ? 'partly-random' : 'type-lost';
}

/** The header is as it was, and the harm lies behind it. */
function damageInside(before: ContentProfile, after: ContentProfile): Damage | undefined {
  if (RAW_MEDIA.has(before.type)) return undefined;
  const sameSize = after.size === before.size;
  if (sameSize && rise(before.blank_share, after.blank_share) >= 0.25) return 'zeroed';
  if (before.type === 'text') {
    return !before.random_share && after.random_share ? 'partly-random' : undefined;
  }
  // Compressed content always looks random. But no honest edit of it keeps its size to the byte.
  const coreChanged = after.core_digest !== undefined && after.core_digest !== before.core_digest;
  if (sameSize && coreChanged && !before.blank_share) return 'partly-random';
  const endLost = before.complete === true && after.complete === false;
  return endLost && after.random_share ? 'partly-random' : undefined;
}

function rise(before = 0, after = 0): number {
  return after - before;
}
