/** A mixed set of files in real formats, the same on every run. */
import { createCipheriv, createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32, deflateSync, gzipSync } from 'node:zlib';
import { missingTools, run } from './tools';

const FOLDERS = ['accounts', 'clients', 'clients/north', 'legal', 'photos', 'projects', 'staff'];
const WORDS =
  'the of and to invoice quarter delivery customer agreed total payment meeting report budget review contract is will by for'.split(
    ' ',
  );

function noise(length: number, seed: number): Buffer {
  const key = createHash('sha256').update(String(seed)).digest();
  return createCipheriv('aes-256-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(length));
}

function prose(words: number, seed: number): string {
  const picked = [...noise(words, seed)].map(
    (byte, n) => `${WORDS[byte % WORDS.length]}${n % 12 === 11 ? '.\n' : ' '}`,
  );
  return picked.join('');
}

function png(side: number, seed: number): Buffer {
  const row = 1 + side * 3;
  const grain = noise(row * side, seed);
  const pixels = grain.map((byte, n) =>
    n % row === 0 ? 0 : (n % row) / 3 + n / row + (byte % 24),
  );
  const word = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (name: string, data: Buffer): Buffer => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([word(side), word(side), Buffer.from([8, 2, 0, 0, 0])])),
    chunk('IDAT', deflateSync(pixels)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

function pdf(text: string): Buffer {
  const stream = deflateSync(`BT (${text}) Tj ET`);
  const head = `%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R>>endobj\n4 0 obj<</Filter/FlateDecode/Length ${stream.length}>>stream\n`;
  const tail = '\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n';
  return Buffer.concat([Buffer.from(head), stream, Buffer.from(tail)]);
}

interface Kind {
  extension: string;
  needs?: string[];
  /** `scale` runs from 1 to 13. */
  content(scale: number, seed: number): Buffer | string;
  /** Turns the content, in the first file, into the second. */
  convert?(from: string, to: string): void;
}

const KINDS: Kind[] = [
  { extension: 'txt', content: (scale, seed) => prose(30 * scale ** 2, seed) },
  { extension: 'pdf', content: (scale, seed) => pdf(prose(4000 * scale, seed)) },
  { extension: 'png', content: (scale, seed) => png(40 + 12 * scale, seed) },
  {
    extension: 'c',
    content: (scale, seed) =>
      [...noise(20 * scale, seed)]
        .map((byte, n) => `int f${n}(int x) { return x * ${byte}; }\n`)
        .join(''),
  },
  {
    extension: 'docx',
    needs: ['zip'],
    content: (scale, seed) => `<document>${prose(3000 * scale, seed)}</document>`,
    convert: (from, to) => run('/', 'zip', '-qj', to, from),
  },
  {
    extension: 'csv',
    content: (scale, seed) =>
      [...noise(100 * scale, seed)]
        .map((byte, n) => `${n},${WORDS[byte % 20]},${byte * 17}\n`)
        .join(''),
  },
  {
    extension: 'jpg',
    needs: ['convert'],
    content: (scale, seed) => png(160 + 20 * scale, seed),
    convert: (from, to) => run('/', 'convert', `png:${from}`, to),
  },
  { extension: 'gz', content: (scale, seed) => gzipSync(prose(2000 * scale, seed)) },
];

/** Writes the files, and returns their paths within the folder. */
export function writeCorpus(folder: string, count: number): string[] {
  const kinds = KINDS.filter(({ needs }) => missingTools(needs).length === 0);
  return Array.from({ length: count }, (_, n) => {
    const kind = kinds[n % kinds.length]!;
    const place = FOLDERS[Math.floor((n * FOLDERS.length) / count)];
    const name = `${place}/item ${n}.${kind.extension}`;
    const path = join(folder, name);
    const first = kind.convert ? join(folder, 'document.xml') : path;
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(first, kind.content(1 + (n % 13), n));
    kind.convert?.(first, path);
    if (first !== path) fs.rmSync(first);
    return name;
  });
}
