import { createHash } from 'node:crypto';
import type { Enrollment, Placement } from '@redoubt/shared-contracts/agent-protocol';
import { Failure } from '../failure';
import type { HostInfo } from '../platform/host-info';
import type { FormerEnrollment, Identity } from '../state/identity';
import type { SavedEnrollment, StateFolder } from '../state/state-folder';
import { say, warn } from '../terminal';
import { CallError, ServerClient } from './client';
import { describeAgent } from './describe-agent';
import {
  checkPlacement,
  enrollPlaced,
  isPlaced,
  PLACEMENT_UNKNOWN,
  placementFor,
} from './placement';
import { Reenroller } from './reenroll';
import { Revoked, UNKNOWN_AGENT } from './retry-tracker';
import { routeTo } from './route';

/** By the refusal's code. */
const PLACEMENT_REMEDIES: Partial<Record<string, string>> = {
  customer_unknown: " Check --customer, and that the key is of that customer's provider.",
  customer_ambiguous: '',
  too_many_tags: ' Remove some under Agents in the console.',
  [PLACEMENT_UNKNOWN]: " Upgrade the server, or leave them out and use the customer's own key.",
};

export interface EnrollmentRequest extends Placement {
  server?: string;
  key?: string;
  proxy?: string;
  caFile?: string;
  /** Ask the server whether it still accepts a saved enrolment. */
  verify?: boolean;
}

/** The saved enrolment if the request agrees with it, and otherwise a new one from the server. */
export async function ensureEnrolled(
  host: HostInfo,
  state: StateFolder,
  { key, verify, ...request }: EnrollmentRequest,
  signal: AbortSignal,
): Promise<SavedEnrollment> {
  const { enrollment: saved, lastEnrollment: last, loss } = state;
  if (loss && !key) throw new Failure(`${loss}. Restore it, or enrol again with --key.`);
  const server = serverOf(request, last);
  const route = routeTo(host, server, request);
  const isNewKey = isOtherKey(key, last);
  if (saved?.server === server && !isNewKey && isPlaced(saved, request)) {
    if (!verify || (await isKnown(new ServerClient(server, saved.credential, route), signal)))
      return saved;
    const reenroller = key && new Reenroller(host, new ServerClient(server, key, route), state);
    const identity = reenroller && (await reenroller.attempt(signal));
    if (identity) return state.adoptIdentity(saved, identity);
    warn(`Still enrolled at ${server}, but ${UNKNOWN_AGENT}.`);
    return saved;
  }
  if (!key) throw keyNeeded(saved, server);

  const client = new ServerClient(server, key, route);
  const here = last?.server === server ? last : undefined;
  const placement = placementFor(here, request);
  const granted = await enroll(host, client, state, { placement, isNewKey }, signal).catch(
    (error: unknown) => refuse(error, server, saved, signal),
  );
  const before = here?.agent_id === granted.agent_id ? here : undefined;
  const tags = [...new Set([...(before?.tags ?? []), ...(request.tags ?? [])])];
  const enrollment = {
    ...granted,
    server,
    key_sha256: sha256(key),
    customer: request.customer ?? here?.customer,
    tags: tags.length > 0 ? tags : undefined,
  };
  state.saveEnrollment(enrollment);

  if (loss) warn(`${loss}. The agent has enrolled again, and written it anew.`);
  say(`Enrolled in ${enrollment.organization_name} at ${server}.`);
  if (last && last.agent_id !== enrollment.agent_id) {
    const change =
      last.organization_id === enrollment.organization_id
        ? 'This host is now a new agent, as the server no longer accepts the old one'
        : `This agent has left ${last.organization_name} at ${last.server}`;
    say(
      `${change}. Any reports still waiting for it stay in ${state.spoolFolder(last.agent_id).path}, and go to nobody else.`,
    );
  }
  return enrollment;
}

/**
 * Whether `ensureEnrolled` would leave the enrolment as it is. It changes nothing, so an agent may be
 * running meanwhile. It fails if the key, the customer or the tags are already known to be refused.
 */
