/** Lists that take several slices to read, and several steps to change. */
import { findingBy } from '../../testing/agent';
import { eventually } from '../../testing/eventually';
import { useServer } from '../../testing/harness';
import { SPARE } from './folder-order';
import { PATHS_AT_ONCE } from './path-parts';
import { SLICE } from './slices';
import { firstTask, workOnDamageTasks } from './tasks';

const server = useServer();

const AT = '2026-03-01T10:00:01.000Z';
const pathsOf = (count: number, from = 0) =>
  Array.from({ length: count }, (_, n) => `/srv/${(from + n) % 7}/${from + n}.doc`);
const deleted = (paths: string[]) =>
  paths.map((path) => ({ path, action: 'deleted' as const, at: AT, attribution: 'certain' }));

afterEach(() => jest.restoreAllMocks());

test('pages, sums and the export are the same however the hosts and folders fall into slices', async () => {
  const { analyst, id } = await server.customer();
  const expected: string[] = [];
  for (const count of [0, 3, 25, 10, 1, 12]) {
    const agent = await server.agent(id, `host-${count}`);
    const files = deleted(pathsOf(count));
    await agent.report(
      findingBy('one', { files }),
      findingBy('other', { files: files.slice(0, 6) }),
    );
    expected.push(...pathsOf(count).map((path) => `${agent.id} ${path}`));
  }
  jest.replaceProperty(SLICE, 'rows', 5);
  jest.replaceProperty(SLICE, 'ranges', 2);
  jest.replaceProperty(PATHS_AT_ONCE, 'rows', 3);
  jest.replaceProperty(SPARE, 'folders', 4);

  const paged = [];
  for (let page = 1; page <= 9; page++)
    paged.push(...(await analyst.get(`/damage/files?per_page=7&page=${page}`)));
  expect(paged.map(({ agent_id, path }) => `${agent_id} ${path}`)).toEqual(expected.sort());
  expect((await analyst.download('/damage/export')).match(/,deleted,/g)).toHaveLength(51);
  for (const order of [
    'sort_by=files',
    'sort_by=folder&sort_desc=false',
    'sort_by=hostname&page=2&per_page=9',
  ])
    // The first is found in the folders' names, and the second only file by file.
    for (const search of ['srv', '.doc'])
      expect(await analyst.get(`/damage?${order}&search=${search}`)).toEqual(
        await analyst.get(`/damage?${order}`),
      );
  // Of these folders, those named 1 match whole and the others in part.
  for (const order of ['sort_by=files', 'sort_by=hostname&sort_desc=false']) {
    const page = (query: string) => analyst.get(`/damage?search=/1&${order}&${query}`);
    const all = await page('per_page=50');
    expect(all.reduce((sum, { files }) => sum + files, 0)).toBe(
      expected.filter((line) => line.split(' ')[1].includes('/1')).length,
    );
    expect(await page('per_page=2&page=2')).toEqual(all.slice(2, 4));
  }
  expect(await analyst.get('/damage/count?search=HOST-25')).toEqual({
    total: 7,
    files: 25,
    hosts: 1,
  });
  const [before, after] = [-1, 1].map((ms) => new Date(server.now.getTime() + ms).toISOString());
  const files = async (query: string) => (await analyst.get(`/damage/count?${query}`)).files;
  expect([
    await files(`received_at_start=${before}`),
    await files(`received_at_start=${after}`),
    await files(`received_at_end=${before}`),
  ]).toEqual([51, 0, 0]);
});

test('each file counts once on a host where many folders match in part, and one whole', async () => {
  const partly = 101;
  const { analyst, agent } = await server.customer();
  const paths = Array.from({ length: partly }, (_, n) => [`/srv/${n}/a.doc`, `/srv/${n}/b.txt`]);
  paths.push(['/srv/all.doc/a', '/srv/all.doc/b'], ['/srv/none/c.txt']);
  await agent.report(...paths.map((some) => findingBy('one', { files: deleted(some) })));

  const files = partly + 2;
  expect(await analyst.get('/damage/count?search=.doc')).toEqual({
    total: partly + 1,
    files,
    hosts: 1,
  });
  expect(await analyst.get('/damage/recovery?search=.doc')).toMatchObject({ files });
  expect(await analyst.get('/damage?search=.doc&sort_by=files&per_page=2')).toMatchObject([
    { folder: '/srv/all.doc', files: 2 },
    { folder: '/srv/0', files: 1 },
  ]);
});

