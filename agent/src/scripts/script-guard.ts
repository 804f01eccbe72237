import fs from 'node:fs';
import { actionOf, evaluate, scriptFinding, type ScriptVerdict } from '@redoubt/detection/policies';
import type { Finding, FindingProcess, FindingResponse } from '@redoubt/shared-contracts/findings';
import type { Launch } from '@redoubt/shared-contracts/script-rules';
import { detailsOf, parentsOf, type Program } from '../attribution/describe';
import { statusOf, type ProcessStatus } from '../attribution/proc';
import { attempt, Failure } from '../failure';
import type { PolicyInForce } from '../policy/in-force';
import { isAllowed, withAllHashes } from '../response/allowed';
import { Refusal, type Responder } from '../response/responder';
import { untouchable } from '../response/untouchable';
import type { Kernel } from '../sensor/kernel/kernel';
import { Activity } from './activity';
import { Originals } from './originals';
import { readLaunch } from './read-launch';
import { Repeats } from './repeats';
import { StartScanner } from './start-scanner';

/** Without the kernel's help: how often to look for new processes, with rules and without. */
const SCAN_MS = { ruled: 100, counting: 2000 };
const MOST_REMEMBERED = 500;

const OWN_PROGRAM = attempt(() => fs.realpathSync(process.argv[1] ?? ''));

const none = (reason: string): FindingResponse => ({ action: 'none', reason });

/** Holds each interpreter that starts against the policy's script rules. */
export class ScriptGuard {
  readonly activity = new Activity();
  private readonly repeats = new Repeats();
  /** By process, what it was last judged for. One start can be noticed twice. */
  private readonly judged = new Map<number, string>();
  private inForce: { policy: PolicyInForce; originals: Originals } | undefined;
  private scanner: StartScanner | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly kernel: Kernel | undefined,
    private readonly responder: Responder,
    private readonly onFinding: (finding: Finding) => void,
  ) {
    if (kernel) kernel.processes.onLaunch = (pid, program) => this.judge(pid, program);
  }

  apply(policy: PolicyInForce | undefined): void {
    clearInterval(this.timer);
    this.inForce = policy?.interpreters.length
      ? { policy, originals: new Originals(policy.interpreters) }
      : undefined;
    const isRuled = policy?.script_rules.some((rule) => actionOf(rule) !== 'allow') ?? false;
    if (this.kernel?.tellsOfProcesses) return this.kernel.hurryProcessEvents(isRuled);
    if (!this.inForce) return;
    const scanner = (this.scanner ??= new StartScanner());
    const look = (): void => {
      for (const [pid, program] of scanner.scan()) this.judge(pid, program);
    };
    this.timer = setInterval(look, isRuled ? SCAN_MS.ruled : SCAN_MS.counting);
  }

  close(): void {
    this.apply(undefined);
    this.repeats.flush();
    this.activity.hurry();
  }

  private judge(pid: number, program: Program): void {
    if (!this.inForce) return;
    const { policy, originals } = this.inForce;
    const launch = readLaunch(pid, program, policy.interpreters, originals);
    const verdict = launch && evaluate(policy, launch, false);
    if (!launch || !verdict || isOwnCommand(launch, program)) return;
    const status = statusOf(pid);
    if (!this.isNew(pid, JSON.stringify([status?.start_time, program]))) return;

    this.activity.add({ ...launch, interpreter_id: verdict.interpreter.id });
    if (actionOf(verdict.rule) === 'allow') return;
    const details = detailsOf(status ?? { pid, start_time: 'ended' }, program);
    const parents = status ? parentsOf(status) : [];
    const named = { ...details, name: details.name ?? launch.name, script: verdict.script };
    const process: FindingProcess = { ...named, attribution: 'certain', parents };
    const response = this.respond(policy, verdict, process, status);
    const at = Date.now();
    this.repeats.add(`${verdict.rule?.id} ${response.action}`, verdict.script, (runs) => {
      const finding = scriptFinding(verdict, {
        process: withAllHashes(process),
        at,
        response,
        runs,
      });
      if (finding) this.onFinding(finding);
    });
  }

  private isNew(pid: number, start: string): boolean {
    if (this.judged.get(pid) === start) return false;
    if (this.judged.size >= MOST_REMEMBERED) this.judged.clear();
    this.judged.set(pid, start);
    return true;
  }

  private respond(
    policy: PolicyInForce,
    { rule }: ScriptVerdict,
    process: FindingProcess,
    status: ProcessStatus | undefined,
  ): FindingResponse {
    if (actionOf(rule) !== 'block') return none('The rule only alerts.');
    if (isAllowed(policy, process, 'ransomware')) return none('The process is on the allow-list.');
    const what = status && untouchable(status);
    if (what) return none(`The process is ${what}, which is never ended.`);
    if (policy.alert_only_mode) return { ...none('Alert-only mode is on.'), withheld: true };
    if (!status) return none('The process had already ended.');
    try {
      this.responder.kill(status);
      return { action: 'killed' };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { action: error instanceof Refusal ? 'none' : 'failed', reason: error.message };
    }
  }
}

/** A rule against Node must not end `redoubt-agent status`, or the command that lifts an isolation. */
function isOwnCommand(
  { script, script_target = script }: Launch,
  { path, args }: Program,
): boolean {
  return (
    path === process.execPath &&
    !args[1]?.startsWith('-') &&
    !!OWN_PROGRAM &&
    script_target === OWN_PROGRAM
  );
}
