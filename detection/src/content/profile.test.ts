import { execFileSync } from 'node:child_process';
import { deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { noise, profile } from '../testing/content';
import { formatOf } from './formats';

const seeded = { seed: 1486, numRuns: 500 };

function encrypt(plain: string | Buffer, ...options: string[]) {
  const args = ['enc', '-aes-256-cbc', '-pbkdf2', '-pass', 'pass:scratch', ...options];
  return execFileSync('openssl', args, { input: plain });
}

describe('random-looking content', () => {
  test.each([[[]], [['-nosalt']], [['-a']], [['-a', '-A']], [['-a', '-nosalt']]])(
    'openssl enc %j, of tiny and large files',
    (options) => {
      for (const plain of ['hello 1\n', 'a line of text\n'.repeat(3), 'text\n'.repeat(50_000)]) {
        expect(profile(encrypt(plain, ...options)).random).toBe(true);
      }
    },
  );

  test.each([16, 32, 48, 100, 1000, 20_000])('over 99 in 100 runs of %i random bytes', (size) => {
    const found = Array.from({ length: 1000 }, (_, seed) => profile(noise(size, seed)).random);
    expect(found.filter(Boolean).length).toBeGreaterThan(990);
  });

  test.each(['age-encryption.org/v1\n', 'scrypt\0', 'AES\x02\0', '\x8c\x0d\x04\x09\x03\x02'])(
    'what a tool for encrypting has marked with %j',
    (header) => {
      const content = Buffer.concat([Buffer.from(header, 'latin1'), noise(2000)]);
      expect(profile(content)).toMatchObject({ type: 'encrypted', random: true });
    },
  );

  test("ciphertext that starts with a sound frame's mark by chance", () => {
    expect(profile(Buffer.concat([Buffer.from('fff1', 'hex'), noise(9000)])).random).toBe(true);
  });

  test('signatures claim under 1 in 5,000 random files', () => {
    const bytes = noise(200_000);
    const heads = Array.from({ length: 100_000 }, (_, n) => bytes.subarray(n, n + 4096));
    expect(heads.filter((head) => formatOf(head, head)).length).toBeLessThan(20);
  });

  test('ciphertext behind a header of its own', () => {
    expect(profile(Buffer.concat([Buffer.alloc(512), noise(50_000)])).random).toBe(true);
  });
});

describe('ordinary content', () => {
  test('text in any script is text', () => {
    fc.assert(
      fc.property(fc.array(fc.string({ unit: 'grapheme' }), { minLength: 2 }), (words) => {
        expect(profile(`${words.join(' ')}.`)).toMatchObject({ type: 'text', random: false });
      }),
      seeded,
    );
  });

  test('compressed noise keeps its type', () => {
    fc.assert(
      fc.property(fc.nat(30_000), fc.nat(), (size, seed) => {
        expect(profile(gzipSync(noise(size, seed)))).toMatchObject({
          type: 'application/gzip',
          random: false,
        });
        expect(profile(deflateSync(noise(size, seed))).random).toBe(false);
      }),
      { ...seeded, numRuns: 50 },
    );
  });

  const frames = (header: string) =>
    Buffer.concat([1, 2, 3, 4].flatMap((n) => [Buffer.from(header, 'hex'), noise(700, n)]));

  test.each([
    ['03d9a29a67fb4bb5', 'Keepass password database'],
    ['50575333', 'Password Safe V3 database'],
    ['fff15080', 'audio/x-hx-aac-adts'],
    ['3026b2758e66cf11a6d900aa0062ce6c', 'video/x-ms-asf'],
    ['41542654464f524d', 'image/vnd.djvu'],
    ['504b030414000000', 'application/zip'],
    ['50415231', 'application/vnd.apache.parquet'],
    ['52494646', 'application/x-riff'],
    ['d0cf11e0a1b11ae1', 'application/x-ole-storage'],
  ])('noise behind %s is %s', (header, type) => {
    expect(profile(frames(header))).toMatchObject({ type, random: false });
  });

  test.each([
    ['a commit hash', `${noise(20).toString('hex')}\n`],
    ['a long name', 'QuarterlyRevenueForecast\n'],
    ['a list of words', 'Alpha\nBravo\nCharlie\nDelta\nEcho\nFoxtrot\nGolf\nHotel\nIndia\nKilo\n'],
    ['text in base64', Buffer.from('The quick brown fox. '.repeat(20)).toString('base64')],
    ['an archive in base64', gzipSync(noise(2000)).toString('base64')],
    ['UTF-16', Buffer.from('\ufeffDear customer, thank you.', 'utf16le')],
    ['Latin-1', Buffer.from('Größere Änderungen für das nächste Geschäftsjahr', 'latin1')],
    ['zeros', Buffer.alloc(20_000)],
    ['a counter', Buffer.from(Uint32Array.from({ length: 500 }, (_, n) => n).buffer)],
    ['too few bytes to judge', noise(15)],
  ])('%s is not random', (_name, content) => {
    expect(profile(content).random).toBe(false);
  });
});

test('entropy runs from 0 to 8 bits per byte', () => {
  expect(profile('')).toEqual({ size: 0, type: 'empty', entropy: 0, random: false });
  expect(profile('aaaa').entropy).toBe(0);
  expect(profile('abcd').entropy).toBe(2);
  expect(profile(Buffer.from(Array.from({ length: 256 }, (_, n) => n))).entropy).toBe(8);
});
