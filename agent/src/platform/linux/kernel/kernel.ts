import { errorCode, Failure, systemCause } from '../../../failure';
import type { Problem, RawChange, RawChangeListener } from '../../file-sensor';
import type { KnownProcess, ProcessTracker } from '../../processes';
import type { RawPath } from '../../raw-path';
import { FAN, FanotifyGroup } from './fanotify';
import { FolderGroups } from './folder-groups';
import { Libc } from './libc';
import { ProcessEvents } from './process-events';

const WRITES = FAN.MODIFY | FAN.CLOSE_WRITE;
const ADDITIONS = FAN.CREATE | FAN.MOVED_TO;
const REMOVALS = FAN.DELETE | FAN.MOVED_FROM | FAN.DELETE_SELF | FAN.MOVE_SELF;
const IN_FOLDERS = WRITES | ADDITIONS | REMOVALS | FAN.EVENT_ON_CHILD | FAN.ONDIR;

/** The events that need root: who changed a file, who wrote to a disk, and which commands start. */
export class Kernel {
  readonly processEvents: ProcessEvents | undefined;
  onOverflow: () => void = () => undefined;
  /** How long file events may gather in the kernel after some were read. */
  delayMs = 2;
  private readonly folders: FolderGroups;
  private readonly devices: FanotifyGroup;

  private constructor(
    libc: Libc,
    private readonly processes: ProcessTracker,
  ) {
    // A process is forked before it writes, so reading in this order leaves no writer unknown.
    const onRead = (): void => this.catchUpOnProcesses();
    const onOverflow = (): void => this.onOverflow();
    const delayMs = (): number => this.delayMs;
    this.folders = new FolderGroups(
      () => new FanotifyGroup(libc, { entries: true, onRead, onOverflow, delayMs }),
    );
    this.devices = new FanotifyGroup(libc, { entries: false, onRead, onOverflow, delayMs });
    this.processEvents = ProcessEvents.open(libc, this.processes);
  }

  /** The kernel's events, or why root cannot have them. For other users, that is normal. */
  static open(processes: ProcessTracker): { kernel?: Kernel; problem?: Problem } {
    try {
      const kernel = new Kernel(Libc.load(), processes);
      return { kernel, problem: kernel.processEvents ? undefined : NO_PROCESS_EVENTS };
    } catch (error) {
      return { problem: process.getuid?.() === 0 ? noFanotifyProblem(error) : undefined };
    }
  }

  /** Returns what ends the watch. The folder's own removal is reported under the name `.`. */
  watchFolder(path: RawPath, device: number, listener: RawChangeListener): () => void {
    return this.folders.mark(path, device, IN_FOLDERS, (mask, pid, name) => {
      listener(name, changeOf(mask, this.processes.get(pid)));
    });
  }

  watchDevice(path: RawPath, onWrite: (writer: KnownProcess | undefined) => void): () => void {
    return this.devices.mark(path, FAN.MODIFY, (_mask, pid) => onWrite(this.processes.get(pid)));
  }

  drain(): void {
    this.folders.drain();
  }

  close(): void {
    this.folders.close();
    this.devices.close();
    this.processEvents?.close();
  }

  private catchUpOnProcesses(): void {
    if (this.processEvents) this.processEvents.drain();
    else this.processes.missed();
  }
}

function changeOf(mask: number, actor: KnownProcess | undefined): RawChange {
  const actors = actor ? [actor] : [];
  // Closing a file changes nothing, but is the only sign of writes through a memory map.
  const onlyClosed = (mask & ~FAN.CLOSE_WRITE) === 0;
  return {
    actors: onlyClosed ? [] : actors,
    closer: onlyClosed ? actor : undefined,
    written: (mask & FAN.MODIFY) !== 0,
    isOpen: (mask & WRITES) === FAN.MODIFY,
    isOpening: (mask & (FAN.CREATE | WRITES)) === FAN.CREATE,
    creator: mask & ADDITIONS ? actor : undefined,
    remover: mask & REMOVALS ? actor : undefined,
    isGone: (mask & FAN.DELETE) !== 0 && (mask & ADDITIONS) === 0,
    removal: mask & FAN.DELETE ? 'deleted' : mask & FAN.MOVED_FROM ? 'moved' : undefined,
  };
}

const NO_PROCESS_EVENTS: Problem = {
  cause:
    'The kernel does not tell this agent when processes start, so it misses commands and may not name the script behind short-lived writers.',
  cure: "Run the agent in the host's own process and network namespaces.",
};

function noFanotifyProblem(error: unknown): Problem {
  const cause = `The agent cannot name or suspend the process behind a write: ${error instanceof Failure ? error.message : `fanotify is refused (${systemCause(error)})`}.`;
  if (errorCode(error) === 'EPERM') return { cause, cure: 'Give the agent CAP_SYS_ADMIN.' };
  if (errorCode(error) === 'EINVAL') return { cause, cure: 'Use Linux 5.9 or newer.' };
  if (errorCode(error) === 'ENOSYS') return { cause, cure: 'Use a kernel with CONFIG_FANOTIFY.' };
  return { cause, cure: 'Install the whole agent package, on 64-bit Linux.' };
}
