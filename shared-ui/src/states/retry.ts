import { toFailure } from '../remote/failure';

/** What a Retry button does. Undefined for something that is gone, as asking again cannot bring it back. */
export function retryOf(source: {
  error?: unknown;
  refetch: () => unknown;
}): (() => void) | undefined {
  return toFailure(source.error).status === 404 ? undefined : () => void source.refetch();
}
