import type { ApiKey, SaveApiKeyBody } from '@redoubt/shared-contracts/api-keys';
import { announce, follows } from '@redoubt/shared-ui/workbench';
import { api } from '../api';

export const keysOf = (organization: string): string => `/organization/${organization}/api_keys`;

export const keysApi = api.injectEndpoints({
  endpoints: (build) => ({
    keys: build.query<ApiKey[], string>({
      query: (organization) => ({ path: keysOf(organization) }),
      providesTags: follows('api_key'),
    }),
    saveKey: build.mutation<ApiKey, SaveApiKeyBody & { organization: string }>({
      query: ({ organization, ...body }) => ({ method: 'POST', path: keysOf(organization), body }),
      onQueryStarted: announce('api_key'),
    }),
    deleteKey: build.mutation<unknown, Pick<ApiKey, 'entity_id' | 'organization_id'>>({
      query: ({ organization_id, entity_id }) => ({
        method: 'DELETE',
        path: keysOf(organization_id),
        body: { entity_id },
      }),
      onQueryStarted: announce('api_key'),
    }),
  }),
});
