import { isNotableCommand } from '@redoubt/detection';
import { FINDING_LIMITS, type ProcessDetails } from '@redoubt/shared-contracts/findings';
import type { Writer } from '@redoubt/shared-contracts/telemetry';
import type { ClientSession, FileServers, ServerProcess } from '../platform/file-servers';
import type {
  ProcessInspector,
  ProcessStatus,
  ProcessTracker,
  Program,
} from '../platform/processes';
import { detailsOf } from './describe';
import { clientOf, type PossibleSession, type SessionSource } from './sessions';

/** A process older than this works for itself, and not as a step in its parent's loop. */
const SHORT_LIVED_MS = 30_000;
const MAX_HELPER_DEPTH = 4;
/** An ended process is needed only until its last file event has been read. */
const MAX_PROCESSES = 4000;

let unnamedCount = 0;

/** A process as the agent knows it. What the system says is cached, because the process may end first. */
class TrackedProcess implements PossibleSession, ServerProcess {
  /** Sessions are how cron, sshd and service managers start work that is not their own. */
  leadsSession = false;
  /** It runs a file server's program, or did until it started one that could not be read. */
  isServer: boolean;
  private status: ProcessStatus | undefined;
  private startTime: string | undefined;
  private details: ProcessDetails | undefined;
  private interactive: boolean | undefined;
  private lastWriter:
    { writer: Writer; details: ProcessDetails[]; session?: ClientSession } | undefined;

  constructor(
    private readonly processes: ProcessInspector,
    private readonly fileServers: FileServers | undefined,
    readonly pid: number,
    readonly parent: TrackedProcess | undefined,
    readonly startedAt: number,
    /** What it runs. A child runs its parent's program until it starts another. */
    public program: Program | undefined = parent?.program,
  ) {
    this.isServer =
      parent && program === parent.program ? parent.isServer : this.runsServerProgram();
  }

  executed(): Program {
    const path = this.processes.programPath(this.pid);
    this.program = { path, args: path ? this.processes.argumentsOf(this.pid) : [] };
    this.isServer = path ? this.runsServerProgram() : (this.parent?.isServer ?? false);
    this.details = undefined;
    this.interactive = undefined;
    return this.program;
  }

  session(): ClientSession | undefined {
    return this.isServer ? this.fileServers?.sessionOf(this) : undefined;
  }

  asWriter(): Writer {
    const session = this.session();
    const line = this.ancestry();
    let depth = 0;
    while (!session && depth < MAX_HELPER_DEPTH && line[depth]?.isHelper()) depth += 1;
    const details = line.map((each) => each.describe());
    // The rules keep many events for minutes, and those of one process can share this.
    const last = this.lastWriter;
    if (
      last?.writer.lineage?.depth === depth &&
      last.session === session &&
      last.details.every((each, n) => each === details[n])
    )
      return last.writer;
    const writer: Writer = session
      ? this.asSession(session, details.slice(1))
      : {
          process: { ...this.describe(), attribution: 'certain', parents: details.slice(1) },
          lineage: { depth, interactive: line[depth]?.isInteractive() ?? false },
        };
    this.lastWriter = { writer, details, session };
    return writer;
  }

  private asSession(session: ClientSession, parents: ProcessDetails[]): Writer {
    const client = clientOf(session);
    const own = this.describe();
    // One that ended before its program could be read is named after the server that started it.
    const { name, path } = own.path ? own : (parents[0] ?? own);
    return {
      process: { ...own, name, path, user: client.user, attribution: 'certain', parents },
      lineage: { depth: 0, interactive: false, client },
    };
  }

  private runsServerProgram(): boolean {
    return this.fileServers?.isServerProgram(this.program?.path) ?? false;
  }

  private ancestry(): TrackedProcess[] {
    const line: TrackedProcess[] = [this];
    for (
      let each = this.parent;
      each && line.length <= FINDING_LIMITS.parents;
      each = each.parent
    ) {
      line.push(each);
    }
    return line;
  }

  private isHelper(): boolean {
    if (!this.parent || this.processes.isInit(this.parent.pid) || this.leadsSession) return false;
    // A server's children work for its clients, even when it is not known for which.
    if (this.parent.isServer) return false;
    if (performance.now() - this.startedAt > SHORT_LIVED_MS) return false;
    // The copy that a prompt makes of itself for a pipeline or a redirection is no prompt.
    return !this.isInteractive() || this.program === this.parent.program;
  }

