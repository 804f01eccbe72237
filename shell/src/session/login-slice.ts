import type { User } from '@redoubt/shared-contracts/auth';
import type { LoginType } from '@redoubt/shared-contracts/host';
import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import { createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { NORMAL_LOGIN } from './session-storage';

interface LoginState {
  isLoading: boolean;
  isLoggedIn: boolean;
  currentUser: User | null;
  loginType: LoginType;
  /** Kept outside `currentUser`, since a remote may replace that with a copy that lacks it. */
  logoutToken?: string;
  /** Why a stored session could not be checked. */
  failure: string | null;
  /** The user logged out, so the next to sign in is not taken back to their page. */
  loggedOutByUser: boolean;
}

export interface LoadedSession {
  user: User;
  loginType: LoginType;
  organizations: OrganizationSummary[];
  /** The organization to be in, unless the tab is in one already. */
  defaultOrganization: string | null;
}

const SIGNED_OUT: LoginState = {
  isLoading: false,
  isLoggedIn: false,
  currentUser: null,
  loginType: NORMAL_LOGIN,
  failure: null,
  loggedOutByUser: false,
};

export const login = createSlice({
  name: 'login',
  initialState: { ...SIGNED_OUT, isLoading: true },
  reducers: {
    loading: () => ({ ...SIGNED_OUT, isLoading: true }),
    loaded: (_state, { payload }: PayloadAction<LoadedSession>) => ({
      ...SIGNED_OUT,
      isLoggedIn: true,
      currentUser: payload.user,
      loginType: payload.loginType,
      logoutToken: payload.user.logout_token,
    }),
    userReplaced(state, { payload }: PayloadAction<User>) {
      state.currentUser = payload;
    },
    failed: (_state, { payload }: PayloadAction<string>) => ({ ...SIGNED_OUT, failure: payload }),
    signedOut: (_state, { payload }: PayloadAction<{ byUser: boolean }>) => ({
      ...SIGNED_OUT,
      loggedOutByUser: payload.byUser,
    }),
  },
});

export function selectLogin(state: { login: LoginState }): LoginState {
  return state.login;
}
