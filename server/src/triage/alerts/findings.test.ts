import { severity } from '@redoubt/shared-contracts/findings';
import fc from 'fast-check';
import { SECOND } from '../../core/time';
import { findingBy } from '../../testing/agent';
import { useServer } from '../../testing/harness';

const server = useServer();

const RANKS = {
  severity: (finding) => severity.options.indexOf(finding.severity),
  file_count: (finding) => finding.file_count,
};

test('a page by severity or by files is that of all the findings in order, also after a split', async () => {
  const { agent, analyst } = await server.customer();
  const drawn = fc.record({
    program: fc.constantFrom(...'abcdefghijkl'),
    severity: fc.constantFrom(...severity.options),
    file_count: fc.nat(5),
  });
  for (const { program, ...changes } of fc.sample(drawn, {
    seed: 7,
    numRuns: 40,
    unbiased: true,
  })) {
    server.advance(SECOND);
    await agent.report(findingBy(program, changes));
  }
  const [{ entity_id, count }] = await analyst.get('/alerts?sort_by=count');
  await analyst.post('/alerts/dismiss', { entity_id, verdict: 'benign', seen_count: count - 2 });

  const list = (query: string) => analyst.get(`/collapsed-alerts/paginated?dismissed=any&${query}`);
  const byArrival = await list('sort_desc=false&per_page=50');
  expect(byArrival).toHaveLength(40);
  for (const [key, rankOf] of Object.entries(RANKS)) {
    const ascending = byArrival.toSorted((one, other) => rankOf(one) - rankOf(other));
    for (const expected of [ascending, ascending.toReversed()]) {
      const query = `sort_by=${key}&sort_desc=${expected !== ascending}&per_page=2`;
      for (const page of [1, 2, 3, 5, 20, 21])
        expect(await list(`${query}&page=${page}`)).toEqual(expected.slice(2 * page - 2, 2 * page));
    }
  }
});

test('an alert counts as stopped or withheld by any of its findings, and a split takes that along', async () => {
  const { id, agent, analyst } = await server.customer();
  const answered = (response) => findingBy('locker', { response });
  const nothing = answered({ action: 'none' });
  const both = [answered({ action: 'killed' }), answered({ action: 'none', withheld: true })];
  await agent.report(nothing, ...both);
  await agent.report(nothing);
  const month = server.now.toISOString().slice(0, 7);
  const read = async () => ({
    report: (await analyst.get(`/reports/monthly?month=${month}`)).alerts,
    withheld: await server.owner
      .in(id)
      .get('/settings/withheld?variant=ransomware&layer=organization'),
  });
  expect(await read()).toMatchObject({ report: { total: 1, stopped: 1 }, withheld: { total: 1 } });

  const [{ entity_id }] = await analyst.get('/alerts');
  await analyst.post('/alerts/dismiss', { entity_id, verdict: 'benign', seen_count: 1 });
  const [unseen] = await analyst.get('/alerts');
  expect(await read()).toMatchObject({
    report: { total: 2, stopped: 1 },
    withheld: { total: 1, alerts: [{ entity_id: unseen.entity_id }] },
  });
});
