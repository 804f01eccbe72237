import { gzipSync } from 'node:zlib';
import { noise, profile } from '../testing/content';
import { damageOf } from './damage';
import { DISK_HEAD_BYTES, diskContentOf } from './disk';

const join = (...parts: (Buffer | string)[]) =>
  Buffer.concat(
    parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : part)),
  );
const text = join(Array.from({ length: 3000 }, (_, n) => `line ${n}\n`).join(''));
const pdf = (size: number, seed: number) => join('%PDF-1.7\n', noise(size, seed), '%%EOF\n');
const scan = pdf(30_000, 1);
const zip = (flags: string) => join(`PK\x03\x04\x14\x00${flags}\x00\x08\x00`, noise(900));
const vault = (size: number, seed: number) =>
  join('\x03\xd9\xa2\x9a\x67\xfb\x4b\xb5', noise(size, seed));
const drawing = join('AC1032\0\0', text);
const mp3 = (seed: number) =>
  join(...Array.from({ length: 60 }, (_, n) => join('\xff\xfb\x90\x64', noise(413, seed + n))));
const program = join('\x7fELF\x02\x01\x01\x00', text);

function patched(original: Buffer, patch: Buffer, at = 0) {
  const copy = Buffer.from(original);
  patch.copy(copy, at);
  return copy;
}

test.each([
  ['text encrypted', text, noise(text.length), 'random'],
  ['text encrypted to hexadecimal', text, noise(900).toString('hex'), 'random'],
  ['an archive given a password', zip('\x00'), zip('\x01'), 'random'],
  ['the start of a text encrypted', text, patched(text, noise(1024)), 'partly-random'],
  [
    'the end of a text encrypted',
    text,
    patched(text, noise(2048), text.length - 2048),
    'partly-random',
  ],
  ['a PDF encrypted behind its header', scan, patched(scan, noise(20_000, 2), 64), 'partly-random'],
  ['text scrambled with one byte', text, Buffer.from(text.map((byte) => byte ^ 0x2a)), 'type-lost'],
  [
    'a PDF replaced by a message',
    scan,
    'These files are gone, and there is no way back.\n',
    'type-lost',
  ],
  ['text zeroed', text, Buffer.alloc(text.length), 'zeroed'],
  ['text filled with one letter', text, 'A'.repeat(5000), 'zeroed'],
  ['the header of a PDF zeroed', scan, patched(scan, Buffer.alloc(1024)), 'zeroed'],
  ['text emptied', text, '', 'truncated'],
  ['a PDF cut in half', scan, scan.subarray(0, 15_000), 'truncated'],
  ['a vault encrypted', vault(3000, 1), noise(3024), 'random'],
  [
    'a drawing encrypted behind its header',
    drawing,
    patched(drawing, noise(text.length), 64),
    'partly-random',
  ],
  [
    'a script encrypted behind its first line',
    join('#!/bin/sh\n', text),
    join('#!/bin/sh\n', noise(text.length)),
    'random',
  ],
  [
    'sound encrypted behind its header',
    join('ID3', mp3(0)),
    patched(join('ID3', mp3(0)), noise(30_000), 64),
    'partly-random',
  ],
  ['sound encoded anew at the same rate', mp3(0), mp3(100), undefined],
  ['a vault saved at the same size', vault(3000, 1), vault(3000, 2), undefined],
  ['text edited', text, join(text, 'more\n'), undefined],
  ['text shortened', text, text.subarray(0, 500), undefined],
  ['text compressed', text, gzipSync(text), undefined],
  ['text in UTF-16', text, Buffer.from(`\ufeff${text}`, 'utf16le'), undefined],
  ['text in Latin-1', text, join('Größere Änderungen im Geschäftsjahr\n'.repeat(9)), undefined],
  ['a PDF saved again', scan, pdf(30_100, 2), undefined],
  ["a PDF's date changed in place", scan, patched(scan, join('2026'), 20), undefined],
  [
    'a program that the linker has yet to give its header',
    program,
    patched(program, Buffer.alloc(64)),
    undefined,
  ],
])('%s', (_name, before, after, expected) => {
  expect(damageOf(profile(before), profile(after))).toBe(expected);
});

test('the start of a disk is formatted, blank, random or other data', () => {
  const blank = Buffer.alloc(DISK_HEAD_BYTES);
  const heads = [patched(blank, join('\x53\xef'), 1080), blank, noise(DISK_HEAD_BYTES), text];
  expect(heads.map(diskContentOf)).toEqual(['formatted', 'blank', 'random', 'data']);
});