  private isInteractive(): boolean {
    this.describe();
    const isCopy = this.parent && this.program === this.parent.program;
    this.interactive ??= isCopy
      ? this.parent.isInteractive()
      : this.status !== undefined && this.processes.isLoginShell(this.status);
    return this.interactive;
  }

  private describe(): ProcessDetails {
    if (this.details) return this.details;
    if (this.startTime === undefined) {
      this.status = this.processes.statusOf(this.pid);
      this.startTime = this.status?.start_time ?? `ended:${++unnamedCount}`;
    }
    const identity = { pid: this.pid, start_time: this.startTime, name: this.status?.name };
    const details = detailsOf(this.processes, identity, this.program);
    this.details = { ...details, user: details.user ?? this.parent?.describe().user };
    return this.details;
  }
}

/** Who is whose parent, updated from the system's process events and filled in by inspection. */
export class ProcessTable implements ProcessTracker, SessionSource {
  /** Called for each command that destroys backups, or that often comes before an attack. */
  onCommand: (writer: Writer, originalName?: string) => void = () => undefined;
  /** Called for each program that starts. */
  onLaunch: (pid: number, program: Program) => void = () => undefined;
  onServerStart: SessionSource['onServerStart'] = () => undefined;
  onServerActivity: SessionSource['onServerActivity'] = () => undefined;
  /** Two generations, so that what is no longer asked for is forgotten without a search. */
  private current = new Map<number, TrackedProcess>();
  private previous = new Map<number, TrackedProcess>();

  constructor(
    private readonly processes: ProcessInspector,
    private readonly fileServers?: FileServers,
  ) {}

  /** For the process behind a file event. */
  get(pid: number): TrackedProcess | undefined {
    const known = this.find(pid);
    // Its client is read now, as a session may end before its file has been inspected.
    if (known?.session()) this.onServerActivity(known);
    return known;
  }

  serverProcess(pid: number): PossibleSession | undefined {
    const path = this.processes.programPath(pid);
    const known = this.fileServers?.isServerProgram(path) ? this.find(pid) : undefined;
    if (known && known.program?.path !== path) known.executed();
    return known;
  }

  forked(parent: number, child: number): void {
    const { processes, fileServers } = this;
    const known = new TrackedProcess(
      processes,
      fileServers,
      child,
      this.find(parent),
      performance.now(),
    );
    this.keep(known);
    if (!known.isServer) return;
    fileServers?.noteChild(known);
    this.onServerStart(known);
  }

  executed(pid: number): void {
    const known = this.find(pid);
    if (!known) return;
    const program = known.executed();
    const { args, path } = program;
    const originalName = path && this.processes.executables?.originalNameOf(path);
    // On Windows no sensor sees the writes to a disk.
    const more = { originalName, withDisks: this.processes.isWindows };
    if (isNotableCommand(args, path, known.parent?.program?.path, more))
      this.onCommand(known.asWriter(), originalName);
    this.onLaunch(pid, program);
  }

  beganSession(pid: number): void {
    const known = this.find(pid);
    if (known) known.leadsSession = true;
  }

  /** Any id may have passed to another process unseen. */
  missed(): void {
    this.current.clear();
    this.previous.clear();
  }

  private find(pid: number): TrackedProcess | undefined {
    const current = this.current.get(pid);
    if (current) return current;
    const known = this.previous.get(pid) ?? this.inspect(pid);
    if (known) this.keep(known);
    return known;
  }

  private keep(known: TrackedProcess): void {
    if (this.current.size >= MAX_PROCESSES / 2) {
      [this.previous, this.current] = [this.current, new Map<number, TrackedProcess>()];
    }
    this.current.set(known.pid, known);
  }

  private inspect(pid: number): TrackedProcess | undefined {
    const status = pid > 0 ? this.processes.statusOf(pid) : undefined;
    if (!status) return undefined;
    const program = {
      path: this.processes.programPath(pid),
      args: this.processes.argumentsOf(pid),
    };
    const startedAt = performance.now() - this.processes.ageMs(status);
    const known = new TrackedProcess(
      this.processes,
      this.fileServers,
      pid,
      this.find(status.parent),
      startedAt,
      program,
    );
    known.leadsSession = status.leadsSession;
    return known;
  }
}
