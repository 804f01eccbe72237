import { basename } from 'node:path';
import { detailsOf } from '../attribution/describe';
import {
  hasPendingStop,
  isRunning,
  statusOf,
  type ProcessIdentity,
  type ProcessStatus,
} from '../attribution/proc';
import { Failure, systemCause } from '../failure';
import { warn } from '../terminal';
import { signalIfRunning, stopDescendants } from './family';
import { loadSuspensions, saveSuspensions, type Suspension } from './suspensions';
import { untouchable } from './untouchable';

export type SuspendedProcess = Omit<Suspension, 'descendants'>;

/** The process is one that is never stopped, or has gone. Nothing went wrong. */
export class Refusal extends Failure {}

/** Suspends, resumes and kills processes, each with all that it has started. */
export class Responder {
  private suspensions: Suspension[];
  private resumed: ProcessIdentity[];

  constructor(
    private readonly stateDir: string,
    private readonly onChange: () => void,
  ) {
    ({ processes: this.suspensions, resumed: this.resumed } = loadSuspensions(stateDir));
  }

  suspended(): SuspendedProcess[] {
    return this.suspensions
      .filter(isRunning)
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

  /** Descendants for which `isSpared` holds run on. */
  suspend(
    target: ProcessIdentity,
    isSpared: (status: ProcessStatus) => boolean = () => false,
  ): string {
    const suspension = this.stop(target, 'suspended', isSpared);
    this.replace(target, suspension);
    return `Suspended ${inWords(suspension)}.`;
  }

  resume(target: ProcessIdentity): string {
    const suspension = this.find(target);
    if (!suspension) {
      const { name, pid } = present(target);
      throw new Refusal(`The agent has not suspended ${name} (process ${pid}).`);
    }
    // Children first, so that no parent wakes to find one stopped.
    const family = [suspension, ...suspension.descendants].reverse();
    const resumed = family.filter((each) => signalIfRunning(each, 'SIGCONT'));
    this.resumed = [
      ...this.resumed.filter(isRunning),
      { pid: target.pid, start_time: target.start_time },
    ];
    this.replace(target, undefined);
    if (resumed.length === 0) throw gone(target);
    return `Resumed ${inWords(suspension)}.`;
  }

  kill(target: ProcessIdentity): string {
    // Stopped first, the family can neither grow nor scatter while it is being killed.
    const suspension = this.stop(target, 'killed', () => false);
    for (const each of [suspension, ...suspension.descendants]) signalIfRunning(each, 'SIGKILL');
    if (this.find(target)) this.replace(target, undefined);
    return `Killed ${inWords(suspension)}.`;
  }

  /** Forgets processes that someone has ended or continued by hand. */
  review(): void {
    const held = this.suspensions.filter((each) => isRunning(each) && !hasWoken(each));
    if (held.length < this.suspensions.length) this.keep(held);
  }

  private stop(
    target: ProcessIdentity,
    outcome: string,
    isSpared: (status: ProcessStatus) => boolean,
  ): Suspension {
    const status = present(target);
    const { pid, start_time } = status;
    const { name = status.name, path, script } = detailsOf(status);
    const what = untouchable(status);
    if (what) throw new Refusal(`${name} (process ${pid}) is ${what}, which is never ${outcome}.`);
    try {
      process.kill(pid, 'SIGSTOP');
    } catch (error) {
      if (!isRunning(target)) throw gone(target);
      throw new Failure(`${name} (process ${pid}) cannot be ${outcome}: ${systemCause(error)}.`);
    }

    const earlier = this.find(target);
    const family = [...(earlier?.descendants ?? []), ...stopDescendants(target, isSpared)];
    const descendants = [...new Map(family.map((each) => [each.pid, each])).values()];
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
function hasWoken({ pid }: ProcessIdentity): boolean {
  return statusOf(pid)?.stopped === false && !hasPendingStop(pid);
}

function present(target: ProcessIdentity): ProcessStatus {
  const status = statusOf(target.pid);
  if (status?.start_time !== target.start_time || status.ended) throw gone(target);
  return status;
}

function gone({ pid }: ProcessIdentity): Refusal {
  return new Refusal(`Process ${pid} has already ended.`);
}

function inWords({ name, script, pid, descendants }: Suspension): string {
  const others = descendants.length > 0 ? ` and ${descendants.length} more that it started` : '';
  return `${script ? basename(script) : name} (process ${pid})${others}`;
}
