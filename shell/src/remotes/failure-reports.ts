/** Tells our own server that a release failed. An error's message may quote the page, so it stays in the browser. */
import type { Host } from '@redoubt/shared-contracts/host';
import type { RemoteFailureBody } from '@redoubt/shared-contracts/releases';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import { createApiClient } from '@redoubt/shared-ui';
import { failureReason } from './failure-cause';

/** Until the page is reloaded, each failure is reported once, and a release's only this many times. */
const MAX_REPORTS_PER_RELEASE = 10;
const reported = new Map<string, Set<string>>();

/** The innermost frame of the stack that is in one of the release's scripts. */
function locationIn({ entry }: RemoteDescription, error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const folder = new URL('.', new URL(entry, window.location.origin)).href;
  const frames = error.stack?.replace(error.message, '').split(folder)[1] ?? '';
  const [, script, position] =
    /^([\w@~.-]{1,100}\.js)(?:\?attempt=\d+)?(:\d{1,7}:\d{1,8})/.exec(frames) ?? [];
  return script && `${script}${position}`;
}

export function reportFailure(
  host: Host,
  release: RemoteDescription,
  part: string,
  stage: RemoteFailureBody['stage'],
  error: unknown,
): void {
  // Leaving an organization cancels what was loading for it, which is no fault of the release.
  if (host.signal.aborted || !host.session.current()) return;
  const { name, version, entry } = release;
  const reason = failureReason(error);
  const body = { name, version, part, stage, reason, location: locationIn(release, error) };
  const earlier = reported.get(entry) ?? new Set<string>();
  const key = JSON.stringify(body);
  if (earlier.has(key) || earlier.size >= MAX_REPORTS_PER_RELEASE) return;
  reported.set(entry, earlier.add(key));
  createApiClient(host.request)({
    method: 'POST',
    path: '/remotes/failures',
    body,
    quiet: true,
  }).catch(() => earlier.delete(key));
}
