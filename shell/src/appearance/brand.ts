/** The console's brand: that of the tab's organization or, when signed out, the last one used. */
import type { Brand } from '@redoubt/shared-contracts/branding';
import type {
  OrganizationLogo,
  OrganizationSummary,
} from '@redoubt/shared-contracts/organizations';
import { createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { call, put, select, takeLatest, type SagaGenerator } from 'typed-redux-saga';
import type { Services } from '../core/services';
import { login } from '../session/login-slice';
import { organizations } from '../session/organizations-slice';
import { pendingStep, selectSession } from '../session/selectors';
import { brandOrganization, storeBrandOrganization } from './brand-storage';

interface BrandState {
  /** Nothing is rendered until this is true, so that a branded customer never sees our name. */
  known: boolean;
  brand: Brand | null;
}

export const brand = createSlice({
  name: 'brand',
  initialState: (): BrandState => ({ known: false, brand: null }),
  reducers: {
    found: (_state, { payload }: PayloadAction<Brand | null>) => ({ known: true, brand: payload }),
  },
});

export function selectBrand(state: { brand: BrandState }): Brand | null {
  return state.brand.brand;
}

export function selectIsBrandKnown(state: { brand: BrandState }): boolean {
  return state.brand.known;
}

/** A failure is logged, and the default is used. */
function logFailure(path: string): (error: unknown) => null {
  return (error) => {
    console.warn(`${path} could not be loaded.`, error);
    return null;
  };
}

function fetchBrand({ api }: Services, organization: string): Promise<Brand | null> {
  const path = '/brand';
  const query = { organization_id: organization };
  return api({ path, query, organization, quiet: true }).catch(logFailure(path));
}

function fetchLogo({ api }: Services, organization: string): Promise<OrganizationLogo | null> {
  const path = '/organization/logo';
  const query = { organization_id: organization };
  return api({ path, query, organization, quiet: true }).catch(logFailure(path));
}

async function brandOf(
  services: Services,
  organization: OrganizationSummary,
  hasAccess: boolean,
): Promise<Brand | null> {
  const { entity_id, is_managed, organization_type } = organization;
  if (!is_managed && organization_type !== 'mssp') return null;
  const [found, logo] = await Promise.all([
    fetchBrand(services, entity_id),
    hasAccess ? fetchLogo(services, entity_id) : null,
  ]);
  return found && { ...found, logo: logo ? logo.file : found.logo };
}

/** Before sign-in: the host name's brand comes first. */
function* brandAtStart(services: Services): SagaGenerator<Brand | null> {
  const organization = brandOrganization();
  if (services.config.brand || !organization) return services.config.brand;
  return yield* call(fetchBrand, services, organization);
}

export function* brandSaga(services: Services): SagaGenerator<void> {
  const { loaded, failed, signedOut } = login.actions;
  // A change to an organization reloads the session, and so arrives here too.
  yield* takeLatest([loaded, failed, signedOut, organizations.actions.entered], function* () {
    const { user, organization } = (yield* select(selectSession)) ?? {};
    const deleted = user?.deleted_organizations?.[0];
    if (deleted && !organization) {
      const last = yield* call(fetchBrand, services, deleted.entity_id);
      return yield* put(brand.actions.found(last ?? services.config.brand));
    }
    if (!user || !organization)
      return yield* put(brand.actions.found(yield* call(brandAtStart, services)));

    const found = yield* call(
      brandOf,
      services,
      organization,
      !pendingStep(user) && !organization.blocked_by,
    );
    const isPlatformStaff =
      user.is_employee || user.organizations.some((own) => own.organization_type === 'superadmin');
    storeBrandOrganization(found && !isPlatformStaff ? organization.entity_id : null);
    return yield* put(brand.actions.found(found ?? services.config.brand));
  });
}
