/** What the kinds of destination have in common. */
import type { Row } from '../../core/database/tables';
import type { Guard } from '../../core/outbound/guard';
import type { OcsfEvent } from './ocsf';

export type Destination = Row<'feed_destinations'>;

export interface Receiver {
  guard: Guard;
  destination: Destination;
  /** Splunk's token, or the key of a client certificate. */
  secret: string | undefined;
  /** The console's own host name. */
  sender: string;
  /** What is sent in place of an event that is refused for good. */
  noticeFor: (event: OcsfEvent, reason: string) => OcsfEvent;
  signal: AbortSignal;
}

/** Resolves once every event counts as delivered, with a sentence on each that was refused for good. */
export type Send = (
  receiver: Receiver,
  pages: AsyncIterable<OcsfEvent[]> | OcsfEvent[][],
) => Promise<string[]>;