test('a search gives every page in every order, wherever in a host or folder its matches lie', async () => {
  const { analyst, id } = await server.customer();
  const long = `/long/${'n'.repeat(900)}`;
  const hosts = {
    last: ['/a/1', '/a/2', '/a/3', '/a/4', '/a/5.kit', '/b/1', '/b/2', '/b/3', '/b/4'],
    all: ['/a/1.KIT', '/a/2.kit', '/a/3.\u212a\u0130t', '/a/4.kit', '/b/1.kit', '/b/2.kit', '/b/3'],
    late: ['/a/1', '/b/1', '/c/1', '/d/1', '/d/2', '/e/1.kit', '/e/2.kit', '/e/3'],
    long: [`${long}.kit`, `${long}.txt`],
    folder: ['/kit/1', '/kit/2', '/kit/3', '/other/1'],
    none: ['/a/1', '/a/2', '/a/3', '/b/1', '/c/1', '/\u00c4/1'],
    kit: ['/a/1'],
  };
  for (const [name, paths] of Object.entries(hosts)) {
    const agent = await server.agent(id, name);
    for (const path of paths) {
      server.advance(1000);
      await agent.report(findingBy('rm', { files: deleted([path]) }));
    }
  }
  jest.replaceProperty(PATHS_AT_ONCE, 'rows', 2);
  jest.replaceProperty(SPARE, 'folders', 3);

  const all = await analyst.get('/damage?search=kIt&sort_by=hostname&sort_desc=false');
  expect(all.map(({ hostname, folder, files }) => `${hostname} ${folder} ${files}`)).toEqual([
    'all /a 4',
    'all /b 2',
    'folder /kit 3',
    'kit /a 1',
    'last /a 1',
    'late /e 2',
    'long /long 1',
  ]);
  expect(await analyst.get('/damage/count?search=kIt')).toEqual({ total: 7, files: 14, hosts: 6 });
  expect(await analyst.get('/damage/recovery?search=kIt')).toMatchObject({ files: 14 });
  expect(await analyst.get('/damage/files?search=kIt')).toHaveLength(14);
  expect(await analyst.get('/damage/count?search=\u00e4')).toMatchObject({ files: 1 });
  expect(await analyst.get('/damage?search=nowhere&per_page=1')).toEqual([]);

  for (const key of ['received_at', 'files', 'hostname', 'folder'])
    for (const sign of [1, -1]) {
      const paged = [];
      const query = `search=kIt&sort_by=${key}&sort_desc=${sign < 0}&per_page=2`;
      for (const page of [1, 2, 3, 4])
        paged.push(...(await analyst.get(`/damage?${query}&page=${page}`)));
      expect(paged).toEqual(
        all.toSorted(
          (one, other) => sign * (Number(one[key] > other[key]) - Number(one[key] < other[key])),
        ),
      );
    }
});

test.each(['/damage/export', '/damage/count?search=.doc'])(
  '%s stops reading when its reader leaves',
  async (path) => {
    const { analyst, agent } = await server.customer();
    await agent.report(findingBy('rm', { files: deleted(pathsOf(200)) }));
    jest.replaceProperty(PATHS_AT_ONCE, 'rows', 1);
    jest.replaceProperty(SLICE, 'rows', 1);

    const leaving = new AbortController();
    const { database } = server.running.services;
    const { scoped } = database;
    let reads = 0;
    jest.spyOn(database, 'scoped').mockImplementation((ids, work) => {
      if (++reads === 6) leaving.abort();
      return scoped(ids, work);
    });
    const headers = { authorization: `Bearer ${analyst.token}` };
    const answer = fetch(`${server.url}/api${path}`, { headers, signal: leaving.signal });
    await expect(answer.then((response) => response.text())).rejects.toThrow('aborted');

    // A read that went on would take turns with these, and so get as far as they do.
    for (let turn = 0; turn < 200; turn++) await scoped([], firstTask);
    expect(reads).toBeLessThan(40);
  },
);

test('a split of a large alert is carried out in steps, without a reader too, and loses nothing', async () => {
  const { analyst, agent } = await server.customer();
  const unnamed = Array.from({ length: 250 }, () => findingBy('rm', { files: [], file_count: 2 }));
  await agent.report(findingBy('rm', { attack_id: 'a', files: [] }));
  await agent.damage({ attack_id: 'a', files: deleted(['/seen']), gaps: [], ended: false });
  await agent.report(...unnamed, findingBy('rm', { attack_id: 'a', files: [] }));
  for (const from of [0, 1000, 2000, 3000, 4000])
    await agent.damage({
      attack_id: 'a',
      files: deleted(pathsOf(1000, from)),
      gaps: [],
      ended: true,
    });
  const [{ entity_id }] = await analyst.get('/alerts');
  await analyst.post('/alerts/dismiss', { entity_id, verdict: 'benign', seen_count: 1 });

  await eventually(async () => {
    await workOnDamageTasks(server.running.services);
    expect(await firstTask(server.database.unscoped)).toBeUndefined();
  });
  expect(await analyst.get('/damage/count')).toEqual({ total: 7, files: 5000, hosts: 1 });
  expect(await analyst.get('/damage/gaps')).toMatchObject([
    { unnamed_files: 500, causes: [{ cause: 'scored_only' }] },
  ]);
  expect(await analyst.get(`/damage/files?alert_id=${entity_id}`)).toMatchObject([
    { path: '/seen' },
  ]);
  expect(await analyst.get(`/damage/gaps?alert_id=${entity_id}`)).toEqual([]);
});
