/** A list may hold 800,000 hashes, so they are kept as bytes and not as strings. */
const HASH_BYTES = 32;
const SHA256 = /^[0-9a-f]{64}$/;

/** A fingerprint and a position share one exact double. */
const MAX_POSITIONS = 2 ** 21;

export interface Hash {
  text: string;
  /** Absent if the text is no SHA-256 hash. */
  bytes?: Buffer;
}

export function readHash(given: string): Hash {
  const text = given.toLowerCase();
  return { text, bytes: SHA256.test(text) ? Buffer.from(text, 'hex') : undefined };
}

export class HashSet {
  readonly bytes: Buffer;
  /** Texts that are no SHA-256 hash. */
  readonly others: string[] = [];

  constructor(hashes: string[]) {
    const valid: string[] = [];
    for (const hash of hashes) (SHA256.test(hash) ? valid : this.others).push(hash);
    this.bytes = Buffer.from(valid.join(''), 'hex');
  }

  has({ text, bytes }: Hash): boolean {
    if (!bytes) return this.others.includes(text);
    let at = this.bytes.indexOf(bytes);
    while (at > 0 && at % HASH_BYTES !== 0) at = this.bytes.indexOf(bytes, at + 1);
    return at >= 0;
  }
}

/** Of every byte, since people also enter hashes that are not random. */
function fingerprint(bytes: Buffer, start: number): number {
  let mixed = 0;
  for (let at = start; at < start + HASH_BYTES; at += 4)
    mixed = Math.imul(mixed, 0x01000193) ^ bytes.readInt32LE(at);
  return mixed >>> 0;
}

/** Tells which of many sets may hold a hash, in 8 bytes for each. */
export class HashIndex {
  private readonly sorted: Float64Array;

  constructor(setsByPosition: Map<number, HashSet>) {
    const sets = [...setsByPosition.values()];
    const total = sets.reduce((sum, { bytes }) => sum + bytes.length, 0);
    this.sorted = new Float64Array(total / HASH_BYTES);
    let next = 0;
    for (const [position, { bytes }] of setsByPosition) {
      for (let at = 0; at < bytes.length; at += HASH_BYTES)
        this.sorted[next++] = fingerprint(bytes, at) * MAX_POSITIONS + position;
    }
    this.sorted.sort();
  }

  /** In rising order. */
  positionsOf(hash: Buffer): number[] {
    const base = fingerprint(hash, 0) * MAX_POSITIONS;
    const found = this.sorted.subarray(this.firstFrom(base), this.firstFrom(base + MAX_POSITIONS));
    return Array.from(found, (value) => value - base);
  }

  private firstFrom(value: number): number {
    let [low, high] = [0, this.sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.sorted[middle] as number) < value) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
