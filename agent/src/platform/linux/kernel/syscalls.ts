/** The system calls that keeping and restoring files needs. Some C libraries lack them, so they go by number. */
import { getSystemErrorName } from 'node:util';
import type { RawPath } from '../../raw-path';
import type { Libc, NativeFunction } from './libc';

/** The number on x64, the number on arm64, and the arguments: `n` for a number, `p` for memory. */
const CALLS = {
  close: [3, 57, 'n'],
  dup3: [292, 24, 'nnn'],
  flistxattr: [196, 13, 'npn'],
  fgetxattr: [193, 10, 'nppn'],
  fremovexattr: [199, 16, 'np'],
  fsetxattr: [190, 7, 'nppnn'],
  getdents64: [217, 61, 'npn'],
  ioctl: [16, 29, 'nnn'],
  fanotify_mark: [301, 263, 'nnnnp'],
  openat2: [437, 437, 'nppn'],
  pidfd_getfd: [438, 438, 'nnn'],
  pidfd_open: [434, 434, 'nn'],
  ppoll: [271, 73, 'pnpn'],
  prlimit64: [302, 261, 'nnnp'],
  read: [0, 63, 'npn'],
  renameat2: [316, 276, 'npnpn'],
  sendfile: [40, 71, 'nnnn'],
  statx: [332, 291, 'npnnp'],
  timer_create: [222, 107, 'npp'],
  timer_settime: [223, 110, 'nnpn'],
  timerfd_create: [283, 85, 'nn'],
  timerfd_settime: [286, 86, 'nnpn'],
  utimensat: [280, 88, 'nnpn'],
  write: [1, 64, 'npn'],
} as const;

export type SyscallName = keyof typeof CALLS;
type Arguments = Parameters<NativeFunction>;

export const AT_FDCWD = -100;
/** Node's own constants lack it. */
export const O_PATH = 0o10000000;

export class Syscalls {
  private readonly functions = new Map<string, { number: number; call: NativeFunction }>();

  /** When each call that is running in the background began, oldest first. */
  private readonly running = new Set<{ at: number }>();

  constructor(readonly libc: Libc) {
    for (const [name, [x64, arm64, kinds]] of Object.entries(CALLS)) {
      const parameters = [...kinds].map((kind) => (kind === 'n' ? 'long' : 'void *'));
      const call = libc.declare(`long syscall(long, ${parameters.join(', ')})`);
      this.functions.set(name, { number: process.arch === 'x64' ? x64 : arm64, call });
    }
  }

  /** A failure is the error's number, negated. */
  tryCall(name: SyscallName, ...args: Arguments): number {
    const { number, call } = this.functions.get(name)!;
    const result = call(number, ...args);
    return result < 0 ? -this.libc.errno() : result;
  }

  /** Throws as Node's own calls do, with the error's name as its `code`. */
  call(name: SyscallName, ...args: Arguments): number {
    const result = this.tryCall(name, ...args);
    if (result >= 0) return result;
    const code = getSystemErrorName(result);
    throw Object.assign(new Error(`${name}: ${code}`), { code });
  }

  /** For a call that may wait for a disk. Any failure is -1. */
  inBackground(name: SyscallName, ...args: Arguments): Promise<number> {
    const { number, call } = this.functions.get(name)!;
    const result = new Promise<number>((resolve) => {
      call.async(number, ...args, (error: unknown, result: number) => resolve(error ? -1 : result));
    });
    return this.timed(result).catch(() => -1);
  }

  /** Counts a call of Node's own toward `longestWaitMs`. */
  timed<Result>(call: Promise<Result>): Promise<Result> {
    const entry = { at: performance.now() };
    this.running.add(entry);
    return call.finally(() => this.running.delete(entry));
  }

  /** For how long the oldest call in the background has been waiting. */
  get longestWaitMs(): number {
    const [oldest] = this.running;
    return oldest ? performance.now() - oldest.at : 0;
  }
}

export function cPath(path: RawPath): Buffer {
  return Buffer.from(`${path}\0`, 'latin1');
}

/** A path that leads to what this process has open, wherever that has been moved. */
export function pathOfDescriptor(descriptor: number): string {
  return `/proc/self/fd/${descriptor}`;
}
