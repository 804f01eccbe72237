import type { ProviderFootprint } from '@redoubt/shared-contracts/footprint';
import type {
  CreateOrganizationBody,
  DeletedOrganization,
  Organization,
  UpdateOrganizationBody,
} from '@redoubt/shared-contracts/organizations';
import { announce, follows } from '@redoubt/shared-ui/workbench';
import { api } from '../api';

export const organizationsApi = api.injectEndpoints({
  endpoints: (build) => ({
    organizations: build.query<Organization[], void>({
      query: () => ({ path: '/organization/all' }),
      providesTags: follows('organization', 'alert', 'wiper_alert', 'agent'),
    }),
    deleted: build.query<DeletedOrganization[], void>({
      query: () => ({ path: '/organization/deleted' }),
      providesTags: follows('organization'),
    }),
    providerFootprint: build.query<ProviderFootprint, string>({
      query: (id) => ({ path: `/organization/${id}/provider_footprint` }),
      keepUnusedDataFor: 0,
    }),
    deleteOrganization: build.mutation<unknown, string>({
      query: (id) => ({ method: 'DELETE', path: `/organization/${id}` }),
      onQueryStarted: announce('organization'),
    }),
    restoreOrganization: build.mutation<Organization, string>({
      query: (id) => ({ method: 'POST', path: `/organization/${id}/restore` }),
      onQueryStarted: announce('organization'),
    }),
    createOrganization: build.mutation<Organization, CreateOrganizationBody>({
      query: (body) => ({ method: 'POST', path: '/organization', body }),
      onQueryStarted: announce('organization'),
    }),
    updateOrganization: build.mutation<Organization, UpdateOrganizationBody>({
      query: (body) => ({
        method: 'PUT',
        path: '/organization',
        organization: body.entity_id,
        body,
      }),
      onQueryStarted: announce('organization'),
    }),
  }),
});
