/** Pushes are small hints that something changed. The API is the truth. */

export const LIVE_ACTIONS = ['create', 'update'] as const;
export type LiveAction = (typeof LIVE_ACTIONS)[number];

/** Sent on a channel that is being retired: ask `GET /live/channel` for the new one. */
export const CHANNEL_RETIRED = 'retired';

type VariantKind =
  'alert' | 'agent' | 'poll' | 'crash_log' | 'suspicious_process' | 'performance_metrics';

export type LiveKind =
  VariantKind | `wiper_${VariantKind}` | 'organization' | 'api_key' | 'user' | 'command';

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
