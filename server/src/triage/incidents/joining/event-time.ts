import { INCIDENT_LIMITS, NOTABLE_SKEW_MS } from '@redoubt/shared-contracts/limits';
import { DAY, HOUR } from '../../../core/time';

export const JOIN_WINDOW = INCIDENT_LIMITS.joinHours * HOUR;

/**
 * An event's own time, corrected by its host's skew, in epoch milliseconds. One that is after its
 * arrival, or very long before, comes from a wrong clock, and its arrival stands in for it.
 */
export function eventTime(
  own: string,
  skewMs: number,
  receivedAt: Date,
): { ms: number; isClockWrong: boolean } {
  const ms = Date.parse(own) - skewMs;
  const age = receivedAt.getTime() - ms;
  return age > -NOTABLE_SKEW_MS && age < INCIDENT_LIMITS.believedDays * DAY
    ? { ms, isClockWrong: false }
    : { ms: receivedAt.getTime(), isClockWrong: true };
}
