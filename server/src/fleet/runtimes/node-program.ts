/** Learns what a Node program is from its bytes. It is never run. */
import type { Runtime } from '@redoubt/shared-contracts/runtimes';

export const MIN_NODE_VERSION = 20;
export const MAX_PROGRAM_BYTES = 400 * 2 ** 20;

export type NodeFacts = Pick<Runtime, 'platform' | 'architecture' | 'version'>;
type Target = Omit<NodeFacts, 'version'>;

/** Its message follows "The file cannot be used: ". */
export class UnusableNode extends Error {}

const HEAD_BYTES = 4096;

/** By the format's number for the processor, the name that Node has for it. */
const PROCESSORS: Record<'elf' | 'pe' | 'machO', Record<number, string>> = {
  elf: {
    3: 'ia32',
    21: 'ppc64',
    22: 's390x',
    40: 'arm',
    62: 'x64',
    183: 'arm64',
    243: 'riscv64',
    258: 'loong64',
  },
  pe: { 0x14c: 'ia32', 0x8664: 'x64', 0xaa64: 'arm64' },
  machO: { 0x1000007: 'x64', 0x100000c: 'arm64' },
};
/** System V and GNU. The BSDs and Solaris have numbers of their own. */
const LINUX_ABIS = [0, 3];

/** A release build holds the address of its own source, for `process.release.sourceUrl`. */
const SOURCE_ADDRESS = /\/v(\d{1,3}\.\d{1,3}\.\d{1,3})\/node-v\1\.tar\.gz\0/;
const MAX_ADDRESS_LENGTH = 64;

function target(platform: Target['platform'], architecture: string | undefined): Target {
  if (!architecture) throw new UnusableNode('its program is for an unknown processor');
  return { platform, architecture };
}

function targetOf(head: Buffer): Target {
  if (head.toString('latin1', 0, 4) === '\x7fELF' && LINUX_ABIS.includes(head.readUInt8(7))) {
    // The installer chooses by processor alone, so most hosts would be given a Node that cannot start.
    if (head.includes('/ld-musl-')) throw new UnusableNode('its Node is built for musl, not glibc');
    const isBigEndian = head.readUInt8(5) === 2;
    return target(
      'linux',
      PROCESSORS.elf[isBigEndian ? head.readUInt16BE(18) : head.readUInt16LE(18)],
    );
  }
  const signature = head.readUInt32LE(0x3c);
  const isPe =
    head.toString('latin1', 0, 2) === 'MZ' &&
    head.toString('latin1', signature, signature + 4) === 'PE\0\0' &&
    signature + 6 <= HEAD_BYTES;
  if (isPe) return target('win32', PROCESSORS.pe[head.readUInt16LE(signature + 4)]);
  if (head.readUInt32LE(0) === 0xfeedfacf)
    return target('darwin', PROCESSORS.machO[head.readUInt32LE(4)]);
  throw new UnusableNode('its "node" is not a program for Linux, Windows or macOS');
}

/** Reads to the end, and keeps little of it in memory. */
export async function inspectNode(program: AsyncIterable<Buffer>): Promise<NodeFacts> {
  const head = Buffer.alloc(HEAD_BYTES);
  let [bytes, tail] = [0, ''];
  let version: string | undefined;
  for await (const chunk of program) {
    if (bytes < HEAD_BYTES) chunk.copy(head, bytes);
    bytes += chunk.length;
    if (version) continue;
    const text = tail + chunk.toString('latin1');
    version = SOURCE_ADDRESS.exec(text)?.[1];
    tail = text.slice(-MAX_ADDRESS_LENGTH);
  }
  const found = targetOf(head);
  if (!version) throw new UnusableNode('its program is not a release of Node');
  if (parseInt(version) < MIN_NODE_VERSION)
    throw new UnusableNode(
      `it has Node ${version}, and the agent needs ${MIN_NODE_VERSION} or newer`,
    );
  return { ...found, version };
}
