import fs from 'node:fs';
import { actionOf, evaluate, scriptFinding, type ScriptVerdict } from '@redoubt/detection/policies';
import type { Finding, FindingProcess, FindingResponse } from '@redoubt/shared-contracts/findings';
import type { Launch } from '@redoubt/shared-contracts/script-rules';
import { attempt, Failure } from '../failure';
import type { Platform } from '../platform/platform';
import type { ProcessStatus, Program } from '../platform/processes';
import type { ActivePolicy } from '../policy/active-policy';
import { detailsOf, parentsOf } from '../processes/describe';
import { isAllowed, withAllHashes } from '../response/allowed';
import { Refusal, type Responder } from '../response/responder';
import type { LaunchEvents } from '../sensor/sensors';
import { InstalledInterpreters } from './installed-interpreters';
import { readLaunch } from './read-launch';
import { RepeatLimiter } from './repeat-limiter';
import { RunCounter } from './run-counter';
import { StartScanner } from './start-scanner';

/** Without process events: how often to scan for new processes, with rules and without. */
const SCAN_MS = { withRules: 100, counting: 2000 };
const MAX_CHECKED_PROCESSES = 500;

const OWN_PROGRAM = attempt(() => fs.realpathSync(process.argv[1] ?? ''));

const none = (reason: string): FindingResponse => ({ action: 'none', reason });

/** Checks each interpreter that starts against the policy's script rules. */
export class ScriptGuard {
  readonly activity = new RunCounter();
  private readonly repeats = new RepeatLimiter();
  /** By process, what it was last checked for. One start can be reported twice. */
  private readonly checked = new Map<number, string>();
  private active: { policy: ActivePolicy; installed: InstalledInterpreters } | undefined;
  private scanner: StartScanner | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly platform: Pick<Platform, 'processes' | 'processControl' | 'host' | 'tools'>,
    private readonly launches: LaunchEvents | undefined,
    private readonly responder: Responder,
    private readonly onFinding: (finding: Finding) => void,
    /** No rule applies to the process that keeps copies, or to its children. */
    private readonly exemptPid: () => number | undefined = () => undefined,
  ) {
    launches?.subscribe((pid, program) => this.check(pid, program));
  }

  apply(policy: ActivePolicy | undefined): void {
    clearInterval(this.timer);
    this.active = policy?.interpreters.length
      ? {
          policy,
          installed: new InstalledInterpreters(
            this.platform.host.programFolders,
            policy.interpreters,
          ),
        }
      : undefined;
    const hasRules = policy?.script_rules.some((rule) => actionOf(rule) !== 'allow') ?? false;
    if (this.launches) return this.launches.setUrgent(hasRules);
    if (!this.active) return;
    const scanner = (this.scanner ??= new StartScanner(this.platform.processes));
    const scan = (): void => {
      for (const [pid, program] of scanner.scan()) this.check(pid, program);
    };
    this.timer = setInterval(scan, hasRules ? SCAN_MS.withRules : SCAN_MS.counting);
  }

  close(): void {
    this.apply(undefined);
    this.repeats.flush();
    this.activity.flush();
  }

  private check(pid: number, program: Program): void {
    if (!this.active) return;
    const { policy, installed } = this.active;
    const { processes, tools } = this.platform;
    const launch = readLaunch(processes, pid, program, policy.interpreters, installed);
    const verdict = launch && evaluate(policy, launch, processes.isWindows);
    if (!launch || !verdict || isOwnCommand(launch, program) || tools.isOwn(pid)) return;
    const status = processes.statusOf(pid);
    const exempt = this.exemptPid();
    if (exempt && (pid === exempt || status?.parent === exempt)) return;
    if (!this.isNew(pid, JSON.stringify([status?.start_time, program]))) return;

    this.activity.add({ ...launch, interpreter_id: verdict.interpreter.id });
    if (actionOf(verdict.rule) === 'allow') return;
    const details = detailsOf(processes, status ?? { pid, start_time: 'ended' }, program);
    const parents = status ? parentsOf(processes, status) : [];
    const named = { ...details, name: details.name ?? launch.name, script: verdict.script };
    const process: FindingProcess = { ...named, attribution: 'certain', parents };
    const response = this.respond(policy, verdict, process, status);
    const at = Date.now();
    this.repeats.add(`${verdict.rule?.id} ${response.action}`, verdict.script, (runs) => {
      const finding = scriptFinding(verdict, {
        process: withAllHashes(processes, process),
        at,
        response,
        runs,
      });
      if (finding) this.onFinding(finding);
    });
  }

  private isNew(pid: number, start: string): boolean {
    if (this.checked.get(pid) === start) return false;
    if (this.checked.size >= MAX_CHECKED_PROCESSES) this.checked.clear();
    this.checked.set(pid, start);
    return true;
  }

  private respond(
    policy: ActivePolicy,
    { rule }: ScriptVerdict,
    process: FindingProcess,
    status: ProcessStatus | undefined,
  ): FindingResponse {
    if (actionOf(rule) !== 'block') return none('The rule only alerts.');
    if (isAllowed(this.platform.processes, policy, process, 'ransomware'))
      return none('The process is on the allow-list.');
    const what = status && this.platform.processControl.protectedAs(status);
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
function isOwnCommand({ script, script_target }: Launch, { path, args }: Program): boolean {
  return (
    path === process.execPath &&
    !args[1]?.startsWith('-') &&
    !!OWN_PROGRAM &&
    [script, script_target].includes(OWN_PROGRAM)
  );
}
