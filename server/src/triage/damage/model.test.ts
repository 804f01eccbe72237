/** The kept rows and sums against a plain reading of what was reported, after any order of reports, verdicts and splits. */
import fc from 'fast-check';
import { sql } from 'kysely';
import { after, DAY, SECOND } from '../../core/time';
import { applyRetention } from '../../operations/retention/retention';
import { findingBy } from '../../testing/agent';
import { useServer } from '../../testing/harness';
import { RESTORING } from '../../testing/restores';
import { SPARE } from './folder-order';
import { PATHS_AT_ONCE } from './path-parts';

const server = useServer();

afterEach(() => jest.restoreAllMocks());

const AT = '2026-03-01T10:00:01.000Z';
const LONG = `/b/${Array.from({ length: 3000 }, (_, n) => String.fromCharCode(0x4e00 + n)).join('')}`;
const PROGRAMS = [
  { name: 'locker', variant: 'ransomware', drill: false },
  { name: 'other', variant: 'ransomware', drill: false },
  { name: 'rm', variant: 'wiper', drill: false },
  { name: 'drill', variant: 'wiper', drill: true },
] as const;
const KINDS = { rewritten: 'overwritten', deleted: 'deleted', renamed: 'renamed' };

const program = fc.constantFrom(...PROGRAMS);
const files = fc.array(
  fc.record({
    path: fc.constantFrom('/a/1', '/a/2', '/a/b/3', '/a/c', `${LONG}1`, `${LONG}2`),
    action: fc.constantFrom(...Object.keys(KINDS)),
  }),
  { minLength: 1, maxLength: 4 },
);
const step = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({ do: fc.constantFrom('find', 'find', 'report'), program, files }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      do: fc.constantFrom('benign', 'true_positive', 'reopen', 'split'),
      program,
    }),
  },
  fc.record({ do: fc.constant('read'), program }),
);

async function listFrom(
  analyst,
  organizationId: string,
  query: string,
  counts: (group) => boolean,
) {
  const { rows } = await sql<{ files: { path: string; action: string }[] }>`
    select * from (
      select g.*, data -> 'files' as files, 0 as source, f.serial as place
      from alert_groups g join findings f on f.group_id = g.id
      union all
      select g.*, d.files, 1, d.serial
      from alert_groups g join findings f on f.group_id = g.id join damage_reports d on d.finding_id = f.id
    ) as lists where organization_id = ${organizationId} order by source, place`.execute(
    server.database.unscoped,
  );
  const expected = {};
  for (const { path, action } of rows.filter(counts).flatMap((row) => row.files))
    if (action !== 'renamed' || !expected[path]) expected[path] = KINDS[action];

  const listed = await analyst.get(`/damage/files?${query}`);
  expect(Object.fromEntries(listed.map(({ path, kind }) => [path, kind]))).toEqual(expected);
  expect(listed).toHaveLength(Object.keys(expected).length);
  await compareSums(analyst, query);
}

/** The folders and the totals against the files that the same filters list. */
async function compareSums(analyst, query: string) {
  const files = await analyst.get(`/damage/files?${query}`);
  const count = (among, key: string, value: string) =>
    among.filter((file) => file[key] === value).length;
  const recoveryOf = (among) => ({
    files: among.length,
    restorable: count(among, 'recovery', 'restorable'),
  });
  const expected = [...new Set(files.map(({ folder }) => folder))].sort().map((folder) => {
    const own = files.filter((file) => file.folder === folder);
    const kinds = Object.values(KINDS).map((kind) => [kind, count(own, 'kind', kind)]);
    const received_at = own
      .map((file) => file.received_at)
      .sort()
      .at(-1);
    return {
      folder,
      files: own.length,
      ...Object.fromEntries(kinds),
      recovery: recoveryOf(own),
      received_at,
    };
  });
  expect(await analyst.get(`/damage?sort_by=folder&sort_desc=false&${query}`)).toMatchObject(
    expected,
  );
  const largest = expected.toSorted((one, other) => other.files - one.files).slice(0, 1);
  expect(
    await analyst.get(`/damage?sort_by=files&sort_desc=true&per_page=1&${query}`),
  ).toMatchObject(largest);
  expect(await analyst.get(`/damage/count?${query}`)).toEqual({
    total: expected.length,
    files: files.length,
    hosts: Math.min(files.length, 1),
  });
  expect(await analyst.get(`/damage/recovery?${query}`)).toMatchObject(recoveryOf(files));
}

