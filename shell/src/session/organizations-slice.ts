import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import { createSlice, isAnyOf, type PayloadAction } from '@reduxjs/toolkit';
import { login } from './login-slice';

interface OrganizationsState {
  /** Every one that the user can enter, by name. */
  list: OrganizationSummary[];
  /** This tab's. */
  currentId: string | null;
}

const initialState: OrganizationsState = { list: [], currentId: null };
const byName = new Intl.Collator(undefined, { numeric: true });

export const organizations = createSlice({
  name: 'organizations',
  initialState,
  reducers: {
    entered(state, { payload }: PayloadAction<string>) {
      state.currentId = payload;
    },
  },
  extraReducers: (builder) =>
    builder
      .addCase(login.actions.loaded, ({ currentId }, { payload }) => ({
        list: payload.organizations.toSorted((left, right) =>
          byName.compare(left.name, right.name),
        ),
        currentId: payload.organizations.some(({ entity_id }) => entity_id === currentId)
          ? currentId
          : payload.defaultOrganization,
      }))
      .addMatcher(isAnyOf(login.actions.loading, login.actions.signedOut), () => initialState),
});
