import { noteSilentAgents } from './agents/silence';
import { expireCommands } from './commands/endings';
import { eraseDeleted } from './organizations/deletion';
import type { Services } from './services';
import { MINUTE } from './time';

const EXPIRING = ['sessions', 'one_time_tokens', 'attempts', 'signups'] as const;

/** Only frees space: every reader checks expiry itself, and any process may run this at any time. */
export async function removeExpired({ database, now }: Services): Promise<void> {
  for (const table of EXPIRING) {
    await database.unscoped.deleteFrom(table).where('expires_at', '<=', now()).execute();
  }
}

export function startHousekeeping(services: Services): () => void {
  const timer = setInterval(() => {
    Promise.all([removeExpired(services), eraseDeleted(services)]).catch((err: unknown) => {
      services.log.warn({ err }, 'What has expired could not be removed');
    });
  }, 15 * MINUTE);
  // Not at the start: after an outage, agents get a minute to come back before they count as silent.
  const fleetTimer = setInterval(() => {
    Promise.all([noteSilentAgents(services), expireCommands(services)]).catch((err: unknown) => {
      services.log.warn({ err }, 'Silent agents and expired commands could not be noted');
    });
  }, MINUTE);
  return () => [timer, fleetTimer].forEach(clearInterval);
}
