import { createHash } from 'node:crypto';
import { Failure } from '../failure';
import { introduction } from '../introduction';
import type { SavedEnrollment, StateFolder } from '../state/state-folder';
import { say } from '../terminal';
import { CallError, ServerClient } from './client';
import { routeTo } from './route';

export interface EnrollmentRequest {
  server?: string;
  key?: string;
  proxy?: string;
  caFile?: string;
}

/** The saved enrolment if the request agrees with it, and otherwise a new one from the server. */
export async function ensureEnrolled(
  state: StateFolder,
  { key, ...request }: EnrollmentRequest,
  signal: AbortSignal,
): Promise<SavedEnrollment> {
  const saved = state.enrollment;
  const server = request.server ?? saved?.server;
  if (!server) {
    throw new Failure("This agent is not enrolled yet. Give --server the console's address.");
  }
  const route = routeTo(server, request);
  if (saved?.server === server && (!key || sha256(key) === saved.key_sha256)) return saved;
  if (!key) {
    throw new Failure(
      saved
        ? `This agent is enrolled at ${saved.server}, not ${server}. Leave out --server to stay there, or add a --key for the new address.`
        : 'This agent is not enrolled yet. Give it a key from API Keys in the console, with --key, --key-file or REDOUBT_AGENT_KEY.',
    );
  }

  const body = { ...introduction([]), install_id: state.installId };
  const granted = await new ServerClient(server, key, route).enroll(body, signal).catch((error) => {
    if (!(error instanceof CallError)) throw error;
    if (signal.aborted) throw new Failure('Stopped before enrolment was complete.');
    const wayBack = saved
      ? ` To stay in ${saved.organization_name}, leave out the key and --server.`
      : '';
    throw new Failure(explain(error, server) + wayBack);
  });
  const enrollment = { ...granted, server, key_sha256: sha256(key) };
  state.saveEnrollment(enrollment);

  say(`Enrolled in ${enrollment.organization_name} at ${server}.`);
  if (saved && saved.organization_id !== enrollment.organization_id) {
    say(
      `This agent has left ${saved.organization_name} at ${saved.server}. Any reports still waiting for it stay in ${state.spoolFolder(saved.agent_id)}, and go to nobody else.`,
    );
  }
  return enrollment;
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
