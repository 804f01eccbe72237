import type { Brand, StoredBrand } from '@redoubt/shared-contracts/branding';
import type {
  OrganizationLogo,
  OrganizationSummary,
} from '@redoubt/shared-contracts/organizations';
import { announce, follows } from '@redoubt/shared-ui/workbench';
import { api } from '../api';

/** A provider has a whole brand; a managed client may only put its own logo on it. */
export function canBeBranded({
  organization_type,
  is_managed,
  role,
}: OrganizationSummary): boolean {
  return role === 'admin' && (organization_type === 'mssp' || is_managed);
}

const read = { providesTags: follows('organization') };
const announced = { onQueryStarted: announce('organization') };

export const brandApi = api.injectEndpoints({
  endpoints: (build) => ({
    brand: build.query<Brand | null, string>({
      query: (organization_id) => ({ path: '/brand', query: { organization_id } }),
      ...read,
    }),
    brandSettings: build.query<StoredBrand, void>({
      query: () => ({ path: '/organization/brand' }),
      ...read,
    }),
    logo: build.query<OrganizationLogo, string>({
      query: (organization_id) => ({ path: '/organization/logo', query: { organization_id } }),
      ...read,
    }),
    saveBrand: build.mutation<StoredBrand, Partial<StoredBrand>>({
      query: (body) => ({ method: 'PUT', path: '/organization/brand', body }),
      ...announced,
    }),
    /** An empty file removes the logo. */
    saveLogo: build.mutation<
      OrganizationLogo,
      { organization_id: string; file: string; revision: number }
    >({
      query: ({ file, ...which }) =>
        file
          ? { method: 'POST', path: '/organization/logo', body: { ...which, file } }
          : { method: 'DELETE', path: '/organization/logo', query: which },
      ...announced,
    }),
  }),
});
