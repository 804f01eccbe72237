/**
 * Extracts the fixed bytes of each format from libmagic's compiled database, for the detector:
 * `npm run signatures -- MAGIC.MGC`. The library itself would take the agent past its memory limit,
 * and its weakest rules would claim ciphertext.
 */
import fs from 'node:fs';
import { join } from 'node:path';

const OUTPUT = join(__dirname, '../detection/src/content/signatures.json');
const DATABASE_VERSION = 21;
const RECORD_BYTES = 432;
/** The detector reads this much of a file's start. */
const HEAD_BYTES = 4096;
/** Each signature may claim one random file in 16 million. */
const MIN_BITS = 24;
/** These common formats have no more than a short mark. */
const SHORTLY_MARKED = /^(audio\/|image\/jxl$|application\/x-compress$)/;
const MIN_SHORT_BITS = 14;
/** libmagic names a container for what it holds, which lies beyond the signature. */
const CONTAINERS = new Map([
  ['application/vnd.android.package-archive', 'application/zip'],
  ['application/vnd.gentoo.gpkg', 'application/x-tar'],
  ['application/x-ustar', 'application/x-tar'],
  ['application/x-corel-shw', 'application/x-riff'],
  ['application/msword', 'application/x-ole-storage'],
  ['Audio file with ID3 version 2', 'audio/mpeg'],
  ['streamed', 'application/x-lzma'],
]);

/** By libmagic's number for the type of a test. */
const NUMBERS = new Map<number, { bytes: number; isBigEndian?: boolean }>([
  [1, { bytes: 1 }],
  [2, { bytes: 2 }],
  [4, { bytes: 4 }],
  [7, { bytes: 2, isBigEndian: true }],
  [8, { bytes: 4, isBigEndian: true }],
  [10, { bytes: 2 }],
  [11, { bytes: 4 }],
  [24, { bytes: 8 }],
  [25, { bytes: 8 }],
  [26, { bytes: 8, isBigEndian: true }],
]);
const [STRING, NAME, USE, GUID] = [5, 45, 46, 49];
/** Flags for an offset that is indirect, relative, or counted from the end. */
const COMPUTED_OFFSET = 0x01 | 0x02 | 0x04 | 0x80 | 0x100;

/** A bit pattern, by offset. */
type Pattern = Map<number, { value: number; mask: number }>;

interface Rule {
  /** Empty for a test that is more than a comparison with fixed bytes. */
  pattern: Pattern;
  description: string;
  mediaType: string;
  defines?: string;
  uses?: string;
  children: Rule[];
}

function patternOf(record: Buffer): Pattern {
  const [relation, length = 0, type = 0, , , maskOperator] = record.subarray(4);
  const offset = record.readInt32LE(12);
  const isPlain = relation === '='.charCodeAt(0) && !(record.readUInt16LE(0) & COMPUTED_OFFSET);
  if (!isPlain || offset < 0 || offset + length + 16 > HEAD_BYTES) return new Map();

  const number = NUMBERS.get(type);
  const values = [...record.subarray(32, 32 + (number?.bytes ?? (type === GUID ? 16 : length)))];
  const hasMask = number !== undefined && record.readBigUInt64LE(24) !== 0n;
  if (!(number || type === STRING || type === GUID) || (hasMask && maskOperator !== 0))
    return new Map();
  const bytes = values.map((value, n) => ({ value, mask: hasMask ? record[24 + n]! : 0xff }));
  if (number?.isBigEndian) bytes.reverse();
  return new Map(bytes.flatMap((byte, n) => (byte.mask ? [[offset + n, byte]] : [])));
}

function readRules(database: Buffer): Rule[] {
  if (database.readUInt32LE(4) !== DATABASE_VERSION)
    throw new Error(`This reads version ${DATABASE_VERSION} of the database, as in file 5.48.`);
  const levels: Rule[][] = [[]];
  for (let start = RECORD_BYTES; start < database.length; start += RECORD_BYTES) {
    const record = database.subarray(start, start + RECORD_BYTES);
    const text = (from: number, to: number): string =>
      record.toString('latin1', from, to).split('\0')[0] ?? '';
    const [, , level = 0, , , , type] = record;
    const rule: Rule = {
      pattern: patternOf(record),
      description: text(160, 224),
      mediaType: text(224, 304).replace('application/octet-stream', ''),
      defines: type === NAME ? text(32, 160) : undefined,
      uses: type === USE && record.readInt32LE(12) === 0 ? text(32, 160) : undefined,
      children: [],
    };
    levels[level]?.push(rule);
    levels[level + 1] = rule.children;
  }
  return levels[0] ?? [];
}

