/** The callers of `who-may.ts`, as they stand to one client organization. */
export const ABOVE = ['managing provider', 'platform'];
export const ADMINS = ['admin', ...ABOVE];
/** Its provider's analyst, who is limited to it. */
export const LIMITED_TO_OURS = 'analyst limited to ours';
/** Its provider's staff, who are limited to another customer or to none. */
export const LIMITED_TO_OTHERS = ['analyst limited to another', 'viewer limited to none'];
export const ANALYSTS = ['analyst', LIMITED_TO_OURS, ...ADMINS];
export const MEMBERS = ['viewer', ...ANALYSTS];
export const READERS = [...MEMBERS, 'read key', 'write key'];
export const RESPONDERS = [...ANALYSTS, 'write key'];

/** Ours, and our provider's. */
export const MANAGE_KEYS = ['manage key', "provider's manage key"];
export const MANAGERS = [...ADMINS, ...MANAGE_KEYS];
export const CONFIGURATION_READERS = [...READERS, ...MANAGE_KEYS];
export const OUTSIDERS = [
  'another client',
  'another provider',
  "another client's key",
  "another client's agent",
  ...LIMITED_TO_OTHERS,
];
export const USERS = [...MEMBERS, 'another client', 'another provider', ...LIMITED_TO_OTHERS];
/** These routes answer about the caller's own reach, whatever organization is named. */
export const USERS_AND_READING_KEYS = [...USERS, 'read key', 'write key', "another client's key"];
export const AGENTS = ['agent', "another client's agent"];
export const EVERYONE = [
  ...new Set([
    ...CONFIGURATION_READERS,
    ...OUTSIDERS,
    'anonymous',
    'enroll key',
    'ingest key',
    'publish key',
    'agent',
  ]),
];

export type RouteTable = [callers: string[], routes: string[]][];