test('every list agrees with the findings and reports', async () => {
  jest.replaceProperty(PATHS_AT_ONCE, 'rows', 2);
  jest.replaceProperty(SPARE, 'folders', 1);
  const holds = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 16 }), async (steps) => {
    const { id, analyst, agent } = await server.customer();
    await agent.poll({ ...RESTORING, sent_at: server.now.toISOString() });
    const middle = after(server.now, steps.length * 500).toISOString();
    const harms = (group) => group.verdict !== 'benign';
    const compare = () => listFrom(analyst, id, 'all_variants=true', harms);
    for (const { do: action, program, files = [] } of steps) {
      const { name, variant, drill } = program;
      server.advance(SECOND);
      const timed = files.map((file) => ({ ...file, at: AT, attribution: 'certain' }));
      const copied = timed.map((file) => ({ ...file, copy: name === 'rm' ? 'too_slow' : 'kept' }));
      const alerts = variant === 'wiper' ? '/wiper/alerts' : '/alerts';
      const [alert] = await analyst.get(
        `${alerts}?process_name=${name}&dismissed=${action === 'reopen'}`,
      );
      const decide = (how: string, body = {}) =>
        alert && analyst.post(`${alerts}/${how}`, { entity_id: alert.entity_id, ...body });
      if (action === 'find')
        await agent.report(findingBy(name, { variant, drill, attack_id: name, files: timed }));
      else if (action === 'report')
        await agent.damage({ attack_id: name, files: copied, gaps: [], ended: true });
      else if (action === 'read') await compare();
      else if (action === 'reopen') await decide('reopen');
      else if (action === 'split') await decide('dismiss', { verdict: 'benign', seen_count: 1 });
      else await decide('dismiss', { verdict: action });
    }
    await compare();
    const filters = [
      ['search=/a', 'search=/&kind=deleted', `received_at_start=${middle}`],
      [
        'search=1',
        'recovery=restorable',
        `received_at_end=${middle}&kind=overwritten&recovery=backup`,
      ],
    ];
    for (const filter of filters[steps.length % 2])
      await compareSums(analyst, `all_variants=true&${filter}`);
    await listFrom(analyst, id, '', (group) => harms(group) && group.variant === 'ransomware');
    await listFrom(
      analyst,
      id,
      'all_variants=true&drill=false',
      (group) => harms(group) && !group.drill,
    );
    const [{ entity_id } = {}] = await analyst.get('/alerts?dismissed=true');
    if (entity_id)
      await listFrom(analyst, id, `alert_id=${entity_id}`, (group) => group.id === entity_id);
  });
  await fc.assert(holds, { seed: 19, numRuns: 15, endOnFailure: true });
}, 900_000);

test("retention takes the rows of an alert, and a file that another alert hit is then that one's", async () => {
  const { id, analyst, agent } = await server.customer();
  const hit = (action: string) => ({ files: [{ path: '/a/1', action, at: AT }] }) as never;
  await agent.report(findingBy('first', hit('rewritten')), findingBy('second', hit('deleted')));
  const [{ entity_id }] = await analyst.get('/alerts?process_name=second');
  await analyst.post('/alerts/dismiss', { entity_id, verdict: 'true_positive' });
  expect(await analyst.get('/damage')).toMatchObject([{ files: 1, deleted: 1 }]);

  server.advance(366 * DAY);
  await applyRetention(server.running.services);
  await server.signInOwner();
  expect(await server.owner.in(id).get('/damage')).toMatchObject([{ files: 1, overwritten: 1 }]);
  for (const table of ['damaged_files', 'damaged_folders', 'damage_attacks'] as const) {
    const rows = server.database.unscoped
      .selectFrom(table)
      .select('group_id')
      .where('organization_id', '=', id);
    expect((await rows.execute()).map(({ group_id }) => group_id === entity_id)).toEqual([false]);
  }
});
