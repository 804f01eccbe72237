/** Takes Node and its licence out of an archive. The format is told by the content, not by the name. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import AdmZip from 'adm-zip';
import { codeOf, reasonOf, StartupError } from '../../core/startup-error';
import { MAX_PROGRAM_BYTES, UnusableNode } from '../../fleet/runtimes/node-program';
import { readTar, type Visit } from '../../fleet/runtimes/read-tar';

/** Each archive has one top folder. Below it, npm has files of these names too. */
const WANTED = {
  program: /^(\.\/)?([^/]+\/)?(bin\/node|(bin\/)?node\.exe)$/,
  licence: /^(\.\/)?([^/]+\/)?LICENSE$/,
};
type Kind = keyof typeof WANTED;

/** Where each was written. */
export type Unpacked = Partial<Record<Kind, string>>;

type Reader = (file: string, visit: Visit) => Promise<void>;

async function readXz(file: string, visit: Visit): Promise<void> {
  const xz = spawn('xz', ['--decompress', '--stdout', '--', file], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await once(xz, 'spawn').catch((error: unknown) => {
    throw new StartupError(
      codeOf(error) === 'ENOENT'
        ? 'The program xz is not installed'
        : `xz cannot be run (${reasonOf(error)})`,
      'Install it, or give the .tar.gz of the same Node',
    );
  });
  await Promise.all([once(xz, 'close'), readTar([xz.stdout], visit)]).finally(() => xz.kill());
  if (xz.exitCode !== 0) throw new Error('xz could not read it to its end');
}

async function readZip(file: string, visit: Visit): Promise<void> {
  for (const entry of new AdmZip(file).getEntries()) {
    async function* content(): AsyncGenerator<Buffer> {
      yield entry.getData();
    }
    const type = entry.isDirectory ? 'directory' : 'file';
    await visit({ name: entry.entryName, size: entry.header.size, type }, content());
  }
}

const FORMATS: { at: number; magic: string; read: Reader }[] = [
  { at: 0, magic: '\xfd7zXZ\0', read: readXz },
  {
    at: 0,
    magic: '\x1f\x8b',
    read: (file, visit) => readTar([createReadStream(file), createGunzip()], visit),
  },
  { at: 0, magic: 'PK\x03\x04', read: readZip },
  // Some browsers decompress what they download.
  { at: 257, magic: 'ustar', read: (file, visit) => readTar([createReadStream(file)], visit) },
];

export async function unpackNode(file: string, folder: string): Promise<Unpacked> {
  const head = (await buffer(createReadStream(file, { end: 511 }))).toString('latin1');
  const format = FORMATS.find(({ at, magic }) => head.startsWith(magic, at));
  if (!format)
    throw new UnusableNode(head ? 'it is not a .tar.xz, .tar.gz or .zip' : 'it is empty');

  const unpacked: Unpacked = {};
  const keep: Visit = async ({ name, type, size }, content) => {
    const kind = (Object.keys(WANTED) as Kind[]).find((each) => WANTED[each].test(name));
    if (!kind || type !== 'file') return;
    if (size > MAX_PROGRAM_BYTES) throw new UnusableNode(`its ${name} is too large to be Node's`);
    if (kind === 'program' && unpacked.program)
      throw new UnusableNode('it holds more than one Node');
    // Under a name of ours, so that no entry chooses where it is written.
    unpacked[kind] = join(folder, kind);
    await pipeline(content, createWriteStream(join(folder, kind)));
  };
  await format.read(file, keep).catch((error: unknown) => {
    if (error instanceof UnusableNode || error instanceof StartupError) throw error;
    if (codeOf(error) === 'ENOSPC')
      throw new StartupError(
        `There is no room to unpack it in ${folder}`,
        'Free some, or set TMPDIR',
      );
    throw new UnusableNode(`it is cut short or damaged (${reasonOf(error)})`);
  });
  return unpacked;
}
