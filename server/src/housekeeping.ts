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
  return () => clearInterval(timer);
}
