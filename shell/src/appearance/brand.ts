/** Whose brand the console wears: the tab's organization's or, signed out, the one last known. */
import type { Brand } from '@redoubt/shared-contracts/branding';
import type {
  OrganizationLogo,
  OrganizationSummary,
} from '@redoubt/shared-contracts/organizations';
import { createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { call, put, select, takeLatest, type SagaGenerator } from 'typed-redux-saga';

import { login } from '../session/login-slice';
import { organizations } from '../session/organizations-slice';
import { pendingStep, selectSession } from '../session/selectors';
import type { Services } from '../shell';
import { readText, writeText } from '../storage';

/** Holds an organization's id. It outlasts logout, so that the sign-in page keeps the brand. */
const REMEMBERED = 'brand';

interface BrandState {
  /** Nothing is drawn until then, so that a branded customer never glimpses our name. */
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

/** A failure is logged, and the default is used. */
function fetchFor<Data>(
  { request }: Services,
  path: string,
  organization_id: string,
): Promise<Data | null> {
  return request<Data>({
    path,
    query: { organization_id },
    organization: organization_id,
    quiet: true,
  }).catch((error: unknown) => {
    console.warn(`${path} could not be loaded.`, error);
    return null;
  });
}

async function brandOf(
  services: Services,
  organization: OrganizationSummary,
  mayEnter: boolean,
): Promise<Brand | null> {
  const { entity_id, is_managed, organization_type } = organization;
  if (!is_managed && organization_type !== 'mssp') return null;
  const [found, logo] = await Promise.all([
    fetchFor<Brand>(services, '/brand', entity_id),
    mayEnter ? fetchFor<OrganizationLogo>(services, '/organization/logo', entity_id) : null,
  ]);
  return found && { ...found, logo: logo ? logo.file : found.logo };
}

/** Before sign-in: the host name's brand, else the one that a mailed link names, else the last. */
function* brandAtStart(services: Services): SagaGenerator<Brand | null> {
  const linked = new URLSearchParams(window.location.search).get('brand');
  if (linked) writeText(REMEMBERED, linked);
  const organization = readText(REMEMBERED);
  if (services.config.brand || !organization) return services.config.brand;
  return yield* call(fetchFor<Brand>, services, '/brand', organization);
}

export function* brandSaga(services: Services): SagaGenerator<void> {
  const { loaded, failed, signedOut } = login.actions;
  // A change to an organization reloads the session, and so arrives here too.
  yield* takeLatest([loaded, failed, signedOut, organizations.actions.entered], function* () {
    const { user, organization } = (yield* select(selectSession)) ?? {};
    const deleted = user?.deleted_organizations?.[0];
    if (deleted && !organization) {
      const last = yield* call(fetchFor<Brand>, services, '/brand', deleted.entity_id);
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
    const visiting =
      user.is_employee || user.organizations.some((own) => own.organization_type === 'superadmin');
    writeText(REMEMBERED, found && !visiting ? organization.entity_id : null);
    return yield* put(brand.actions.found(found ?? services.config.brand));
  });
}
