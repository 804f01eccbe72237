import type { Agent } from '@redoubt/shared-contracts/agents';
import type { ApiKey, SaveApiKeyBody } from '@redoubt/shared-contracts/api-keys';
import type { Query } from '@redoubt/shared-contracts/host';
import { screensApi } from '@redoubt/shared-screens/data';
import { announce, follows } from '@redoubt/shared-ui/workbench';

export const api = screensApi.injectEndpoints({
  endpoints: (build) => ({
    agents: build.query<Agent[], Query>({
      query: (query) => ({ path: '/agents', query }),
      providesTags: follows('agent', 'poll', 'alert'),
    }),
    keys: build.query<ApiKey[], string>({
      query: (organization) => ({ path: `/organization/${organization}/api_keys` }),
      providesTags: follows('api_key'),
    }),
    createKey: build.mutation<ApiKey, SaveApiKeyBody & { organization: string }>({
      query: ({ organization, ...body }) => ({
        method: 'POST',
        path: `/organization/${organization}/api_keys`,
        body,
      }),
      onQueryStarted: announce('api_key'),
    }),
  }),
});
