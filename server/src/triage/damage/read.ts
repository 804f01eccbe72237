import { sql, type RawBuilder } from 'kysely';
import { preferHashing } from '../../core/database/queries';
import { ApiError } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { SECOND } from '../../core/time';
import type { DamageScope } from './scope';
import { advance, firstTask } from './tasks';

/** Shorter than a proxy's timeout. */
const MAX_WAIT = 20 * SECOND;

/**
 * Damage is read right after an attack, before the planner's statistics know of it. Hashing takes
 * linear time whatever they say.
 */
const JOIN_BY_HASHING = sql`set local enable_nestloop = off; set local enable_mergejoin = off; set local jit = off`;

/** Reads from a list that is whole. If tasks are left it does them first, so no file is missed in silence. */
export async function rowsIn<Row>(
  services: Services,
  { organizationIds, signal }: DamageScope,
  query: RawBuilder<Row>,
): Promise<Row[]> {
  const timeout = AbortSignal.timeout(MAX_WAIT);
  while (!timeout.aborted && !signal.aborted) {
    const { task, rows } = await services.database.scoped(organizationIds, async (tx) => {
      const task = await firstTask(tx, organizationIds);
      if (task) return { task };
      await preferHashing(tx);
      await JOIN_BY_HASHING.execute(tx);
      return { rows: (await query.execute(tx)).rows };
    });
    if (!task) return rows;
    await advance(services, task);
  }
  throw damageNotReady();
}

export function damageNotReady(): ApiError {
  return new ApiError(
    503,
    'The list of damage is being brought up to date. Try again in a moment.',
    { code: 'damage_not_ready' },
    { 'retry-after': '5' },
  );
}
