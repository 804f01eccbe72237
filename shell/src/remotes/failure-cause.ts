import type { RemoteFailureBody } from '@redoubt/shared-contracts/releases';
import { toFailure } from '@redoubt/shared-ui';

export class IncompatibleRelease extends Error {}

export class SlowLoad extends Error {
  override message = 'Its code is taking too long to arrive.';
}

/** Webpack's and Federation's own messages are long diagnostics, left to the browser's console. */
const THROWN = /during execution: (.*?)( \(http.*)?$/m;
const DOWNLOAD = /RUNTIME-008|Loading chunk|ScriptNetworkError/;

export function failureReason(error: unknown): RemoteFailureBody['reason'] {
  if (error instanceof IncompatibleRelease) return 'incompatible';
  if (error instanceof SlowLoad) return 'slow';
  const { message } = toFailure(error);
  return DOWNLOAD.test(message) && !THROWN.test(message) ? 'download' : 'error';
}

/** Why a remote failed, as a sentence. */
export function failureCause(error: unknown): string {
  if (failureReason(error) === 'download') return 'Its code could not be downloaded.';
  const { message } = toFailure(error);
  const thrown = THROWN.exec(message)?.[1];
  return thrown ? `It ran into an error: ${thrown}` : (message.split('\n')[0] ?? message);
}
