import type { Detection } from '@redoubt/detection';
import type { StoppedClient } from '@redoubt/shared-contracts/agent-protocol';
import type { FindingProcess, FindingResponse } from '@redoubt/shared-contracts/findings';
import { Failure } from '../failure';
import type { ProcessIdentity, ProcessInspector } from '../platform/processes';
import type { PossibleSession, SessionSource } from '../processes/sessions';
import { identityOf, type Enforcer } from '../response/enforcer';
import { Refusal, type Responder } from '../response/responder';
import { isSameProcess, STOPPED_HOURS, type ClientList } from './client-list';
import type { ClientRecord } from './client-records';
import { SignInWatcher } from './sign-in-watcher';

/** Each suspended session keeps its memory and its place among the server's connections. */
export const MAX_SUSPENDED_SESSIONS = 10;
/** A client that is killed may reconnect many times a second. */
const KILL_REPORT_MS = 10_000;

const ENDED = `The session had already ended. For ${STOPPED_HOURS} hours, the client is stopped whenever it connects.`;

export interface StoppedClientsParts {
  processes: ProcessInspector;
  sessions: SessionSource;
  list: ClientList;
  enforcer: Enforcer;
  responder: Responder;
  /** A further session of a stopped client was stopped. */
  onStopped(detection: Detection, response: FindingResponse): void;
}

/** Stops every session of a file server's client that has raised an alert, and each later one. */
export class StoppedClients {
  /** Their last findings may come after the analyst's command, and must not undo it. */
  private readonly resumedAttacks = new Set<string | undefined>();
  private readonly handled = new WeakSet<PossibleSession>();
  private readonly killReportedAt = new WeakMap<ClientRecord, number>();
  private readonly signIns = new SignInWatcher((process) => this.isSettled(process));

  constructor(private readonly parts: StoppedClientsParts) {
    parts.enforcer.stopClient = (detection) => this.stopClient(detection);
    parts.sessions.onServerStart = (process) => {
      if (this.isActive) this.signIns.watch(process);
    };
    parts.sessions.onServerActivity = (process) => this.stopIfListed(process);
  }

  /** Whether any client is being kept out. While none is, `check` does nothing. */
  get isActive(): boolean {
    return this.parts.list.current.some((record) => this.isInForce(record));
  }

  /** Stops the process, before it returns, if it is a session of a client that is kept out. */
  check(pid: number): void {
    const process = this.isActive ? this.parts.sessions.serverProcess(pid) : undefined;
    if (process) this.stopIfListed(process);
  }

  /** As the agent's polls report them. */
  inForce(): StoppedClient[] {
    return this.parts.list.current
      .filter((record) => this.isInForce(record))
      .map(({ client, until }) => ({
        ...client,
        for_ms: Math.max(0, Date.parse(until) - Date.now()),
      }));
  }

  suspendedSessions({ sessions }: ClientRecord): ProcessIdentity[] {
    const suspended = this.parts.responder.suspended();
    return sessions.filter((session) => suspended.some((each) => isSameProcess(each, session)));
  }

  letIn(record: ClientRecord): void {
    this.resumedAttacks.add(record.alert.attack_id);
    this.parts.list.remove(record);
  }

  close(): void {
    this.signIns.close();
  }

  private isInForce({ alert: { variant } }: ClientRecord): boolean {
    const { enforcer } = this.parts;
    return !enforcer.isAlertOnly(variant) && (enforcer.policy?.variants?.includes(variant) ?? true);
  }

  private stopClient(detection: Detection): FindingResponse {
    const { list, processes, sessions } = this.parts;
    const { remote_client, process, variant, severity, rule, ambiguous, folder, attack_id } =
      detection;
    const target = identityOf(process);
    if (!remote_client || !target) return { action: 'none' };
    if (this.resumedAttacks.has(attack_id))
      return { action: 'none', reason: 'An analyst has resumed this client.' };

    const alert = { variant, severity, rule, ambiguous, folder, attack_id };
    const record = list.ofClient(remote_client) ?? list.add(remote_client, alert);
    record.alert = alert;
    const response = this.stopSession(record, target);
    for (const pid of processes.ids()) {
      const other = pid === target.pid ? undefined : sessions.serverProcess(pid);
      if (other) this.stopIfSignedIn(other);
    }
    list.save();
    if (response.action !== 'none') return response;
    if (record.killed) return { action: 'killed' };
    const hasSuspended = this.suspendedSessions(record).length > 0;
    return hasSuspended ? { action: 'suspended' } : { action: 'none', reason: ENDED };
  }

  private stopSession(record: ClientRecord, target: ProcessIdentity): FindingResponse {
    const { list, responder } = this.parts;
    const others = this.suspendedSessions(record).filter((each) => !isSameProcess(each, target));
    const kills = record.killed || others.length >= MAX_SUSPENDED_SESSIONS;
    list.addSession(record, target);
    try {
      responder[kills ? 'kill' : 'suspend'](target);
      return { action: kills ? 'killed' : 'suspended' };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { action: error instanceof Refusal ? 'none' : 'failed', reason: error.message };
    }
  }

  private stopIfListed(candidate: PossibleSession): void {
    const { list, enforcer, responder } = this.parts;
    if (list.current.length === 0 || this.handled.has(candidate)) return;
    const session = candidate.session();
    const record = session && list.ofSession(session);
    if (!record || !this.isInForce(record)) return;
    const { process } = candidate.asWriter();
    const target = process && identityOf(process);
    if (!target) return;
    this.handled.add(candidate);
    if (list.ofProcess(target) || responder.wasResumed([target])) return;
    if (enforcer.isAllowed(process, record.alert.variant)) return list.remove(record);
    const response = this.stopSession(record, target);
    // Later, so that neither a waiting open nor the next suspension waits for the disk.
    queueMicrotask(() => this.report(record, process, response));
  }

  /** Until a connection has signed in, it may be that of another account at the same address. */
  private stopIfSignedIn(process: PossibleSession): boolean {
    const isSignedIn = !!process.session()?.accounts.length;
    // Any process of sshd's that has just ended passes for a session, also its sign-in helper.
    if (isSignedIn && this.parts.processes.programPath(process.pid)) this.stopIfListed(process);
    return isSignedIn;
  }

  private isSettled(process: PossibleSession): boolean {
    const { processes, sessions, list } = this.parts;
    // It may be the shell that is about to start sftp-server.
    if (!sessions.serverProcess(process.pid)) return !processes.programPath(process.pid);
    if (this.stopIfSignedIn(process)) return true;
    const address = process.session()?.address;
    return !!address && list.current.every(({ client }) => client.address !== address);
  }

  private report(record: ClientRecord, process: FindingProcess, response: FindingResponse): void {
    if (response.action !== 'suspended') {
      const last = this.killReportedAt.get(record) ?? -Infinity;
      if (performance.now() - last < KILL_REPORT_MS) return;
      this.killReportedAt.set(record, performance.now());
    }
    this.parts.list.save();
    const { alert, client } = record;
    const at = new Date().toISOString();
    const description = 'A client that was stopped has another session';
    const detection: Detection = {
      ...alert,
      level: 'alert',
      signals: [{ id: 'stopped-client-connected', description, score: 0 }],
      drill: false,
      started_at: at,
      ended_at: at,
      process,
      remote_client: client,
      files: [],
      file_count: 0,
      isHelper: false,
      lineage: { depth: 0, interactive: false, client },
    };
    this.parts.onStopped(
      detection,
      response.action === 'none' ? { action: 'none', reason: ENDED } : response,
    );
  }
}
