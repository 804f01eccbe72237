import type {
  IdentityProvider,
  SaveIdentityProviderBody,
  SignInPolicy,
} from '@redoubt/shared-contracts/identity';
import { announce, follows } from '@redoubt/shared-ui/workbench';
import { api } from '../api';

export const PROVIDER = '/organization/identity_provider';
const POLICY = '/organization/sign_in_policy';

export const signInApi = api.injectEndpoints({
  endpoints: (build) => ({
    identityProvider: build.query<IdentityProvider | null, string>({
      query: (organization_id) => ({ path: PROVIDER, query: { organization_id } }),
      providesTags: follows('organization'),
    }),
    redirectUris: build.query<string[], void>({
      query: () => ({ path: `${PROVIDER}/redirect_uris` }),
      providesTags: follows('organization'),
    }),
    saveIdentityProvider: build.mutation<IdentityProvider, SaveIdentityProviderBody>({
      query: (body) => ({ method: 'POST', path: PROVIDER, body }),
      onQueryStarted: announce('organization'),
    }),
    removeIdentityProvider: build.mutation<unknown, string>({
      query: (organization_id) => ({
        method: 'DELETE',
        path: PROVIDER,
        query: { organization_id },
      }),
      onQueryStarted: announce('organization'),
    }),
    signInPolicy: build.query<SignInPolicy, void>({
      query: () => ({ path: POLICY }),
      providesTags: follows('organization'),
    }),
    saveSignInPolicy: build.mutation<SignInPolicy, SignInPolicy>({
      query: (body) => ({ method: 'PUT', path: POLICY, body }),
      onQueryStarted: announce('organization'),
    }),
  }),
});
