/** The agent's side: starts the guard's process, and talks to it. */
import { spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { attempt } from '../../../failure';
import type { Problem } from '../../file-sensor';
import type { Guard, GuardedFolder, GuardListener, GuardSettings, RunningGuard } from '../../guard';
import { toBytes, toText, type RawPath } from '../../raw-path';
import { GUARD_ARGUMENT, UNSUPPORTED_EXIT_CODE, type FromGuard, type ToGuard } from './messages';

/** Each stalled read of an event takes a thread, as does each call that waits for a disk. */
const THREADS = 64;
/** Until it has started, it has no watchdog of its own. */
const START_TIMEOUT_MS = 10_000;
const NODE_OPTIONS = [
  '--max-semi-space-size=1',
  '--heap-growing-percent=30',
  '--expose-gc',
  '--v8-pool-size=1',
];

/** By the number that `statfs` gives. On others, holding a file open has effects or can hang. */
const LOCAL_FILE_SYSTEMS = {
  ext4: 0xef53,
  xfs: 0x58465342,
  btrfs: 0x9123683e,
  f2fs: 0xf2f52010,
  zfs: 0x2fc12fc1,
  tmpfs: 0x01021994,
};

const NOT_ROOT: Problem = {
  cause: 'Only root can keep a file before it is changed.',
  cure: 'Run the agent as root.',
};

const NO_PERMISSION_EVENTS: Problem = {
  cause: 'The kernel does not let this agent hold an open.',
  cure: 'Run the whole agent package with CAP_SYS_ADMIN, on 64-bit Linux 5.9 or newer with CONFIG_FANOTIFY_ACCESS_PERMISSIONS.',
};

export const guard: Guard = {
  problem: process.getuid?.() === 0 ? undefined : NOT_ROOT,

  problemWith(folder) {
    const type = attempt(() => fs.statfsSync(toBytes(folder)).type);
    if (type === undefined || Object.values(LOCAL_FILE_SYSTEMS).includes(type >>> 0)) return;
    return {
      cause: `No copies are kept in ${toText(folder)}, whose file system is none of ${Object.keys(LOCAL_FILE_SYSTEMS).join(', ')}.`,
      cure: 'For a network share, run an agent on its server.',
    };
  },

  start: (settings, listener) => new GuardProcess(settings, listener),
};

class GuardProcess implements RunningGuard {
  private readonly child: ChildProcess;
  private readonly flushes = new Map<number, () => void>();
  private flushCount = 0;
  private hasEnded = false;
  private readonly startTimer = setTimeout(
    () => this.child.kill('SIGKILL'),
    START_TIMEOUT_MS,
  ).unref();

  constructor(
    settings: GuardSettings,
    private readonly listener: GuardListener,
  ) {
    // It has no output, since a log that waits on a held open would freeze the host.
    this.child = spawn(process.execPath, [...NODE_OPTIONS, __filename, GUARD_ARGUMENT], {
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      env: { UV_THREADPOOL_SIZE: String(THREADS), MALLOC_ARENA_MAX: '1' },
      cwd: '/',
      detached: true,
    })
      .on('message', (messages: FromGuard[]) => messages.forEach((each) => this.receive(each)))
      .on('error', () => this.end(undefined))
      .on('exit', (code) =>
        this.end(code === UNSUPPORTED_EXIT_CODE ? NO_PERMISSION_EVENTS : undefined),
      );
    this.configure(settings);
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  configure(settings: GuardSettings): void {
    this.send({ kind: 'configure', settings });
  }

  watch(folders: GuardedFolder[]): void {
    this.send({ kind: 'watch', folders });
  }

  unwatch(paths: RawPath[]): void {
    this.send({ kind: 'unwatch', paths });
  }

  release(names: string[]): void {
    this.send({ kind: 'release', names });
  }

  flush(): Promise<void> {
    if (this.hasEnded) return Promise.resolve();
    const number = ++this.flushCount;
    this.send({ kind: 'flush', number });
    return new Promise((resolve) => this.flushes.set(number, resolve));
  }

  close(): void {
    this.hasEnded = true;
    // One that cannot act on this is killed by its watchdog.
    this.child.kill('SIGTERM');
    this.child.unref();
    if (this.child.connected) this.child.disconnect();
    for (const resolve of this.flushes.values()) resolve();
  }

  private end(problem: Problem | undefined): void {
    if (this.hasEnded) return;
    this.close();
    this.listener.onExit(problem);
  }

  /** A failure to send means that it has ended, which `exit` reports. */
  private send(message: ToGuard): void {
    if (this.child.connected) this.child.send(message, () => undefined);
  }

  private receive(message: FromGuard): void {
    const { listener } = this;
    clearTimeout(this.startTimer);
    switch (message.kind) {
      case 'record':
        return listener.onRecord(message.record);
      case 'folder-removed':
        return listener.onFolderRemoved(message.folder);
      case 'usage':
        return listener.onUsage(message.usage);
      case 'judge':
        return this.send({ kind: 'verdict', isSuspicious: listener.judge(message.pids) });
      case 'ending':
        return this.end(undefined);
      case 'flushed':
        this.flushes.get(message.number)?.();
        this.flushes.delete(message.number);
    }
  }
}
