import { useLocation } from '@redoubt/shared-ui';

/** From `/incidents/ID`, or a path below it. */
export function useIncidentId(): string {
  return useLocation().pathname.split('/')[2] ?? '';
}
