import type { Agent } from '@redoubt/shared-contracts/agents';
import type { ApiKey, SaveApiKeyBody } from '@redoubt/shared-contracts/api-keys';
import type { Total } from '@redoubt/shared-contracts/envelope';
import type { Query } from '@redoubt/shared-contracts/host';
import { announce, createRemoteApi, follows } from '@redoubt/shared-ui/workbench';

export const api = createRemoteApi(['agent', 'poll', 'alert', 'api_key']).injectEndpoints({
  endpoints: (build) => ({
    agents: build.query<Agent[], Query>({
      query: (query) => ({ path: '/agents', query }),
      providesTags: follows('agent', 'poll', 'alert'),
    }),
    agentCount: build.query<Total, Query>({
      query: (query) => ({ path: '/agents/count', query }),
      providesTags: follows('agent', 'poll'),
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
