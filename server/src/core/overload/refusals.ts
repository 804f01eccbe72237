import { ApiError } from '../http/api-error';

/** With jitter, so that callers who were refused together do not retry together. */
function retryAfter(): Record<string, string> {
  return { 'retry-after': String(2 + Math.floor(Math.random() * 7)) };
}

/** 429 where the organization's own traffic is the cause, and 503 where everyone's is. */
export function overloaded(cause: 'organization' | 'server'): ApiError {
  const [status, code, what] =
    cause === 'organization'
      ? ([429, 'too_fast', 'The organization is sending faster than the server can store'] as const)
      : ([503, 'overloaded', 'The server has more to store than it can take'] as const);
  return new ApiError(status, `${what}. Send this again shortly.`, { code }, retryAfter());
}
