import type { Writer } from '@redoubt/shared-contracts/telemetry';

/** Ids are reused, so it takes both to name a process. */
export interface ProcessIdentity {
  pid: number;
  start_time: string;
}

export interface ProcessStatus extends ProcessIdentity {
  name: string;
  parent: number;
  leadsSession: boolean;
  hasTerminal: boolean;
  isKernelThread: boolean;
  isStartedByKernel: boolean;
  stopped: boolean;
  ended: boolean;
  /** A counter that rises whenever a child that it waits for has ended. */
  endedChildWork: number;
}

export interface Program {
  path: string | undefined;
  args: string[];
}

export interface ProcessUsage {
  bytesWritten: number;
  cpuNs: number;
}

/** Reading such a file could block for long, and would sign the host in to a server of a user's choice. */
export function isOnNetwork(path: string): boolean {
  return path.startsWith('\\\\');
}

/** What a program's file says about itself. A file that cannot be read has no answer. */
export interface Executables {
  /** Only if the signature is valid and trusted. An answer is cached within its `scope`. */
  signerOf(file: string, scope?: string): string | undefined;
  /** The name that it was built under. */
  originalNameOf(file: string): string | undefined;
  importedDllsOf(file: string): string[] | undefined;
}

/** Reads facts about processes. Any may end, or be another user's, so every answer may be missing. */
export interface ProcessInspector {
  /** Whether paths and command lines follow Windows' rules. */
  readonly isWindows: boolean;
  /** Absent where programs carry no signatures. */
  readonly executables?: Executables;

  ids(): number[];
  ownIdentity(): ProcessIdentity;
  statusOf(pid: number): ProcessStatus | undefined;
  isRunning(process: ProcessIdentity): boolean;
  ageMs(process: ProcessIdentity): number;
  userOf(pid: number): string | undefined;
  /** Whether it is the system's first process, which starts services and adopts orphans. */
  isInit(pid: number): boolean;
  /** A shell that a person types into. One that runs a script is a program like any other. */
  isLoginShell(status: ProcessStatus): boolean;

  programPath(pid: number): string | undefined;
  /** A path that opens the running program, even if its file has been replaced. */
  programFile(pid: number): string;
  /** The name that a program acts under, which for a multi-call binary is not its file's. */
  invokedName(program: Program): string | undefined;
  argumentsOf(pid: number): string[];
  workingFolderOf(pid: number): string | undefined;
  /** The regular file on its standard input, if that is one. */
  inputFileOf(pid: number): string | undefined;
  /** The whole path of a script that it was given, or the argument itself if that cannot be found. */
  locateScript(pid: number, script: string): string;

  /** By the process and by the children that it has waited for. */
  bytesWrittenBy(pid: number): number | undefined;
  /** What the process and its descendants have written, and the CPU time of those that still run. */
  usageOf(pid: number): ProcessUsage;
  holdsOpenForWriting(pid: number, path: string): boolean;
  /** The processes that have each file open, of those that this user may inspect. Paths are as `foldCase` gives them. */
  openFiles(): Map<string, number[]>;
  /**
   * The processes that have each file open to change it, or were seen to since the last call. It goes
   * on looking for so long. Absent where `holdsOpenForWriting` is cheap enough to ask of every process.
   */
  sampleWriters?(keepLookingMs: number): Map<string, number[]>;
}

export type ProcessAction = 'suspend' | 'resume' | 'kill';

/** Each action affects one process, without its children, and throws if the system refuses. */
export interface ProcessControl extends Record<ProcessAction, (target: ProcessIdentity) => void> {
  /** Whether a suspension has been requested and has not yet taken effect. */
  isSuspensionPending(pid: number): boolean;
  /** What the process is, if it is one that must never be stopped. Completes "It is …". */
  protectedAs(status: ProcessStatus): string | undefined;
}

/** A process that the agent can still describe after it has ended. */
export interface KnownProcess {
  readonly pid: number;
  asWriter(): Writer;
}

/** Receives the system's process events, and resolves the ids in its file events. */
export interface ProcessTracker {
  get(pid: number): KnownProcess | undefined;
  forked(parent: number, child: number): void;
  executed(pid: number): void;
  beganSession(pid: number): void;
  /** Some events were lost. */
  missed(): void;
}