export async function isEnrolledAs(
  host: HostInfo,
  { enrollment: saved, former }: Identity,
  { key, ...request }: EnrollmentRequest,
  signal: AbortSignal,
): Promise<boolean> {
  const last = saved ?? former;
  const server = serverOf(request, last);
  const route = routeTo(host, server, request);
  if (saved?.server === server && !isOtherKey(key, last) && isPlaced(saved, request)) {
    return isKnown(new ServerClient(server, saved.credential, route), signal);
  }
  if (!key) throw keyNeeded(saved, server);
  const placement = placementFor(last?.server === server ? last : undefined, request);
  await checkPlacement(new ServerClient(server, key, route), placement, signal).catch(
    (error: unknown) => refuse(error, server, saved, signal),
  );
  return false;
}

function serverOf(request: EnrollmentRequest, last: FormerEnrollment | undefined): string {
  const server = request.server ?? last?.server;
  if (server) return server;
  throw new Failure("This agent is not enrolled yet. Give --server the console's address.");
}

function isOtherKey(key: string | undefined, last: FormerEnrollment | undefined): boolean {
  return !!key && sha256(key) !== last?.key_sha256;
}

function keyNeeded(saved: SavedEnrollment | undefined, server: string): Failure {
  if (!saved) {
    return new Failure(
      'This agent is not enrolled yet. Give it a key from API Keys in the console, with --key, --key-file or REDOUBT_AGENT_KEY.',
    );
  }
  return new Failure(
    saved.server === server
      ? `This agent is enrolled in ${saved.organization_name}. Another --customer or --tag needs a --key.`
      : `This agent is enrolled at ${saved.server}, not ${server}. Leave out --server to stay there, or add a --key for the new address.`,
  );
}

function refuse(
  error: unknown,
  server: string,
  saved: SavedEnrollment | undefined,
  signal: AbortSignal,
): never {
  if (!(error instanceof CallError)) throw error;
  if (signal.aborted) throw new Failure('Stopped before enrolment was complete.');
  if (error.isRevocation) throw new Revoked(server, error);
  const remedy = PLACEMENT_REMEDIES[error.code ?? ''];
  if (remedy !== undefined) {
    const stays = saved ? ` The host stays in ${saved.organization_name}.` : '';
    throw new Failure(`${server} did not enrol this host: ${error.message}.${remedy}${stays}`);
  }
  const wayBack = saved
    ? ` To stay in ${saved.organization_name}, leave out the key and --server.`
    : '';
  throw new Failure(explain(error, server) + wayBack);
}

/** A server that is away, or too old to be asked, has refused nothing. */
async function isKnown(client: ServerClient, signal: AbortSignal): Promise<boolean> {
  try {
    await client.check(signal);
    return true;
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    if (error.isRevocation) throw new Revoked(client.address, error);
    return !error.isAgentUnknown;
  }
}

/** Only a new key brings a revoked host back, or any restart would undo the revocation. */
async function enroll(
  host: HostInfo,
  client: ServerClient,
  state: StateFolder,
  { placement, isNewKey }: { placement: Placement; isNewKey: boolean },
  signal: AbortSignal,
): Promise<Enrollment> {
  const ask = (): Promise<Enrollment> =>
    enrollPlaced(
      client,
      { ...describeAgent(host, []), ...placement, install_id: state.installId },
      signal,
    );
  try {
    return await ask();
  } catch (error) {
    if (!(isNewKey && error instanceof CallError && error.isRevocation)) throw error;
    state.renewInstallId();
    return ask();
  }
}

function sha256(key: string): string {
  return createHash('sha256').update(key).digest('hex');
}

function explain({ fault, status = 0, message }: CallError, server: string): string {
  if (fault === 'unreachable') {
    return `Cannot reach ${server} to enrol: ${message}. Check that the server is running and that --server is its address.`;
  }
  if (status === 429 || status >= 502 || (fault === 'refused' && status >= 500)) {
    return `${server} cannot enrol this agent at the moment: ${message}. Try again shortly.`;
  }
  if (fault === 'foreign' || status === 404) {
    return `${server} is not a Redoubt server (${message}). Give --server the address of the console, without the path of a page.`;
  }
  return `${server} refused the key: ${message}. Use an active key with the enroll scope, from API Keys in the console.`;
}
