import type { AlertGroup, CollapsedAlert, DismissBody } from '@redoubt/shared-contracts/alerts';
import type { Total } from '@redoubt/shared-contracts/envelope';
import type { Query } from '@redoubt/shared-contracts/host';
import { announce, createRemoteApi, follows } from '@redoubt/shared-ui/workbench';

const FINDINGS_IN_DRAWER = 25;

export const api = createRemoteApi(['alert', 'agent', 'poll']).injectEndpoints({
  endpoints: (build) => ({
    groups: build.query<AlertGroup[], Query>({
      query: (query) => ({ path: '/alerts/grouped/paginated', query }),
      providesTags: follows('alert'),
    }),
    groupCount: build.query<Total, Query>({
      query: (query) => ({ path: '/alerts/grouped/count', query }),
      providesTags: follows('alert'),
    }),
    group: build.query<AlertGroup, string>({
      query: (id) => ({ path: `/alerts/grouped/${encodeURIComponent(id)}` }),
      providesTags: follows('alert'),
    }),
    findings: build.query<CollapsedAlert[], string>({
      query: (group_id) => ({
        path: '/collapsed-alerts/paginated',
        query: { group_id, per_page: FINDINGS_IN_DRAWER },
      }),
      providesTags: follows('alert'),
    }),
    agentCount: build.query<Total, Query>({
      query: (query) => ({ path: '/agents/count', query }),
      providesTags: follows('agent', 'poll'),
    }),
    dismiss: build.mutation<AlertGroup, AlertGroup>({
      query: ({ entity_id, count, organization_id }) => ({
        method: 'POST',
        path: '/alerts/dismiss',
        organization: organization_id,
        body: { entity_id, seen_count: count } satisfies DismissBody,
      }),
      onQueryStarted: announce('alert'),
    }),
    reopen: build.mutation<AlertGroup, AlertGroup>({
      query: ({ entity_id, organization_id }) => ({
        method: 'POST',
        path: '/alerts/reopen',
        organization: organization_id,
        body: { entity_id },
      }),
      onQueryStarted: announce('alert'),
    }),
  }),
});
