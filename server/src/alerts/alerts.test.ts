import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import { aFinding, findingBy } from '../testing/agent';
import { useServer, type Customer } from '../testing/harness';
import { MINUTE } from '../time';

const server = useServer();
let id: string, analyst: Customer['analyst'], agent: Customer['agent'];

beforeEach(async () => {
  ({ id, analyst, agent } = await server.customer());
});

const groups = (query: Record<string, string> | string = ''): Promise<AlertGroup[]> =>
  analyst.get(`/alerts/grouped/paginated?${new URLSearchParams(query)}`);
const names = async (query: Record<string, string> | string) =>
  (await groups(query)).map((group) => group.process_name);
const by = (process: object) =>
  aFinding({ process: { attribution: 'certain', parents: [], ...process } });
const unknownIn = (folder: string) =>
  aFinding({ folder, process: { attribution: 'unknown', parents: [] } });

describe('grouping', () => {
  test.each([
    [
      'one hash at two paths',
      by({ sha256: 'AB', path: '/a' }),
      by({ sha256: 'ab', path: '/b' }),
      1,
    ],
    [
      'two hashes at one path',
      by({ sha256: 'ab', path: '/a' }),
      by({ sha256: 'cd', path: '/a' }),
      2,
    ],
    [
      'two spellings of a Windows path',
      by({ path: 'C:\\Tools\\X.exe' }),
      by({ path: 'c:/tools/x.EXE' }),
      1,
    ],
    ['Linux paths in two cases', by({ path: '/opt/X' }), by({ path: '/opt/x' }), 2],
    [
      'a program before and after it removed itself',
      by({ path: '/tmp/x' }),
      by({ path: '/tmp/x (deleted)' }),
      1,
    ],
    [
      'two scripts of one interpreter',
      by({ sha256: 'ab', script: '/a.py' }),
      by({ sha256: 'ab', script: '/b.py' }),
      2,
    ],
    ['unknown processes in one folder', unknownIn('/srv'), unknownIn('/srv'), 1],
    ['unknown processes in two folders', unknownIn('/srv'), unknownIn('/home'), 2],
    ['a drill and the real thing', aFinding(), aFinding({ drill: true }), 2],
  ])('%s', async (_name, one, other, expected) => {
    await agent.report(one);
    await agent.report(other);
    expect(await groups()).toHaveLength(expected);
  });

  test('hosts and variants stay apart', async () => {
    await agent.report(aFinding(), aFinding({ variant: 'wiper' }));
    await (await server.agent(id, 'files-02')).report(aFinding());
    expect(await groups('sort_by=hostname')).toMatchObject([
      { hostname: 'files-02' },
      { hostname: 'files-01', count: 1 },
    ]);
    expect(await analyst.get('/organization/all')).toMatchObject([
      { open_alerts: 2, open_wiper_alerts: 1 },
    ]);
  });

  test('batches that arrive side by side make one group, with the exact count and the worst severity', async () => {
    const senders = [1, 2, 3, 4].map((n) =>
      Array(500).fill(aFinding({ severity: n === 2 ? 'critical' : 'low', file_count: 1 })),
    );
    await Promise.all(
      senders.map((findings) =>
        agent.client.post('/agent/v1/reports', {
          stream: crypto.randomUUID(),
          reports: findings.map((data, index) => ({ seq: index + 1, kind: 'finding', data })),
        }),
      ),
    );
    const [group, ...others] = await groups();
    expect([group, others]).toMatchObject([
      { count: 2000, file_count: 2000, severity: 'critical' },
      [],
    ]);
    await analyst.post('/alerts/dismiss', { entity_id: group.id, seen_count: 700 });
    expect(await groups()).toMatchObject([{ count: 1300, file_count: 1300 }]);
  });

  test.each([
    [aFinding(), 'Probably openssl rewrote 14 files in /srv/docs in 2 s'],
    [
      {
        ...unknownIn('/srv'),
        file_count: 1,
        files: [{ ...aFinding().files[0], action: 'replaced' }],
      },
      'An unknown process replaced 1 file in /srv',
    ],
    [
      findingBy('locker', { file_count: 1200, response: { action: 'suspended' } }),
      'locker rewrote 1,200 files in /srv/docs in 2 s; suspended',
    ],
  ])('the summary is a sentence that marks a guess (%#)', async (finding, summary) => {
    await agent.report(finding);
    expect(await groups()).toMatchObject([{ summary }]);
  });
});

