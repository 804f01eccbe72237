import { ancestorOf, type Detection } from '@redoubt/detection';
import type {
  Finding,
  FindingProcess,
  FindingResponse,
  Variant,
} from '@redoubt/shared-contracts/findings';
import { Failure } from '../failure';
import type { ProcessIdentity } from '../platform/processes';
import type { ActivePolicy } from '../policy/active-policy';
import { describeSuspect } from '../processes/describe';
import { hasAllowList, isAllowed, withAllHashes } from './allowed';
import type { ResponsePlatform } from './process-tree';
import { Refusal, type Responder } from './responder';

/** When so many children in a row do their harm and end before they can be stopped, it is a loop. */
const SHORT_LIVED_CHILDREN = { count: 3, withinMs: 10_000 };

const none = (reason: string): FindingResponse => ({ action: 'none', reason });
const WITHHELD: FindingResponse = { ...none('Alert-only mode is on.'), withheld: true };

/** Decides what is done about a detection, and has it done. */
export class Enforcer {
  /** Until there is one, the agent only alerts. */
  policy: ActivePolicy | undefined;
  /** Takes over where the process is a file server's session, which may have ended already. */
  stopClient: ((detection: Detection) => FindingResponse) | undefined;
  /** Whether the host's sensors rule out any automatic suspension, for now. */
  onlyAlerts: () => boolean = () => false;
  private endedChildren: { at: number; pid: number; siblingKey: string }[] = [];

  constructor(
    private readonly platform: ResponsePlatform,
    private readonly responder: Responder,
    /** The agent was given its folders, and so leaves the rest of the host alone. */
    private readonly isConfined: boolean,
  ) {}

  respond(detection: Detection): Finding {
    const process = this.responsibleProcess(detection);
    const response = this.responseTo({ ...detection, process });
    // Hashing a large program takes as long as damaging many files, so it comes after.
    const { isHelper: _, ...finding } = detection;
    if (process.name)
      return { ...finding, process: withAllHashes(this.platform.processes, process), response };
    // It ended before its program could be read. Only its id and its parents are known.
    return { ...finding, process: { ...process, attribution: 'unknown' }, response };
  }

  isAllowed(process: FindingProcess, variant: Variant): boolean {
    return isAllowed(this.platform.processes, this.policy, process, variant);
  }

  isAlertOnly(variant: Variant): boolean {
    const { policy } = this;
    return (variant === 'wiper' ? policy?.wiper_alert_only_mode : policy?.alert_only_mode) ?? true;
  }

  private responseTo(detection: Detection): FindingResponse {
    const { drill, level, process, variant, folder } = detection;
    if (drill) return none('This was a drill.');
    if (level === 'suspicious') return none('The evidence is too weak to act on.');
    const target = identityOf(process);
    if (!target) return none('The agent cannot tell for certain which process did it.');
    if (this.isAllowed(process, variant)) return none('The process is on the allow-list.');
    if (this.responder.wasResumed([process, ...process.parents])) {
      return none('An analyst has resumed this process, so it is not suspended again.');
    }
    if (this.isConfined && !folder)
      return none('It did nothing to the folders that this agent watches.');
    if (detection.remote_client && this.stopClient)
      return this.isAlertOnly(variant) ? WITHHELD : this.stopClient(detection);

    const { processes, processControl } = this.platform;
    const status = processes.isRunning(target) ? processes.statusOf(target.pid) : undefined;
    if (!status) return none('The process had already ended.');
    const what = processControl.protectedAs(status);
    if (what) return none(`The process is ${what}, which is never suspended.`);
    if (this.onlyAlerts())
      return none('This host only alerts, as it cannot name the writers of files.');
    if (this.isAlertOnly(variant)) return WITHHELD;
    return this.suspend(target, variant);
  }

  private suspend(target: ProcessIdentity, variant: Variant): FindingResponse {
    try {
      this.responder.suspend(target, ({ pid }) => {
        const child = hasAllowList(this.policy)
          ? describeSuspect(this.platform.processes, pid)
          : undefined;
        return child !== undefined && this.isAllowed(child, variant);
      });
      return { action: 'suspended' };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { action: error instanceof Refusal ? 'none' : 'failed', reason: error.message };
    }
  }

  private responsibleProcess({ level, process, variant, isHelper }: Detection): FindingProcess {
    const target = identityOf(process);
    if (level !== 'alert' || !target || !isHelper || this.platform.processes.isRunning(target))
      return process;
    if (this.isAllowed(process, variant)) return process;

    const [parent] = process.parents;
    const siblingKey = JSON.stringify([parent?.pid, parent?.start_time, process.path]);
    const at = performance.now();
    const others = this.endedChildren.filter(
      (each) => each.pid !== target.pid && at - each.at < SHORT_LIVED_CHILDREN.withinMs,
    );
    this.endedChildren = [...others, { at, pid: target.pid, siblingKey }].slice(-100);
    const isLoop =
      this.endedChildren.filter((each) => each.siblingKey === siblingKey).length >=
      SHORT_LIVED_CHILDREN.count;
    return isLoop ? ancestorOf(process, 1) : process;
  }
}

export function identityOf({
  attribution,
  pid,
  start_time,
}: FindingProcess): ProcessIdentity | undefined {
  if (attribution !== 'certain' || pid === undefined || start_time === undefined) return undefined;
  return { pid, start_time };
}
