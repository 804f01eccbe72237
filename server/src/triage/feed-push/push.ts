/** One round of a destination's push, under a lease that another server takes over once it has run out. */
import { randomUUID } from 'node:crypto';
import { sql, type UpdateObject, type UpdateQueryBuilder, type UpdateResult } from 'kysely';
import type { Tables } from '../../core/database/tables';
import type { Services } from '../../core/services';
import { after, MINUTE, SECOND } from '../../core/time';
import type { Source } from '../alerts/ocsf';
import { readStored } from '../feed/stored';
import { coveredBy } from './coverage';
import { feedEventToOcsf, type OcsfEvent } from './ocsf';
import type { Destination } from './receiver';
import { explainFailure, sendTo } from './send';

const LEASE = { length: 10 * SECOND, renewal: 2 * SECOND };
/** A round that fails is sent again whole. */
const ROUND = { pages: 20, pageSize: 250 };
const MAX_RETRY_DELAY = MINUTE;

type Changes = UpdateObject<Tables, 'feed_destinations'>;
type Update = UpdateQueryBuilder<Tables, 'feed_destinations', 'feed_destinations', UpdateResult>;

function takeLease({ database, now }: Services, id: string): Promise<Destination | undefined> {
  return database.unscoped
    .updateTable('feed_destinations')
    .set({ lease_id: randomUUID(), due_at: after(now(), LEASE.length) })
    .where('id', '=', id)
    .where('enabled', '=', true)
    .where('due_at', '<=', now())
    .returningAll()
    .executeTakeFirst();
}

function whileLeased({ database }: Services, { id, lease_id }: Destination): Update {
  return database.unscoped
    .updateTable('feed_destinations')
    .where('id', '=', id)
    .where('lease_id', '=', lease_id);
}

/** Only a destination that is as it was when the round began. */
async function changeUnlessEdited(
  services: Services,
  destination: Destination,
  changes: Changes,
): Promise<boolean> {
  const { numUpdatedRows } = await whileLeased(services, destination)
    .set(changes)
    .where('revision', '=', destination.revision)
    .where('enabled', '=', true)
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

/** Its signal aborts when the lease is lost, the destination is changed or the server stops. */
function keepLease(
  services: Services,
  destination: Destination,
): { signal: AbortSignal; stop: () => void } {
  const ended = new AbortController();
  const abort = (): void => ended.abort();
  const timer = setInterval(() => {
    changeUnlessEdited(services, destination, { due_at: after(services.now(), LEASE.length) }).then(
      (isKept) => isKept || abort(),
      abort,
    );
  }, LEASE.renewal);
  services.stopping.addEventListener('abort', abort);
  if (services.stopping.aborted) abort();
  return {
    signal: ended.signal,
    stop() {
      clearInterval(timer);
      services.stopping.removeEventListener('abort', abort);
    },
  };
}

/** Gives what there is to record. */
async function sendRound(
  services: Services,
  destination: Destination,
  signal: AbortSignal,
): Promise<Changes> {
  const { database, now } = services;
  const ids = await coveredBy(database.unscoped, destination);
  let { position } = destination;
  async function* pagesFrom(source: Source): AsyncGenerator<OcsfEvent[]> {
    for (let pages = 0; pages < ROUND.pages; pages++) {
      const page = await database.scoped(ids, (tx) =>
        readStored(tx, ids, position, ROUND.pageSize),
      );
      position = page.at(-1)?.position ?? position;
      if (page.length) yield page.map((event) => feedEventToOcsf(event, source));
      if (page.length < ROUND.pageSize) return;
    }
  }
  const refusals = await sendTo(services, destination, signal, pagesFrom);
  if (position === destination.position) return {};
  return {
    position,
    last_delivered_at: now(),
    failures: 0,
    failing_since: null,
    last_error: null,
    refused_count: sql`refused_count + ${refusals.length}`,
    last_refusal: refusals.at(-1),
  };
}

function failure(
  services: Services,
  { failures, failing_since }: Destination,
  error: unknown,
): Changes {
  const at = services.now();
  return {
    lease_id: null,
    due_at: after(at, Math.min(SECOND * 2 ** failures, MAX_RETRY_DELAY)),
    failures: failures + 1,
    failing_since: failing_since ?? at,
    last_error: explainFailure(services, error),
  };
}

/** Does nothing if the destination is not due, or another server is pushing it. */
export async function pushRound(services: Services, id: string): Promise<void> {
  const destination = await takeLease(services, id);
  if (!destination) return;
  const { signal, stop } = keepLease(services, destination);
  let progress: Changes = {};
  try {
    progress = await sendRound(services, destination, signal).finally(stop);
  } catch (error) {
    if (!signal.aborted)
      await changeUnlessEdited(services, destination, failure(services, destination, error));
  }
  await whileLeased(services, destination)
    .set({ ...progress, lease_id: null, due_at: services.now() })
    .execute();
}
