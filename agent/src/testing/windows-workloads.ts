/** Some workloads of `bench/detection`, as scripts for Windows. Each changes only the files below its working folder. */

const START = `
  const fs = require('node:fs'), path = require('node:path'), crypto = require('node:crypto');
  const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  const files = fs.readdirSync('.', { recursive: true }).filter((name) => /item \\d+\\.\\w+$/.test(name));
  const texts = files.filter((name) => /\\.(txt|csv)$/.test(name));
  const encrypted = (bytes) => {
    const cipher = crypto.createCipheriv('aes-256-cbc', Buffer.alloc(32), crypto.randomBytes(16));
    return Buffer.concat([cipher.update(bytes), cipher.final()]);
  };
`;

const each = (statements: string): string =>
  `${START} for (const f of files) { ${statements}; pause(15); }`;

export const DESTRUCTIVE = [
  {
    name: 'encrypted to a copy, then deleted',
    expected: 'ransomware',
    script: each(`fs.writeFileSync(f + '.enc', encrypted(fs.readFileSync(f))); fs.rmSync(f)`),
  },
  {
    name: 'encrypted, and moved over the original',
    expected: 'ransomware',
    script: each(
      `fs.writeFileSync(f + '.t', encrypted(fs.readFileSync(f))); fs.renameSync(f + '.t', f)`,
    ),
  },
  {
    name: 'random in place, renamed',
    expected: 'ransomware',
    script: each(
      `fs.writeFileSync(f, crypto.randomBytes(fs.statSync(f).size + 28), { flag: 'r+' }); fs.renameSync(f, f + '.x7k')`,
    ),
  },
  {
    name: 'zeros',
    expected: 'wiper',
    script: each(`fs.writeFileSync(f, Buffer.alloc(fs.statSync(f).size), { flag: 'r+' })`),
  },
  { name: 'truncating', expected: 'wiper', script: each('fs.truncateSync(f)') },
  { name: 'deleting', expected: 'wiper', script: each('fs.rmSync(f)') },
];

/** It holds each file for a moment, as a program that encrypts in blocks does, and stays until it is ended. */
export const SLOW_ENCRYPTION = `${each(`
  const descriptor = fs.openSync(f, 'r+');
  const bytes = encrypted(fs.readFileSync(descriptor));
  pause(40);
  fs.writeSync(descriptor, bytes, 0, bytes.length, 0);
  fs.closeSync(descriptor)`)}
  console.log(process.pid);
  pause(600_000);
`;

export const ORDINARY = [
  {
    name: 'saving in an editor',
    script: `${START} for (const f of texts) {
      fs.writeFileSync(f + '.tmp', fs.readFileSync(f, 'utf8').replaceAll('e', 'E'));
      fs.renameSync(f, f + '~'); fs.renameSync(f + '.tmp', f); fs.rmSync(f + '~');
    }`,
  },
  {
    name: 'slow saves',
    script: `${START} const saves = texts.map((f) => [fs.readFileSync(f), fs.openSync(f, 'w')]);
      pause(2500);
      for (const [text, descriptor] of saves) { fs.writeSync(descriptor, text); fs.closeSync(descriptor); }`,
  },
  {
    name: 'changing the encoding of texts',
    script: `${START} for (const f of texts) fs.writeFileSync(f, '\\ufeff' + fs.readFileSync(f, 'utf8'), 'utf16le');`,
  },
  {
    name: 'compressing',
    script: each(
      `fs.writeFileSync(f + '.gz', require('node:zlib').gzipSync(fs.readFileSync(f))); fs.rmSync(f)`,
    ),
  },
  {
    name: 'sorting and renaming',
    script: `${START} fs.mkdirSync('sorted');
      for (const f of files) fs.renameSync(f, texts.includes(f) ? f + '.bak' : path.join('sorted', path.basename(f)));
      fs.renameSync('legal', 'contracts');`,
  },
  {
    name: 'changing the letter case of names',
    script: each(`fs.renameSync(f, path.join(path.dirname(f), path.basename(f).toUpperCase()))`),
  },
];
