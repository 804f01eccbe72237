import { aFinding, findingBy } from '../../testing/agent';
import { useServer, type Customer } from '../../testing/harness';

const server = useServer();
let provider: string, clinic: Customer, staff: Customer['analyst'];

beforeEach(async () => {
  provider = await server.organization('Provider', 'mssp');
  staff = await server.user({ [provider]: 'analyst' });
  clinic = await server.customer('Harbour Clinic', provider);
});

const byScript = (script: string, details = {}, changes = {}) =>
  aFinding({
    process: {
      attribution: 'certain',
      name: 'bash',
      path: '/usr/bin/bash',
      script,
      parents: [],
      ...details,
    },
    ...changes,
  });
const rename = (entity_id: string, name: string) =>
  clinic.analyst.put('/agents', { entity_id, name });

describe.each([
  ['ransomware', ''],
  ['wiper', '/wiper'],
])('in the %s queue', (variant, prefix) => {
  test.each([
    ['short', ''],
    ['too long for the index', 'x'.repeat(3000)],
  ])('a search finds what the screen shows of a group that is %s', async (_length, padding) => {
    const details = { user: 'svc-payroll', command_line: `bash --norc ${padding}` };
    await clinic.agent.report(byScript('/opt/jobs/tidy.sh', details, { variant }));
    await (await server.customer('School', provider)).agent.report(findingBy('other', { variant }));
    await rename(clinic.agent.id, 'Reception PC');
    const [{ entity_id }] = await clinic.analyst.get(`${prefix}/alerts`);
    const act = (action: string, body = {}) =>
      clinic.analyst.post(`${prefix}/alerts/${action}`, { entity_id, ...body });
    await act('note', { entity_ids: [entity_id], note: 'Ticket 4711' });
    await act('dismiss', { note: 'Looked routine' });
    await act('reopen');

    for (const search of [
      'RECEPTION',
      'harbour',
      'jobs/tidy',
      'svc-pay',
      '--norc',
      '4711',
      'routine',
    ]) {
      const query = new URLSearchParams({ scope: 'managed', search });
      const read = (path: string) => staff.get(`${prefix}${path}?${query}`);
      expect({
        search,
        groups: await read('/alerts'),
        outbreaks: await read('/alerts/outbreaks/paginated'),
        counts: [await read('/alerts/count'), await read('/alerts/outbreaks/count')],
        exported: (await staff.download(`${prefix}/alerts/export?${query}`))
          .trim()
          .split('\r\n')
          .slice(1),
      }).toMatchObject({
        search,
        groups: [{ entity_id }],
        outbreaks: [{ script_name: 'tidy.sh' }],
        counts: [{ total: 1 }, { total: 1 }],
        exported: [
          expect.stringMatching(/,files-01,.*,Reception PC,\/opt\/jobs\/tidy\.sh,,,[^,]+Z,[^,]*$/),
        ],
      });
    }
  });
});

test("a customer's own name does not match every row of its queue", async () => {
  await clinic.agent.report(findingBy('harbour-sync'), findingBy('other'));
  expect(await clinic.analyst.get('/alerts?search=harbour')).toMatchObject([
    { process_name: 'harbour-sync' },
  ]);
});

test('a given name is on older and newer alerts, in the filter and the order, until it is taken away', async () => {
  await clinic.agent.report(findingBy('before'));
  await (await server.agent(clinic.id, 'mail-01')).report(findingBy('elsewhere'));
  await rename(clinic.agent.id, 'Reception');
  await clinic.agent.report(findingBy('after'));
  const renamed = { hostname: 'files-01', agent_name: 'Reception' };
  for (const path of ['/alerts', '/collapsed-alerts/paginated']) {
    expect(await clinic.analyst.get(`${path}?sort_by=hostname&sort_desc=false`)).toMatchObject([
      { hostname: 'mail-01', agent_name: null },
      renamed,
      renamed,
    ]);
  }
  for (const name of ['recep', 'files'])
    expect(await clinic.analyst.get(`/alerts/grouped/matching?hostname=${name}`)).toMatchObject([
      renamed,
      renamed,
    ]);

  await rename(clinic.agent.id, '');
  expect(await clinic.analyst.get('/alerts?search=reception')).toEqual([]);
});

test('a script goes by its own name in the summary, the filter and the order', async () => {
  await clinic.agent.report(
    byScript('/opt/tidy.sh'),
    findingBy('locker'),
    byScript('C:\\Jobs\\Archive.ps1'),
  );
  expect(await clinic.analyst.get('/alerts?sort_by=process_name&sort_desc=false')).toMatchObject([
    { script_name: 'Archive.ps1' },
    { script_name: null, process_name: 'locker' },
    {
      script_name: 'tidy.sh',
      process_name: 'bash',
      summary: expect.stringMatching(/^tidy\.sh rewrote/),
    },
  ]);
  expect(await clinic.analyst.get('/alerts?process_name=tidy')).toHaveLength(1);
  expect(await clinic.analyst.get('/alerts?process_name=bash')).toHaveLength(2);
});

test('a script that came through a pipe goes by the name of its interpreter', async () => {
  await clinic.agent.report(byScript('/dev/fd/63'));
  expect(await clinic.analyst.get('/alerts')).toMatchObject([
    { script_name: null, summary: expect.stringMatching(/^bash rewrote/) },
  ]);
});
