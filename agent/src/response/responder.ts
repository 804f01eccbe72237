import { Failure, systemCause } from '../failure';
import type { ProcessIdentity, ProcessInspector, ProcessStatus } from '../platform/processes';
import { detailsOf } from '../processes/describe';
import { shortNameOf } from '../processes/short-name';
import type { PrivateFolder } from '../state/private-folder';
import { warn } from '../terminal';
import { actIfRunning, suspendDescendants, type ResponsePlatform } from './process-tree';
import { loadSuspensions, saveSuspensions, type Suspension } from './suspensions';

export type SuspendedProcess = Omit<Suspension, 'descendants'>;

/** The process is one that is never stopped, or has gone. Nothing went wrong. */
export class Refusal extends Failure {}

/** Suspends, resumes and kills processes, each with all that it has started. */
export class Responder {
  private readonly processes: ProcessInspector;
  private suspensions: Suspension[];
  private resumed: ProcessIdentity[];

  constructor(
    private readonly platform: ResponsePlatform,
    private readonly stateDir: PrivateFolder,
    private readonly onChange: () => void,
  ) {
    this.processes = platform.processes;
    ({ processes: this.suspensions, resumed: this.resumed } = loadSuspensions(stateDir));
  }

  suspended(): SuspendedProcess[] {
    return this.suspensions
      .filter((each) => this.processes.isRunning(each))
      .map(({ pid, start_time, name, path, script, suspended_at }) => ({
        pid,
        start_time,
        name,
        path,
        script,
        suspended_at,
      }));
  }

  /** Whether `resume` was called for any of these. */
  wasResumed(processes: Partial<ProcessIdentity>[]): boolean {
    return this.resumed.some(({ pid, start_time }) =>
      processes.some((each) => each.pid === pid && each.start_time === start_time),
    );
  }

  /** Descendants for which `isExempt` is true keep running. */
  suspend(
    target: ProcessIdentity,
    isExempt: (status: ProcessStatus) => boolean = () => false,
  ): string {
    const suspension = this.stop(target, 'suspended', isExempt);
    this.replace(target, suspension);
    return `Suspended ${summaryOf(suspension)}.`;
  }

  resume(target: ProcessIdentity): string {
    const suspension = this.find(target);
    if (!suspension) {
      const { name, pid } = requireRunning(this.processes, target);
      throw new Refusal(`The agent has not suspended ${name} (process ${pid}).`);
    }
    // Children first, so that no parent wakes to find one stopped.
    const tree = [suspension, ...suspension.descendants].reverse();
    const resumed = tree.filter((each) => actIfRunning(this.platform, each, 'resume'));
    this.resumed = [
      ...this.resumed.filter((each) => this.processes.isRunning(each)),
      { pid: target.pid, start_time: target.start_time },
    ];
    this.replace(target, undefined);
    if (resumed.length === 0) throw alreadyEnded(target);
    return `Resumed ${summaryOf(suspension)}.`;
  }

  kill(target: ProcessIdentity): string {
    // Stopped first, the tree can neither grow nor scatter while it is being killed.
    const suspension = this.stop(target, 'killed', () => false);
    try {
      this.platform.processControl.kill(target);
    } catch (error) {
      if (this.processes.isRunning(target)) {
        this.replace(target, suspension);
        throw new Failure(
          `Suspended ${summaryOf(suspension)}, but it cannot be killed: ${systemCause(error)}.`,
        );
      }
    }
    for (const each of suspension.descendants) actIfRunning(this.platform, each, 'kill');
    if (this.find(target)) this.replace(target, undefined);
    return `Killed ${summaryOf(suspension)}.`;
  }

  /** Forgets processes that someone has ended or continued by hand. */
  review(): void {
    const held = this.suspensions.filter(
      (each) => this.processes.isRunning(each) && !wasContinued(this.platform, each),
    );
    if (held.length < this.suspensions.length) this.keep(held);
  }

  private stop(
    target: ProcessIdentity,
    outcome: string,
    isExempt: (status: ProcessStatus) => boolean,
  ): Suspension {
    const status = requireRunning(this.processes, target);
    const { pid, start_time } = status;
    const { name = status.name, path, script } = detailsOf(this.processes, status);
    const what = this.platform.processControl.protectedAs(status);
    if (what) throw new Refusal(`${name} (process ${pid}) is ${what}, which is never ${outcome}.`);
    try {
      this.platform.processControl.suspend(status);
    } catch (error) {
      if (!this.processes.isRunning(target)) throw alreadyEnded(target);
      throw new Failure(`${name} (process ${pid}) cannot be ${outcome}: ${systemCause(error)}.`);
    }

    const earlier = this.find(target);
    const tree = [
      ...(earlier?.descendants ?? []),
      ...suspendDescendants(this.platform, target, isExempt),
    ];
    const descendants = [...new Map(tree.map((each) => [each.pid, each])).values()];
    const suspended_at = earlier?.suspended_at ?? new Date().toISOString();
    return { pid, start_time, name, path, script, suspended_at, descendants };
  }

  private find({ pid, start_time }: ProcessIdentity): Suspension | undefined {
    return this.suspensions.find((each) => each.pid === pid && each.start_time === start_time);
  }

  private replace(target: ProcessIdentity, suspension: Suspension | undefined): void {
    const earlier = this.find(target);
    const others = this.suspensions.filter((each) => each !== earlier);
    this.keep(suspension ? [...others, suspension] : others);
  }

  private keep(suspensions: Suspension[]): void {
    this.suspensions = suspensions;
    try {
      saveSuspensions(this.stateDir, { processes: suspensions, resumed: this.resumed });
    } catch (error) {
      warn(`Cannot save the list of suspended processes: ${systemCause(error)}.`);
    }
    this.onChange();
  }
}

/** A process stops only once it leaves the kernel, which a slow disk can put off. */
function wasContinued(
  { processes, processControl }: ResponsePlatform,
  { pid }: ProcessIdentity,
): boolean {
  return processes.statusOf(pid)?.stopped === false && !processControl.isSuspensionPending(pid);
}

function requireRunning(processes: ProcessInspector, target: ProcessIdentity): ProcessStatus {
  const status = processes.statusOf(target.pid);
  if (status?.start_time !== target.start_time || status.ended) throw alreadyEnded(target);
  return status;
}

function alreadyEnded({ pid }: ProcessIdentity): Refusal {
  return new Refusal(`Process ${pid} has already ended.`);
}

function summaryOf({ name, script, pid, descendants }: Suspension): string {
  const others = descendants.length > 0 ? ` and ${descendants.length} more that it started` : '';
  return `${shortNameOf({ name, script })} (process ${pid})${others}`;
}
