import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { useServer } from '../../../testing/harness';
import { customerWith, hit } from '../../../testing/incidents';
import { aDamageReport } from '../../../testing/restores';
import { scratchFolder } from '../../../testing/run';

const server = useServer();

async function incident() {
  const provider = await server.organization('Provider', 'mssp');
  await server.owner.in(provider).put('/organization/brand', { product_name: 'Watchtower' });
  const customer = await customerWith(server, 2, provider);
  const [first, second] = customer.hosts;
  const process = {
    user: '=cmd|x',
    sha256: 'ab'.repeat(32),
    parents: [{ name: 'bash', path: '/bin/bash' }],
  };
  const files = Array.from({ length: 2500 }, (_, n) => [`/srv/${n}.txt`, 'kept']);
  await first.report(
    ...Array(450).fill(hit(server, 1, process, { attack_id: 'a', files: [], file_count: 0 })),
  );
  for (let from = 0; from < files.length; from += 500)
    await first.damage(aDamageReport('a', Object.fromEntries(files.slice(from, from + 500))));
  await second.report(hit(server, 9e4, { attribution: 'probable' }, { variant: 'wiper' }));
  return { ...customer, path: await customer.only() };
}

test("the report has the provider's brand, and says what could not be seen", async () => {
  const { analyst, path } = await incident();
  const report = await analyst.get(`${path}/report`);
  expect(report).toMatchObject({
    provider_name: 'Provider',
    brand: { product_name: 'Watchtower' },
    damage: { files: 2501 },
  });
  expect(report.blind_spots).toEqual(
    expect.arrayContaining([
      { description: expect.stringMatching(/is a guess/), hosts: ['h1'] },
      { description: expect.stringMatching(/clock was too far off/), hosts: ['h1'] },
      { description: expect.stringMatching(/list of files may be incomplete/), hosts: ['h1'] },
    ]),
  );
  expect(
    report.indicators.map(({ kind, value, is_common }) => `${kind} ${value} ${is_common}`),
  ).toEqual([
    'path /tmp/locker false',
    'account =cmd|x false',
    `hash ${'ab'.repeat(32)} false`,
    'account root true',
  ]);
  expect(await analyst.download(`${path}/indicators/export`)).toContain(
    "\r\naccount,'=cmd|x,false,1,",
  );
});

test('the evidence unpacks whole, passes its manifest, and leaves that hash in the audit trail', async () => {
  const { analyst, path } = await incident();
  const response = await fetch(`${server.url}/api${path}/evidence`, {
    headers: { authorization: `Bearer ${analyst.token}` },
  });
  const cwd = scratchFolder();
  fs.writeFileSync(join(cwd, 'evidence.zip'), Buffer.from(await response.arrayBuffer()));
  execFileSync('unzip', ['-q', 'evidence.zip'], { cwd });
  expect(
    execFileSync('sha256sum', ['--check', 'SHA256SUMS'], { cwd, encoding: 'utf8' }).match(
      /: OK$/gm,
    ),
  ).toHaveLength(5);

  const read = (name: string) => fs.readFileSync(join(cwd, name), 'utf8');
  const distinctLines = (name: string) => new Set(read(name).trim().split('\n')).size;
  expect(['alerts.jsonl', 'findings.jsonl', 'files.csv'].map(distinctLines)).toEqual([
    2, 451, 2502,
  ]);
  expect(fs.readdirSync(cwd).filter((name) => /redoubt/i.test(read(name)))).toEqual([]);
  expect(await server.auditTrail(path.split('/')[2])).toMatchObject([
    {
      action: 'incident.evidence_exported',
      after: { manifest_sha256: createHash('sha256').update(read('SHA256SUMS')).digest('hex') },
    },
  ]);
});
