import { usePreferences } from '../preferences';

/** The user's display zone, as the API's `time_zone` takes it. */
export function useZoneName(): string {
  const { timeZone } = usePreferences();
  return timeZone === 'utc' ? 'UTC' : Intl.DateTimeFormat().resolvedOptions().timeZone;
}