describe('triage', () => {
  test('dismissing twice is harmless, and keeps the first verdict', async () => {
    await agent.report(aFinding());
    const [{ entity_id }] = await groups();
    const dismissed = await analyst.post('/alerts/dismiss', {
      entity_id,
      verdict: 'benign',
      note: ' Backup ',
    });
    expect(dismissed).toMatchObject({
      dismissed: true,
      dismissed_by: 'Test User',
      verdict: 'benign',
      note: 'Backup',
    });
    expect(await analyst.post('/alerts/dismiss', { entity_id, verdict: 'test' })).toEqual(
      dismissed,
    );
    expect([await groups(), await groups('dismissed=true')]).toEqual([[], [dismissed]]);
    expect(await analyst.get(`/alerts/grouped/${entity_id}`)).toEqual(dismissed);
    expect(await server.auditTrail(entity_id)).toMatchObject([
      { action: 'alert.dismissed', organization_id: id },
    ]);
  });

  test('a later finding opens a new group, and the old one can be reopened beside it', async () => {
    await agent.report(aFinding());
    const [old] = await groups();
    await analyst.post('/alerts/dismiss', { entity_id: old.id, verdict: 'benign' });
    await agent.report(aFinding());
    expect(await analyst.post('/alerts/reopen', { entity_id: old.id })).toEqual(old);
    await agent.report(aFinding());
    expect(await groups()).toMatchObject([{ count: 2 }, old]);
  });

  test('what arrived after the analyst looked stays open, and goes on receiving', async () => {
    await agent.report(aFinding({ severity: 'low' }), aFinding({ severity: 'low' }));
    const [seen] = await groups();
    server.advance(MINUTE);
    await agent.report(aFinding({ severity: 'critical', file_count: 100 }));

    const dismissed = await analyst.post('/alerts/dismiss', {
      entity_id: seen.id,
      seen_count: seen.count,
    });
    expect(dismissed).toEqual({
      ...seen,
      dismissed: true,
      dismissed_at: server.now.toISOString(),
      dismissed_by: 'Test User',
    });
    await agent.report(aFinding({ file_count: 1 }));
    const [rest] = await groups();
    expect(rest).toMatchObject({
      count: 2,
      file_count: 101,
      severity: 'critical',
      first_seen: server.now.toISOString(),
    });
    expect(await analyst.get(`/collapsed-alerts/paginated?group_id=${rest.id}`)).toMatchObject([
      { file_count: 1 },
      { file_count: 100 },
    ]);
    expect(await analyst.get(`/collapsed-alerts/count?group_id=${seen.id}`)).toEqual({ total: 2 });
  });
});

describe('the queue', () => {
  test('no character of a search is special', async () => {
    await agent.report(
      ...['100%', 'a_b', 'axb', `o'neil "x"`, 'back\\slash', 'ШИФР'].map((name) => findingBy(name)),
    );
    for (const [search, found] of [
      ['%', '100%'],
      [' A_B ', 'a_b'],
      [`'neil "`, `o'neil "x"`],
      ['\\', 'back\\slash'],
      ['шифр', 'ШИФР'],
    ]) {
      expect([await names({ search }), await names({ process_name: search })]).toEqual([
        [found],
        [found],
      ]);
    }
    expect(await names({ search: '\0' })).toEqual([]);
  });

  test('filters include both ends, and severity sorts by weight', async () => {
    const times = [];
    for (const [index, severity] of (['high', 'low', 'critical', 'medium'] as const).entries()) {
      server.advance(MINUTE);
      times.push(server.now.toISOString());
      await agent.report(findingBy(severity, { severity, file_count: 10 * (index + 1) }));
    }
    expect(await names('sort_by=severity')).toEqual(['critical', 'high', 'medium', 'low']);
    expect(await names('severity=low&severity=high&sort_desc=false')).toEqual(['high', 'low']);
    expect(await names('file_count_start=20&file_count_end=30')).toEqual(['critical', 'low']);
    expect(await names({ last_seen_start: times[1], last_seen_end: times[2] })).toEqual([
      'critical',
      'low',
    ]);
    expect(
      await names({ last_seen_start: '0000-01-01T00:00:00+05:30', hostname: 'FILES' }),
    ).toHaveLength(4);
  });

  test('rows that tie are each on exactly one page', async () => {
    await agent.report(...Array.from({ length: 30 }, (_, n) => findingBy(`tool-${n}`)));
    expect(await groups()).toHaveLength(25);
    const pages = await Promise.all(
      [1, 2, 3, 4, 5].map((page) => names(`sort_by=count&per_page=7&page=${page}`)),
    );
    expect([pages.flat().length, new Set(pages.flat()).size]).toEqual([30, 30]);
  });
});
