/** Pushes are small hints that something changed. The data always comes from the API. */

export const LIVE_ACTIONS = ['create', 'update'] as const;
export type LiveAction = (typeof LIVE_ACTIONS)[number];

/** Sent on a channel that is being retired: ask `GET /live/channel` for the new one. */
export const CHANNEL_RETIRED = 'retired';

/** These have a twin for the wiper variant. */
const VARIANT_KINDS = [
  'alert',
  'agent',
  'poll',
  'crash_log',
  'suspicious_process',
  'performance_metrics',
] as const;
export type VariantKind = (typeof VARIANT_KINDS)[number];

export const LIVE_KINDS = [
  ...VARIANT_KINDS,
  ...VARIANT_KINDS.map((kind) => `wiper_${kind}` as const),
  ...([
    'organization',
    'api_key',
    'user',
    'command',
    'allow_list',
    'saved_view',
    'notification',
    'policy',
    'release',
    'incident',
    'rollout',
  ] as const),
];
export type LiveKind = (typeof LIVE_KINDS)[number];

/** Carries ids, counters and figures, never an endpoint's text. */
export interface LiveHint {
  kind: LiveKind;
  organization_id: string;
  /** Empty when too many changed to list. */
  entity_ids: string[];
}

/** The data of a `create` or `update` event. A removal is an update. */
export interface LiveMessage {
  hints: LiveHint[];
}
