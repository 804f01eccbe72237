import { combineSlices } from '@reduxjs/toolkit';
import { brand } from './appearance/brand';
import { preferences } from './appearance/preferences';
import { banners } from './live/banners';
import { counts } from './live/counts';
import { live } from './live/live-slice';
import { notices } from './notices/notices-slice';
import { releases } from './remotes/releases';
import { login } from './session/login-slice';
import { organizations } from './session/organizations-slice';
import { stagedReleases } from './session/staged-releases';
import { unconfirmedLogout } from './session/unconfirmed-logout';

export const reducer = combineSlices(
  login,
  unconfirmedLogout,
  organizations,
  preferences,
  brand,
  live,
  counts,
  banners,
  releases,
  stagedReleases,
  notices,
);
