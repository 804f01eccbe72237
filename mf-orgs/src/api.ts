import { createRemoteApi } from '@redoubt/shared-ui/workbench';

/** Each feature folder adds its own endpoints. */
export const api = createRemoteApi([
  'organization',
  'api_key',
  'user',
  'alert',
  'wiper_alert',
  'agent',
]);
