import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { PACKAGE_ROOT } from '../../installation';
import { redoubt } from '../../testing/command';
import { aCustomer, configuredRows } from '../../testing/configuration';
import { eventually } from '../../testing/eventually';
import { useSignInServer } from '../../testing/sign-in';
import { scratchFolder } from '../../testing/run';

const server = useSignInServer();

const manual = readFileSync(join(PACKAGE_ROOT, 'docs/configuration-files.md'), 'utf8');
const blocks = (language: string) =>
  [...manual.matchAll(new RegExp(`\`\`\`${language}\n([^\`]*)\`\`\``, 'g'))].map(
    ([, text]) => text,
  );

function saved(text: string | Buffer, name = 'customers.yaml') {
  const file = join(scratchFolder(), name);
  writeFileSync(file, text);
  return file;
}

async function aProvider(name = 'Provider') {
  const id = await server.organization(name, 'mssp');
  const key = await server.key(id, 'manage');
  const run = (words: string[], environment = {}) =>
    redoubt({ REDOUBT_API_KEY: key.token, ...environment }, [...words, '--server', server.url])
      .ended;
  return { id, key, run };
}

test('40 customers are applied from one file with a key alone, and the second time nothing changes', async () => {
  const { key, run } = await aProvider();
  const customers = Array.from({ length: 40 }, (_, index) => aCustomer(index + 1));
  const file = saved(stringify({ version: 1, customers }));

  const first = await run(['apply', file, '--yes']);
  expect(first).toMatchObject({ code: 0, stderr: '' });
  expect(first.stdout).toMatch(
    /\nPlan: 360 to add, 40 to change, 0 to remove\.\n(.* in \d+ parts, .*\n)?Applied 400 changes\.\n$/,
  );
  const made = await key.get('/organization/all');
  expect(made.map(({ name }) => name)).toEqual([...customers.map(({ name }) => name), 'Provider']);
  expect(await key.in(made[39].entity_id).get('/script_policy')).toMatchObject([
    { name: 'Deploy', hostgroup_name: 'Web', updated_by: 'API key Test' },
    { name: 'Others' },
  ]);
  await eventually(() => expect(server.inbox.mails).toHaveLength(80));
  expect(await server.inbox.next('admin@customer-40.example')).toMatchObject({
    subject: expect.stringContaining('Customer 40'),
  });

  const before = await configuredRows(server);
  expect(await run(['apply', file, '--yes', '--prune', '--prune-customers'])).toEqual({
    code: 0,
    stdout: 'Nothing to change.\n',
    stderr: '',
  });
  expect(await configuredRows(server)).toEqual(before);
  expect(server.inbox.mails).toHaveLength(80);
}, 900_000);

test("the manual's example is applied, drifts as the manual shows, and survives an export", async () => {
  const { key, run } = await aProvider('Northwind');
  const secrets = {
    DESK_URL: `${server.url}/private-path`,
    DESK_SECRET: `whsec_${'private1'.repeat(4)}`,
  };
  const file = saved(blocks('yaml')[0]);

  const unasked = await run(['apply', file], secrets);
  expect(unasked).toMatchObject({ code: 1, stderr: expect.stringContaining('Add --yes') });
  expect(await key.get('/organization/all')).toHaveLength(1);
  const applied = await run(['apply', file, '--yes'], secrets);
  expect(applied).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('url: (secret from DESK_URL)'),
  });
  expect(applied.stdout).not.toContain('private');

  const [clinic] = await key.get('/organization/all');
  await server.owner.in(clinic.entity_id).put('/settings', { settings: { sensitivity: 'low' } });
  const before = await configuredRows(server);
  expect(await run(['apply', file, '--check'], secrets)).toEqual({
    code: 2,
    stdout: blocks('text')[0],
    stderr: '',
  });

  for (const name of ['export.yaml', 'export.json']) {
    const exported = join(scratchFolder(), name);
    expect(await run(['export', exported])).toMatchObject({ code: 0 });
    expect(readFileSync(exported, 'utf8')).not.toContain('private');
    expect(await run(['apply', exported, '--yes', '--prune', '--prune-customers'])).toMatchObject({
      code: 0,
      stdout: 'Nothing to change.\n',
    });
  }
  expect(await configuredRows(server)).toEqual(before);
  expect(await run(['export', file])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--force'),
  });
}, 900_000);

test("the manual's escalation is applied once, with its secrets from the environment", async () => {
  const { run } = await aProvider();
  const secrets = {
    TICKETS_URL: `${server.url}/private-tickets`,
    TICKETS_TOKEN: 'Bearer private',
    PAGER_URL: `${server.url}/private-pager`,
    PAGER_KEY: 'private1'.repeat(4),
  };
  const file = saved(blocks('yaml')[1]);
  const applied = await run(['apply', file, '--yes'], secrets);
  expect(applied).toMatchObject({ code: 0, stdout: expect.stringContaining('Plan: 3 to add') });
  expect(applied.stdout).toContain('headers.Authorization: (secret from TICKETS_TOKEN)');
  expect(applied.stdout).not.toContain('private');
  expect(await run(['apply', file, '--check'], secrets)).toMatchObject({ code: 0 });
});

test('a mistake that only the server refuses names its line, and nothing is applied', async () => {
  const { run } = await aProvider();
  const file = saved(
    [
      'version: 1',
      'customers:',
      '  - name: Good',
      '    people: [{ email: a@example.com, role: admin }]',
      '  - name: Bad',
      '    rules:',
      '      - name: Rule',
      '        action: block',
      '        shared: true',
    ].join('\n'),
  );
  const before = await configuredRows(server);
  expect(await run(['apply', file, '--yes'])).toEqual({
    code: 1,
    stdout: '',
    stderr: `${file}:9: Bad is not a provider\n1 mistake. Nothing was changed.\n`,
  });
  expect(await configuredRows(server)).toEqual(before);
});

test('two runs at once both succeed, and make each customer once', async () => {
  const { key, run } = await aProvider();
  const text = JSON.stringify(
    { version: 1, customers: [aCustomer(101), aCustomer(102)] },
    null,
    '\t',
  );
  // As Windows PowerShell saves it.
  const file = saved(
    Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'customers.json',
  );
  const both = await Promise.all([1, 2].map(() => run(['apply', file, '--yes'])));
  expect(both).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(both.filter(({ stdout }) => stdout.includes('Applied 20 changes'))).toHaveLength(1);
  expect(await key.get('/organization/all')).toHaveLength(3);
});

test('a key without the scope is told so', async () => {
  const { id, run } = await aProvider();
  const keyFile = saved(`${(await server.key(id, 'read', 'write')).token}\n`, 'key');
  const target = join(scratchFolder(), 'export.yaml');
  expect(await run(['export', target, '--key-file', keyFile])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('lacks the manage scope'),
  });
  expect(existsSync(target)).toBe(false);
});
