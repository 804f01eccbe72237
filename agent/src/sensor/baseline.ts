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

const RECORD_BYTES = 56;
const MOST_OPEN_FOLDERS = 200;
/** Opening a larger folder again would hold up the look at a file in it. */
const MOST_FILES_TO_FOLD = 2000;

/**
 * The files of one folder. As objects, 100,000 baselines take over 30 MB. So each is packed into a
 * short string, and a folder that has not been used lately is folded into a single string.
 */
export class Baselines {
  /** Longest open first. */
  private static readonly open = new Set<Baselines>();
  /** When folded, each record is followed by its file's name and a slash, which no name holds. */
  private files: Map<RawPath, string> | string = '';

  has(name: RawPath): boolean {
    return this.unfold().has(name);
  }

  get(name: RawPath): Baseline | undefined {
    const packed = this.unfold().get(name);
    return packed === undefined ? undefined : unpack(packed);
  }

  set(name: RawPath, baseline: Baseline): void {
    this.unfold().set(name, pack(baseline));
  }

  delete(name: RawPath): void {
    this.unfold().delete(name);
  }

  keys(): RawPath[] {
    return [...this.unfold().keys()];
  }

  private unfold(): Map<RawPath, string> {
    const folded = this.files;
    if (typeof folded !== 'string') return folded;
    const files = new Map<RawPath, string>();
    for (let start = 0, end; start < folded.length; start = end + 1) {
      end = folded.indexOf('/', start + RECORD_BYTES);
      files.set(folded.slice(start + RECORD_BYTES, end), folded.slice(start, start + RECORD_BYTES));
    }
    this.files = files;
    const [oldest] = Baselines.open.add(this);
    if (Baselines.open.size > MOST_OPEN_FOLDERS) oldest?.fold();
    return files;
  }

  private fold(): void {
    Baselines.open.delete(this);
    if (typeof this.files === 'string' || this.files.size > MOST_FILES_TO_FOLD) return;
    this.files = [...this.files].flatMap(([name, record]) => [record, name, '/']).join('');
  }
}

const memory = new ArrayBuffer(RECORD_BYTES);
const bytes = Buffer.from(memory);
const wide = new Float64Array(memory, 0, 5);
const digests = new Uint32Array(memory, 40, 2);
const medium = new Uint16Array(memory, 48, 2);
const small = new Uint8Array(memory, 52, 4);

/** Types are numbered as they are met. The first place is for a file that could not be read. */
const types = [''];
const COMPLETENESS = [undefined, false, true];

function pack({ inode, size, modifiedMs, bornMs, content }: Baseline): string {
  bytes.fill(0);
  wide.set([inode, size, modifiedMs, bornMs, content?.size ?? 0]);
  if (content) {
    if (!types.includes(content.type)) types.push(content.type);
    digests.set([content.digest ?? 0, content.core_digest ?? 0]);
    medium.set([hundredths(content.entropy), types.indexOf(content.type)]);
    small.set([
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
  const [entropy = 0, typeNumber = 0] = medium;
  const [random, randomShare = 0, blankShare = 0, completeness = 0] = small;
  const type = types[typeNumber];
  const baseline = { inode, size, modifiedMs, bornMs };
  if (!type) return baseline;
  const content = {
    size: contentSize,
    type,
    entropy: entropy / 100,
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
