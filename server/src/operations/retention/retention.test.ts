import { AsyncLocalStorage } from 'node:async_hooks';
import { DAY } from '../../core/time';
import { findingBy } from '../../testing/agent';
import { useServer } from '../../testing/harness';
import { applyRetention } from './retention';

const server = useServer();

test('large alerts go a few thousand findings to a transaction, and their counts stay true', async () => {
  const { id, analyst, agent } = await server.customer();
  for (const [program, batches] of [
    ['large', 5],
    ['one', 3],
    ['other', 3],
  ] as const)
    for (let batch = 0; batch < batches; batch++)
      await agent.report(...Array(500).fill(findingBy(program)));
  const entity_ids = (await analyst.get('/alerts')).map(({ entity_id }) => entity_id);
  await analyst.post('/alerts/dismiss-multiple', { entity_ids });

  const { database } = server.running.services;
  const { transaction, unscoped } = database;
  const sumOf = async (table: 'findings' | 'alert_groups') =>
    (
      await unscoped.selectFrom(table).selectAll().where('organization_id', '=', id).execute()
    ).reduce((sum, row) => sum + ('count' in row ? row.count : 1), 0);
  const left = [5500];
  // Housekeeping has transactions too, whose counts would arrive out of turn.
  const inRetention = new AsyncLocalStorage<true>();
  jest.spyOn(database, 'transaction').mockImplementation(async (work) => {
    const result = await transaction(work);
    if (!inRetention.getStore()) return result;
    left.push(await sumOf('findings'));
    expect(await sumOf('alert_groups')).toBe(left.at(-1));
    return result;
  });
  server.advance(366 * DAY);
  await inRetention
    .run(true, () => applyRetention(server.running.services))
    .finally(() => jest.restoreAllMocks());
  expect(left.at(-1)).toBe(0);
  expect(Math.max(...left.slice(1).map((count, step) => left[step] - count))).toBeLessThanOrEqual(
    2000,
  );
});
