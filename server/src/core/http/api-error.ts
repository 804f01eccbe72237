import type { FailureCode } from './failures';

/** An error response that the caller can act on. Any other error is our own fault. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly details: { field?: string; code?: FailureCode } = {},
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

export function badField(field: string, message: string): ApiError {
  return new ApiError(400, `${field}: ${message}`, { field });
}

/** The console ends the session on this, so it is never the answer to a typing mistake. */
export function unauthorized(code: FailureCode<401>, message: string): ApiError {
  return new ApiError(401, message, { code }, { 'www-authenticate': 'Bearer' });
}

export function forbidden(code: FailureCode<403>, message: string): ApiError {
  return new ApiError(403, message, { code });
}

export function notFound(what: string): ApiError {
  return new ApiError(404, `${what} was not found`);
}

export function conflict(code: FailureCode<409>, message: string): ApiError {
  return new ApiError(409, message, { code });
}