/** Zeros and ones are what any binary file is full of, so they are no evidence. */
function bitsOf(pattern: Pattern): number {
  const bytes = [...pattern.values()];
  if (bytes.filter(({ value }) => value > 1).length < 2) return 0;
  return bytes.reduce((sum, { mask }) => sum + mask.toString(2).replaceAll('0', '').length, 0);
}

/** As `offset:bytes`, with `&mask` where only some bits count. */
function written(pattern: Pattern): string {
  const hex = (byte: number): string => byte.toString(16).padStart(2, '0');
  const parts = [...pattern]
    .sort(([one], [other]) => one - other)
    .map(([offset, { value, mask }]) => {
      const follows = mask === 0xff && pattern.get(offset - 1)?.mask === 0xff;
      return `${follows ? '' : ` ${offset}:`}${hex(value)}${mask === 0xff ? '' : `&${hex(mask)}`}`;
    });
  return parts.join('').trim();
}

/** The media type that most of the rules give, or else the first description. */
function nameOf(rules: Rule[]): string | undefined {
  const types = rules.flatMap(({ mediaType }) => mediaType || []);
  const votes = (type: string): number => types.filter((other) => other === type).length;
  const descriptions = rules.map(({ description }) => description.replace(/%.*|\W+$|^\W+/g, ''));
  return types.toSorted((one, other) => votes(other) - votes(one))[0] ?? descriptions.find(Boolean);
}

/** The rules that speak of each pattern. A pattern ends where enough of its bits are fixed. */
function extract(rules: Rule[]): Map<string, Rule[]> {
  const subroutines = new Map(rules.map((rule) => [rule.defines, rule]));
  const below = (rule: Rule, path: Rule[]): Rule[] => {
    const used = (rule.uses && subroutines.get(rule.uses)?.children) || [];
    return [...used, ...rule.children].filter((child) => !path.includes(child));
  };
  const withAllBelow = (top: Rule): Rule[] => {
    const all = new Set([top]);
    for (const rule of all) for (const child of below(rule, [])) all.add(child);
    return [...all];
  };

  const signatures = new Map<string, Rule[]>();
  const visit = (rule: Rule, above: Rule[]): void => {
    const path = [...above, rule];
    const pattern = new Map(path.flatMap((each) => [...each.pattern]));
    const typed = path.findLast(({ mediaType }) => mediaType);
    const bits = bitsOf(pattern);
    const speakers =
      bits < MIN_SHORT_BITS ? [] : typed ? [typed] : [...above, ...withAllBelow(rule)];
    const name = nameOf(speakers);
    if (name && (bits >= MIN_BITS || (pattern.has(0) && SHORTLY_MARKED.test(name)))) {
      const key = written(pattern);
      signatures.set(key, [...(signatures.get(key) ?? []), ...speakers]);
    } else {
      for (const child of below(rule, path)) visit(child, path);
    }
  };
  for (const rule of rules) if (!rule.defines) visit(rule, []);
  return signatures;
}

const [, , file] = process.argv;
if (!file) throw new Error('Name the compiled database, which is called magic.mgc.');
const signatures = extract(readRules(fs.readFileSync(file)));
const patterns = [...signatures.keys()].sort();
const hasType = (pattern: string): boolean =>
  signatures.get(pattern)?.some(({ mediaType }) => mediaType) ?? false;
const formats = new Map<string, string[]>();
for (const pattern of patterns) {
  const given = nameOf(signatures.get(pattern) ?? []) ?? '';
  const name = CONTAINERS.get(given) ?? given;
  // One that only narrows another adds nothing, and text is known without a signature.
  const isNarrower = patterns.some(
    (other) =>
      other !== pattern && pattern.startsWith(other) && (hasType(other) || !hasType(pattern)),
  );
  if (isNarrower || name.startsWith('text/')) continue;
  formats.set(name, [...(formats.get(name) ?? []), pattern]);
}
const lines = [...formats].map((each) => each.map((part) => JSON.stringify(part)).join(': '));
fs.writeFileSync(OUTPUT, `{\n${lines.sort().join(',\n')}\n}\n`);
console.log(`${[...formats.values()].flat().length} signatures of ${formats.size} formats`);
