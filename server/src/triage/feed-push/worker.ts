import { defaultMaxListeners, setMaxListeners } from 'node:events';
import type { Services } from '../../core/services';
import { SECOND } from '../../core/time';
import { numberEvents } from '../feed/numbering';
import { HAS_UNDELIVERED } from './coverage';
import { pushRound } from './push';

const INTERVAL = SECOND;
/** In one process. Rounds spend most of their time waiting for the receiver. */
const MAX_ROUNDS = 50;

/** The longest waiting first. */
async function dueDestinations(services: Services): Promise<string[]> {
  const due = services.database.unscoped
    .selectFrom('feed_destinations as d')
    .innerJoin('organizations as owner', 'owner.id', 'd.organization_id')
    .select('d.id')
    .where('owner.deleted_at', 'is', null)
    .where('enabled', '=', true)
    .where('due_at', '<=', services.now());
  if (!(await due.limit(1).executeTakeFirst())) return [];
  await numberEvents(services);
  const rows = await due.where(HAS_UNDELIVERED).orderBy('due_at').execute();
  return rows.map(({ id }) => id);
}

/** Every server runs this. What it gives stops it, once the rounds under way have given up their leases. */
export function startFeedPush(services: Services): () => Promise<void> {
  // Each round listens for the stop, and Node would take so many for a leak.
  setMaxListeners(defaultMaxListeners + MAX_ROUNDS, services.stopping);
  const rounds = new Map<string, Promise<void>>();
  let search: Promise<void> | undefined;
  const warn = (err: unknown): void => services.log.warn({ err }, 'Pushing the feed failed');

  async function startRounds(): Promise<void> {
    for (const id of await dueDestinations(services)) {
      if (rounds.size >= MAX_ROUNDS || services.stopping.aborted) return;
      if (rounds.has(id)) continue;
      rounds.set(
        id,
        pushRound(services, id)
          .catch(warn)
          .finally(() => rounds.delete(id)),
      );
    }
  }

  const timer = setInterval(() => {
    search ??= startRounds()
      .catch(warn)
      .finally(() => (search = undefined));
  }, INTERVAL);
  return async () => {
    clearInterval(timer);
    await search;
    await Promise.all(rounds.values());
  };
}
