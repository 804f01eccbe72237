import type { FeedEventType } from '@redoubt/shared-contracts/events';
import type { FeedDestinationKind } from '@redoubt/shared-contracts/feed-destinations';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { Generated, GeneratedAlways } from 'kysely';
import type { Json, Tenant } from './columns';

export interface FeedTables {
  feed_events: Tenant & {
    /** The order of writing, which is not that of committing. */
    serial: GeneratedAlways<number>;
    id: Generated<string>;
    /** Its place in the feed, given after it has committed. */
    position: number | null;
    type: FeedEventType;
    at: Date;
    /** Of an alert. */
    variant: Variant | null;
    actor_name: string | null;
    description: string | null;
    note: string | null;
    /** A copy of the alert's, incident's or command's row. A migration that renames a column there must do so here. */
    subject: Json<Record<string, unknown>>;
  };
  /** One row: the last position that was given out. */
  feed_head: { position: number };
  feed_trims: Tenant & {
    /** Of the newest event that retention has removed. */
    position: number;
    /** The feed's head after that removal, which puts removals in order. */
    head: number;
  };
  feed_destinations: Tenant & {
    id: string;
    kind: FeedDestinationKind;
    label: string;
    enabled: boolean;
    address: string;
    all_customers: boolean;
    index: string;
    ca_certificate: string;
    client_certificate: string;
    token_sealed: string | null;
    client_key_sealed: string | null;
    /** The user or key that chose the address. */
    set_by_id: string | null;
    revision: number;
    created_at: Date;
    /** Of the last event that was delivered. */
    position: number;
    /** Set while a server pushes. */
    lease_id: string | null;
    /** No server begins a push before this: the end of the lease, or of the wait after a failure. */
    due_at: Date;
    failures: Generated<number>;
    failing_since: Date | null;
    last_error: string | null;
    last_delivered_at: Date | null;
    refused_count: Generated<number>;
    last_refusal: string | null;
    lost_count: Generated<number>;
    last_lost_at: Date | null;
  };
}
