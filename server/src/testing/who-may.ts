/**
 * Who may call each route about one client organization, "ours". `access/who-may.test.ts` holds every
 * route of the OpenAPI document against this table, so a new route needs its line here.
 */
import {
  ABOVE,
  ADMINS,
  EVERYONE,
  MANAGE_KEYS,
  MANAGERS,
  MEMBERS,
  READERS,
  USERS,
  USERS_AND_READING_KEYS,
  type RouteTable,
} from './callers';
import { DAMAGE_ROUTES } from './damage';
import { FEED_ROUTES } from './feed';
import { FLEET_ROUTES } from './fleet';
import { INCIDENT_ROUTES } from './incidents';
import { OVERVIEW_ROUTES } from './overview';
import { POLICY_ROUTES } from './policies';
import { RELEASE_ROUTES } from './releases';
import { ROLLOUT_ROUTES } from './rollouts';
import { TRIAGE_ROUTES } from './triage';

const TABLE: RouteTable = [
  [
    EVERYONE,
    [
      'GET /openapi.json',
      'GET /brand',
      'GET /clickwrap',
      'POST /setup',
      'POST /login',
      'POST /login_mfa',
      'POST /verify_recovery_code',
      'POST /signup',
      'POST /resend_confirmation',
      'POST /verify/{token}/{uidb}',
      'POST /link/check',
      'POST /reset_password',
      'POST /reset_password/{token}/{uidb}',
      'POST /session/end',
      'POST /session/link',
      'POST /session/login/{token}/{uidb}',
      'POST /session/reset_password/{token}/{uidb}',
      'POST /invitation/preview',
      'POST /invitation/accept',
      'POST /auth/get-sso-info',
      'POST /oauth/login',
      'GET /social/{provider}/authorization',
      'POST /social/{provider}',
    ],
  ],
  [
    USERS,
    [
      'GET /user',
      'PUT /user',
      'PUT /clickwrap/accept',
      'PUT /user/profile_image',
      'DELETE /user/profile_image',
      'PUT /update_password',
      'POST /reauthenticate',
      'POST /qrcode',
      'POST /verify_otp',
      'POST /setup_mfa',
      'POST /recovery_codes',
      'POST /replace_mfa/qrcode',
      'POST /replace_mfa',
      'GET /sessions',
      'DELETE /sessions/{entity_id}',
      'POST /session/renew',
      'GET /social',
      'DELETE /social/{entity_id}',
      'POST /oauth/link',
      'POST /social/{provider}/link',
      'GET /organization/deleted',
      'POST /organization/{id}/restore',
      'POST /logout',
    ],
  ],
  [
    [...USERS_AND_READING_KEYS, ...MANAGE_KEYS],
    ['GET /user/organizations', 'GET /organization/all'],
  ],
  [
    READERS,
    ['GET /organization/logo', 'GET /reports/monthly', 'GET /live/channel', 'POST /live/auth'],
  ],
  [[...MEMBERS, ...MANAGE_KEYS], ['GET /organization/{id}/user']],
  [MEMBERS, ['GET /organization/sign_in_policy']],
  [
    ADMINS,
    [
      'GET /organization/brand',
      'PUT /organization/brand',
      'POST /organization/logo',
      'DELETE /organization/logo',
      'POST /oauth/test',
      'GET /organization/identity_provider',
      'GET /organization/identity_provider/redirect_uris',
      'POST /organization/identity_provider',
      'DELETE /organization/identity_provider',
      'PUT /organization/sign_in_policy',
      'GET /organization/{id}/access_export',
      'POST /organization/{id}/user/import',
      'POST /organization/{id}/user/reset_mfa',
      'GET /organization/{id}/user/{user_id}/footprint',
      'GET /organization/{id}/provider_footprint',
      'POST /organization/{id}/user/import/preview',
    ],
  ],
  [
    MANAGERS,
    [
      'PUT /organization',
      'GET /organization/{id}/api_keys',
      'POST /organization/{id}/api_keys',
      'DELETE /organization/{id}/api_keys',
      'POST /organization/{id}/user',
      'PUT /organization/{id}/user',
      'DELETE /organization/{id}/user',
      'POST /organization/{id}/user/resend',
    ],
  ],
  [['manage key'], ['GET /configuration', 'POST /configuration/plan', 'POST /configuration/apply']],
  [
    [...ABOVE, "provider's manage key"],
    ['POST /organization', 'DELETE /organization/{id}'],
  ],
  [['platform'], ['GET /platform/staff', 'PUT /platform/employee']],
  ...RELEASE_ROUTES,
  ...FLEET_ROUTES,
  ...ROLLOUT_ROUTES,
  ...TRIAGE_ROUTES,
  ...DAMAGE_ROUTES,
  ...INCIDENT_ROUTES,
  ...FEED_ROUTES,
  ...OVERVIEW_ROUTES,
  ...POLICY_ROUTES,
];

export const WHO_MAY: Record<string, string[]> = Object.fromEntries(
  TABLE.flatMap(([callers, routes]) => routes.map((route) => [route, callers])),
);
