import ipaddr from 'ipaddr.js';
import { ApiError } from '../../core/http/api-error';
import { digest } from '../../core/secrets/tokens';
import type { Services } from '../../core/services';
import { after, MINUTE, SECOND } from '../../core/time';

const WINDOW = 15 * MINUTE;

/**
 * Wrong guesses allowed in a window. One address runs out of passwords well before the account
 * does, so that a stranger cannot lock a user out from a single machine.
 */
export const ATTEMPT_LIMITS = {
  password: { accountFromAddress: 10, account: 50, address: 100 },
  code: { accountFromAddress: 10, account: 10, address: 100 },
  link: { accountFromAddress: 20, account: 100, address: 200 },
  provider: { address: 100 },
  /** In these every request counts, as none is right or wrong. */
  mail: { accountFromAddress: 5, account: 10, address: 100 },
  invitation: { accountFromAddress: 20, account: 100, address: 1000 },
  remoteFailure: { accountFromAddress: 60, account: 60, address: 10_000 },
} as const;

export interface Attempt {
  secret: keyof typeof ATTEMPT_LIMITS;
  /** As typed, whether or not such an account exists. */
  email?: string;
  /** The stored secret that is guessed at. Wrong guesses at an earlier one no longer count. */
  stored?: string | null;
  address: string | null;
}

/** One subscriber has a whole IPv6 /64 to send from. */
export function networkOf(address: string | null): string | null {
  if (!address || !ipaddr.IPv6.isValid(address)) return address;
  return ipaddr.IPv6.parse(address).parts.slice(0, 4).join(':');
}

function countersFor({
  secret,
  email,
  stored,
  address,
}: Attempt): { counter: string; limit: number }[] {
  const limits = ATTEMPT_LIMITS[secret];
  const network = networkOf(address);
  const name = (subject: object): string => digest(JSON.stringify({ secret, ...subject }));
  const byAddress = { counter: name({ network }), limit: limits.address };
  if (!('account' in limits)) return [byAddress];
  return [
    byAddress,
    { counter: name({ email, stored }), limit: limits.account },
    { counter: name({ email, stored, network }), limit: limits.accountFromAddress },
  ];
}

function tooMany(waitMs: number): ApiError {
  const minutes = Math.ceil(waitMs / MINUTE);
  return new ApiError(
    429,
    `Too many attempts. Try again in ${minutes} ${minutes === 1 ? 'minute' : 'minutes'}.`,
    { code: 'too_many_attempts' },
    { 'retry-after': String(Math.ceil(waitMs / SECOND)) },
  );
}

/**
 * For the queries that anyone can cause before they are counted. A flood of attempts waits here, and
 * not for the connections with which agents are recognised. `work` must not call this again.
 */
export async function queuedByAddress<Result>(
  { load }: Services,
  address: string | null,
  work: () => Promise<Result>,
): Promise<Result> {
  const release = await load.attempts.acquire(networkOf(address) ?? '');
  return work().finally(release);
}

/** Throws once a limit is reached. */
export function countAttempt(services: Services, attempt: Attempt): Promise<void> {
  return queuedByAddress(services, attempt.address, () => addToCounters(services, attempt));
}

/** The first of these attempts that would be refused if they were all made now. It counts none of them. */
export async function firstOverLimit(
  { database, now }: Services,
  attempts: Attempt[],
): Promise<{ index: number; limit: number; isByAddress: boolean } | undefined> {
  const all = attempts.map(countersFor);
  const stored = await database.unscoped
    .selectFrom('attempts')
    .select(['counter', 'count'])
    .where((eb) => eb('counter', '=', eb.fn.any(eb.val(all.flat().map(({ counter }) => counter)))))
    .where('expires_at', '>', now())
    .execute();
  const counts = new Map(stored.map(({ counter, count }) => [counter, count]));
  for (const [index, counters] of all.entries()) {
    for (const [position, { counter, limit }] of counters.entries()) {
      const count = (counts.get(counter) ?? 0) + 1;
      if (count > limit) return { index, limit, isByAddress: position === 0 };
      counts.set(counter, count);
    }
  }
  return undefined;
}

async function addToCounters({ database, now }: Services, attempt: Attempt): Promise<void> {
  const counters = countersFor(attempt);
  const at = now();
  await database.transaction(async (tx) => {
    for (const { counter, limit } of counters) {
      await tx
        .deleteFrom('attempts')
        .where('counter', '=', counter)
        .where('expires_at', '<=', at)
        .execute();
      const { count, expires_at } = await tx
        .insertInto('attempts')
        .values({ counter, count: 1, expires_at: after(at, WINDOW) })
        .onConflict((conflict) =>
          conflict.column('counter').doUpdateSet((eb) => ({ count: eb('attempts.count', '+', 1) })),
        )
        .returningAll()
        .executeTakeFirstOrThrow();
      if (count > limit) throw tooMany(expires_at.getTime() - at.getTime());
    }
  });
}

/**
 * Runs a check of a guessable secret, which throws if the guess is wrong. The attempt is counted
 * first and given back on success, so guesses sent side by side cannot outrun the count.
 */
export async function limitAttempts<Result>(
  services: Services,
  attempt: Attempt,
  check: () => Promise<Result>,
): Promise<Result> {
  await countAttempt(services, attempt);
  const result = await check();
  await services.database.transaction(async (tx) => {
    // In the order of counting, or two sign-ins could deadlock.
    for (const { counter } of countersFor(attempt)) {
      await tx
        .updateTable('attempts')
        .set((eb) => ({ count: eb('count', '-', 1) }))
        .where('counter', '=', counter)
        .execute();
    }
  });
  return result;
}
