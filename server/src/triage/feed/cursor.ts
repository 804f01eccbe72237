/** A cursor is checked, not signed: it grants nothing, and has to outlast a rotation of the key. */
import { createHash } from 'node:crypto';
import { ApiError } from '../../core/http/api-error';
import type { FailureCode } from '../../core/http/failures';

export interface Place {
  position: number;
  /**
   * Customers keep events for different times, so a reader from the start passes places at which some
   * were removed before it came. This is the `head` of the latest such removal, or 0.
   */
  knownTrim: number;
}

const FORM = /^(\d{16})-(\d{1,16})-[0-9a-f]{12}$/;

/** `feed` names the organization and the scope, in which alone the cursor holds. */
export function writeCursor(feed: string, { position, knownTrim }: Place): string {
  const place = `${String(position).padStart(16, '0')}-${knownTrim}`;
  const check = createHash('sha256').update(`${feed} ${place}`).digest('hex');
  return `${place}-${check.slice(0, 12)}`;
}

export function badCursor(code: FailureCode<400>, message: string): ApiError {
  return new ApiError(400, `after: ${message}`, { field: 'after', code });
}

export function readCursor(feed: string, cursor: string): Place {
  const [, position, knownTrim] = FORM.exec(cursor) ?? [];
  if (!position) {
    throw badCursor(
      'cursor_invalid',
      'This is not a cursor. Give the cursor of an event, or leave it out to read from the start',
    );
  }
  const place = { position: Number(position), knownTrim: Number(knownTrim) };
  if (writeCursor(feed, place) === cursor) return place;
  throw badCursor(
    'cursor_foreign',
    'This cursor was given for another organization or scope, or has been altered',
  );
}
