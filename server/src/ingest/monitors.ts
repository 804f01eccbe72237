/**
 * The rules remember what they have been shown, so each host's last batches are kept in a journal.
 * Any process can rebuild a host's monitor from it. Those in memory only save that work.
 */
import {
  HASH_KEPT_MS,
  isTelling,
  Monitor,
  type Judgement,
  type ShippedEvent,
} from '@redoubt/detection/shipped';
import { ofAgent } from '../agents/lock';
import type { Database, Queries } from '../database/database';
import type { Row } from '../database/tables';
import { json } from '../database/text';

const FORMAT = 1;
const JOURNALLED_EVENTS = 10_000;
/** In all the monitors of one process. Each event takes about a kilobyte. */
const MOST_HELD_EVENTS = 100_000;
/** What an empty monitor takes, in events. */
const OVERHEAD = 10;
/** What an event takes that is kept only as possible damage. */
const UNSCORED_WEIGHT = 1 / 4;

interface Held {
  monitor: Monitor;
  /** In the host's journal. */
  position: number;
  weight: number;
}

export interface Showing {
  events: ShippedEvent[];
  sensitivity: string;
  at: Date;
}

export class Monitors {
  /** The one that was used last is last. */
  private readonly held = new Map<string, Held>();
  private weight = 0;

  constructor(private readonly database: Pick<Database, 'afterCommit'>) {}

  /** The host must be locked, and the caller stores the new position on it. */
  async judge(
    tx: Queries,
    host: Row<'agents'>,
    showing: Showing,
  ): Promise<Judgement & { position: number }> {
    const { sensitivity } = showing;
    const events = showing.events.filter(
      (each) => each.kind !== 'process.started' || isTelling(each),
    );
    const [first] = events;
    if (!first)
      return { findings: [], damage: [], counted: new Set(), position: host.journal_position };

    // The others would push what the rules need out of the journal.
    const telling = events.filter(isTelling);
    const held = await this.caughtUp(tx, host, first.at);
    const judgement = held.monitor.judge(events, sensitivity);
    const position = host.journal_position + telling.length;
    await this.journal(tx, host, { ...showing, events: telling }, position);
    const added = telling.length + (events.length - telling.length) * UNSCORED_WEIGHT;
    // After a rollback it has seen what the journal has not, and is not kept.
    this.database.afterCommit(() =>
      this.keep(host.id, { ...held, position, weight: held.weight + added }),
    );
    return { ...judgement, position };
  }

  private async journal(
    tx: Queries,
    host: Row<'agents'>,
    { events, sensitivity, at }: Showing,
    position: number,
  ): Promise<void> {
    const last = events.at(-1);
    if (!last) return;
    await tx
      .with('trimmed', (db) =>
        db
          .deleteFrom('ingest_journal')
          .where(ofAgent(host))
          .where('position', '<=', position - JOURNALLED_EVENTS),
      )
      .insertInto('ingest_journal')
      .values({
        organization_id: host.organization_id,
        agent_id: host.id,
        position,
        format: FORMAT,
        sensitivity,
        events: json(events),
        ended_ms: last.at,
        received_at: at,
      })
      .execute();
  }

  private async caughtUp(tx: Queries, host: Row<'agents'>, from: number): Promise<Held> {
    const kept = this.take(host.id);
    if (kept?.position === host.journal_position) return kept;
    // One that is ahead of the journal is from before a backup was restored.
    const isBehind = kept && kept.position < host.journal_position;
    const held = isBehind ? kept : { monitor: new Monitor(), position: 0, weight: OVERHEAD };
    const missed = await tx
      .selectFrom('ingest_journal')
      .select(['events', 'sensitivity'])
      .where(ofAgent(host))
      .where('position', '>', held.position)
      .where('format', '=', FORMAT)
      .where('ended_ms', '>=', from - HASH_KEPT_MS)
      .orderBy('position')
      .execute();
    // Their findings were stored when they came.
    for (const { events, sensitivity } of missed) {
      held.monitor.judge(events, sensitivity);
      held.weight += events.length;
    }
    return held;
  }

  private take(id: string): Held | undefined {
    const held = this.held.get(id);
    this.held.delete(id);
    this.weight -= held?.weight ?? 0;
    return held;
  }

  private keep(id: string, held: Held): void {
    this.take(id);
    this.held.set(id, held);
    this.weight += held.weight;
    for (const oldest of this.held.keys()) {
      if (this.weight <= MOST_HELD_EVENTS) break;
      this.take(oldest);
    }
  }
}
