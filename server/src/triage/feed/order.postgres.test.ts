import { findingBy } from '../../testing/agent';
import { follow, readAll } from '../../testing/feed';
import { useServer } from '../../testing/harness';
import { addAlertsToFeed } from '../alerts/feed';
import { lockIncidents } from '../incidents/store';

const server = useServer();
const MANAGED = { scope: 'managed' };

test('an event that commits late is not missed, and its transaction holds up nobody', async () => {
  const provider = await server.organization('Provider', 'mssp');
  const [slow, quick] = [
    await server.customer('Slow', provider),
    await server.customer('Quick', provider),
  ];
  const news = follow(await server.key(provider, 'read'), MANAGED);
  await slow.agent.report(findingBy('late'));
  const [{ data }] = await news('alert.');

  let commit: () => void;
  let transaction: Promise<void>;
  await new Promise<void>((written) => {
    transaction = server.database.scoped([slow.id], async (tx) => {
      await lockIncidents(tx, slow.id);
      const group = { organization_id: slow.id, id: data.id as string };
      await addAlertsToFeed(tx, 'alert.noted', [group], { at: server.now });
      await new Promise<void>((resolve) => {
        commit = resolve;
        written();
      });
    });
  });
  try {
    await slow.agent.report(findingBy('same-customer'));
    await quick.agent.report(findingBy('other-customer'));
    expect(await news('alert.')).toMatchObject([
      { data: { process_name: 'same-customer' } },
      { data: { process_name: 'other-customer' } },
    ]);
  } finally {
    commit();
    await transaction;
  }
  expect(await news('alert.')).toMatchObject([
    { type: 'alert.noted', data: { process_name: 'late' } },
  ]);
});

test('readers who race with writers all see one order, with no gap and no repeat', async () => {
  const { id, analyst } = await server.customer();
  const agents = await Promise.all([1, 2, 3, 4].map((n) => server.agent(id, `host-${n}`)));
  const counts = Array.from({ length: 25 }, (_, n) => n + 1);
  let isWriting = true;
  const readers = [1, 2, 3].map(async () => {
    const [news, seen] = [follow(analyst), []];
    while (isWriting) seen.push(...(await news('alert.')));
    return [...seen, ...(await news('alert.'))];
  });
  await Promise.all(
    agents.map(async (agent) => {
      for (let sent = 0; sent < counts.length; sent++) await agent.report(findingBy('locker'));
    }),
  ).finally(() => (isWriting = false));

  const all = (await readAll(analyst)).filter(({ type }) => type.startsWith('alert.'));
  expect(await Promise.all(readers)).toEqual([all, all, all]);
  for (const agent of agents)
    expect(
      all.filter(({ data }) => data.agent_id === agent.id).map(({ data }) => data.count),
    ).toEqual(counts);
});
