/**
 * Who may call each route about one client organization, "ours". `access/who-may.test.ts` holds every
 * route of the OpenAPI document against this table, so a new route needs its line here.
 */
const ABOVE = ['managing provider', 'platform'];
const ADMINS = ['admin', ...ABOVE];
const ANALYSTS = ['analyst', ...ADMINS];
const MEMBERS = ['viewer', ...ANALYSTS];
const READERS = [...MEMBERS, 'read key', 'write key'];
const RESPONDERS = [...ANALYSTS, 'write key'];

export const OUTSIDERS = [
  'another client',
  'another provider',
  "another client's key",
  "another client's agent",
];
const USERS = [...MEMBERS, 'another client', 'another provider'];
/** These routes answer about the caller's own reach, whatever organization is named. */
const USERS_AND_READING_KEYS = [...USERS, 'read key', 'write key', "another client's key"];
const AGENTS = ['agent', "another client's agent"];
export const EVERYONE = [
  ...new Set([...READERS, ...OUTSIDERS, 'anonymous', 'enroll key', 'ingest key', 'agent']),
];

const TABLE: [string[], string[]][] = [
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
      'PUT /clickwrap/accept',
      'PUT /update_password',
      'POST /reauthenticate',
      'POST /qrcode',
      'POST /verify_otp',
      'POST /setup_mfa',
      'POST /recovery_codes',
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
  [USERS_AND_READING_KEYS, ['GET /user/organizations', 'GET /organization/all']],
  [
    READERS,
    [
      'GET /agents',
      'GET /agents/count',
      'GET /alerts/grouped/paginated',
      'GET /alerts/grouped/count',
      'GET /alerts/grouped/{entity_id}',
      'GET /collapsed-alerts/paginated',
      'GET /collapsed-alerts/count',
      'GET /organization/logo',
      'GET /live/channel',
      'POST /live/auth',
    ],
  ],
  [RESPONDERS, ['POST /alerts/dismiss', 'POST /alerts/reopen']],
  [MEMBERS, ['GET /organization/{id}/user', 'GET /organization/sign_in_policy']],
  [
    ADMINS,
    [
      'PUT /organization',
      'GET /organization/brand',
      'PUT /organization/brand',
      'POST /organization/logo',
      'DELETE /organization/logo',
      'POST /oauth/test',
      'GET /organization/identity_provider',
      'POST /organization/identity_provider',
      'DELETE /organization/identity_provider',
      'PUT /organization/sign_in_policy',
      'GET /organization/{id}/api_keys',
      'POST /organization/{id}/api_keys',
      'DELETE /organization/{id}/api_keys',
      'GET /organization/{id}/access_export',
      'POST /organization/{id}/user',
      'PUT /organization/{id}/user',
      'DELETE /organization/{id}/user',
      'POST /organization/{id}/user/import',
      'POST /organization/{id}/user/resend',
      'POST /organization/{id}/user/reset_mfa',
      'GET /organization/{id}/user/{user_id}/footprint',
    ],
  ],
  [ABOVE, ['POST /organization', 'DELETE /organization/{id}']],
  [['platform'], ['GET /platform/staff', 'PUT /platform/employee']],
  [['enroll key', "another client's key"], ['POST /agent/v1/enroll']],
  [AGENTS, ['POST /agent/v1/poll', 'POST /agent/v1/reports']],
];

export const WHO_MAY: Record<string, string[]> = Object.fromEntries(
  TABLE.flatMap(([callers, routes]) => routes.map((route) => [route, callers])),
);
