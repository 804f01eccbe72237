import type { AgentRelease } from '@redoubt/shared-contracts/downloads';
import { api } from '../api';

export const downloadsApi = api.injectEndpoints({
  endpoints: (build) => ({
    release: build.query<AgentRelease, void>({ query: () => ({ path: '/downloads' }) }),
  }),
});
