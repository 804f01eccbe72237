import { execFileSync } from 'node:child_process';
import { deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { noise, profile } from '../testing/content';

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
        expect(profile(gzipSync(noise(size, seed)))).toMatchObject({ type: 'gzip', random: false });
        expect(profile(deflateSync(noise(size, seed))).random).toBe(false);
      }),
      { ...seeded, numRuns: 50 },
    );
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
