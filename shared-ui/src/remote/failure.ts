import type { ApiFailure } from '@redoubt/shared-contracts/host';

/** Turns anything thrown into plain data that a store can hold and a screen can show. */
export function toFailure(error: unknown): ApiFailure {
  if (typeof error !== 'object' || error === null) return { status: 0, message: String(error) };
  const {
    status = 0,
    message = 'Something went wrong.',
    field,
    code,
  } = error as Partial<ApiFailure>;
  // The server leads with its own name for the field, which is not for people.
  const lead = `${field}: `;
  const plain = field && message.startsWith(lead) ? message.slice(lead.length) : message;
  return { status, message: plain, field, code };
}
