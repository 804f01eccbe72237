import type { ContentProfile } from '@redoubt/shared-contracts/telemetry';
import type { RawPath } from './raw-path';

/** What is remembered of each file. */
export interface Baseline {
  inode: number;
  size: number;
  modifiedMs: number;
  /** 0 where the file system keeps no time of birth. */
  bornMs: number;
  /** What it last held, leaving aside a moment of being empty. Absent if it cannot be read. */
  content?: ContentProfile;
}

/** Inodes are reused at once, so an unchanged file also has the same size and time. */
export function fingerprint({ inode, size, modifiedMs }: Baseline): string {
  return `${inode}:${size}:${modifiedMs}`;
}

/** The same for a file under any name, and, where births are timed, with any content. */
export function identity(baseline: Baseline): string {
  return baseline.bornMs ? `${baseline.inode}@${baseline.bornMs}` : fingerprint(baseline);
}

/** The files of one folder. Each is packed into a short string, a quarter of the size of objects. */
export class Baselines {
  private readonly packed = new Map<RawPath, string>();

  has(name: RawPath): boolean {
    return this.packed.has(name);
  }

  get(name: RawPath): Baseline | undefined {
    const packed = this.packed.get(name);
    return packed === undefined ? undefined : unpack(packed);
  }

  set(name: RawPath, baseline: Baseline): void {
    this.packed.set(name, pack(baseline));
  }

  delete(name: RawPath): void {
    this.packed.delete(name);
  }

  keys(): Iterable<RawPath> {
    return this.packed.keys();
  }
}

const memory = new ArrayBuffer(56);
const bytes = Buffer.from(memory);
const wide = new Float64Array(memory, 0, 5);
const digests = new Uint32Array(memory, 40, 2);
const entropy = new Uint16Array(memory, 48, 1);
const small = new Uint8Array(memory, 50, 5);

/** Types are numbered as they are met. The first place is for a file that could not be read. */
const types = [''];
const COMPLETENESS = [undefined, false, true];

function pack({ inode, size, modifiedMs, bornMs, content }: Baseline): string {
  bytes.fill(0);
  wide.set([inode, size, modifiedMs, bornMs, content?.size ?? 0]);
  if (content) {
    if (!types.includes(content.type)) types.push(content.type);
    digests.set([content.digest ?? 0, content.core_digest ?? 0]);
    entropy[0] = hundredths(content.entropy);
    small.set([
      types.indexOf(content.type),
      Number(content.random),
      hundredths(content.random_share),
      hundredths(content.blank_share),
      COMPLETENESS.indexOf(content.complete),
    ]);
  }
  return bytes.toString('latin1');
}

function unpack(packed: string): Baseline {
  bytes.write(packed, 'latin1');
  const [inode = 0, size = 0, modifiedMs = 0, bornMs = 0, contentSize = 0] = wide;
  const [typeNumber = 0, random, randomShare = 0, blankShare = 0, completeness = 0] = small;
  const type = types[typeNumber];
  const baseline = { inode, size, modifiedMs, bornMs };
  if (!type) return baseline;
  const content = {
    size: contentSize,
    type,
    entropy: (entropy[0] ?? 0) / 100,
    random: random === 1,
    random_share: randomShare / 100,
    blank_share: blankShare / 100,
    complete: COMPLETENESS[completeness],
    digest: digests[0] || undefined,
    core_digest: digests[1] || undefined,
  };
  return { ...baseline, content };
}

function hundredths(value = 0): number {
  return Math.round(value * 100);
}
