/** The installer and the Ansible role, on scratch prefixes, against the built server. */
import fs from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../tooling/programs';
import { AGENT_VERSION } from './manifest';
import { scratchHost, type InstalledHost } from './testing/installed-agent';
import { mockServer } from './testing/mock-server';
import { testIf } from './testing/preconditions';
import { REPOSITORY } from './testing/programs';
import { RealServer } from './testing/real-server';
import { mirrorOfOldAgent } from './testing/releases';
import { temporaryFolder } from './testing/scratch';

jest.setTimeout(900_000);

const root = temporaryFolder();
const server = new RealServer(join(root, 'data'));
let provider: Awaited<ReturnType<typeof server.addCustomer>>;
beforeAll(async () => {
  await server.start();
  provider = await server.addCustomer({ organization_name: 'Provider', organization_type: 'mssp' });
});
afterAll(async () => {
  await server.stop();
  fs.rmSync(root, { recursive: true });
});

const addCustomer = (organization_name: string) =>
  server.addCustomer({ organization_name, managed_by: provider.id });
const snapshotOf = async (host: InstalledHost) => [(await host.watching()).pid, host.listing()];
const exited = (code: number, text: string) => ({ code, output: expect.stringContaining(text) });

test('a current agent is left alone, and each change is applied', async () => {
  const [first, second] = [await addCustomer("O'Neil & Söhne"), await addCustomer('Second')];
  const host = scratchHost();
  const from = await mirrorOfOldAgent();
  const common = ['--server', server.url, '--from', from, '--watch', host.folder];
  const install = (...more: string[]) => host.install(...common, '--key', provider.key, ...more);
  const placed = ['--customer', "o'neil & söhne", '--tag', 'Web', '--tag=eu west'];

  expect(await install('--customer', 'Nobody')).toEqual(exited(1, 'manages no customer "Nobody"'));
  expect(await install(...placed, '--check')).toEqual(exited(2, 'Would install'));
  expect(fs.readdirSync(host.home)).toEqual([]);

  expect(await install(...placed)).toEqual(exited(0, "Enrolled in O'Neil & Söhne"));
  const [row] = await first.agents();
  expect(row).toMatchObject({ tags: ['eu west', 'web'] });
  expect(row.commands).not.toContain('upgrade');
  const installed = await snapshotOf(host);
  for (const again of [() => install(...placed), () => host.install(), () => install('--check')])
    expect(await again()).toEqual(exited(0, 'with these options. Nothing was changed.'));
  expect(await install('--customer', 'Nobody')).toEqual(exited(1, "The host stays in O'Neil"));
  expect(await host.install('--tag', 'db')).toEqual(exited(1, 'needs a --key'));
  expect(await snapshotOf(host)).toEqual(installed);

  // A new key that names no customer must not move the host to the provider.
  const key = await provider.addKey();
  expect(await host.install('--allow-upgrade', '--key', key, '--tag', 'db')).toEqual(
    exited(0, 'Installed agent'),
  );
  expect(await first.agents()).toMatchObject([
    {
      entity_id: row.entity_id,
      tags: ['db', 'eu west', 'web'],
      commands: expect.arrayContaining(['upgrade']),
    },
  ]);

  expect(await install('--customer', second.id)).toEqual(exited(0, "has left O'Neil"));
  expect(await second.agents()).toMatchObject([{ status: 'online', tags: [] }]);
  expect(await first.agents()).toMatchObject([{ status: 'stopped' }]);
  expect(await provider.agents()).toEqual([]);
});

test('a server that would ignore the customer is never asked to enrol', async () => {
  const bodies: object[] = [];
  const old = await mockServer<object>((body) => {
    bodies.push(body);
    return { status: 404, body: { success: false, message: 'It was not found' } };
  });
  const host = scratchHost();
  const words = ['--server', old, '--from', await mirrorOfOldAgent(), '--key', 'key'];
  expect(await host.install(...words, '--customer', 'Acme')).toEqual(exited(1, 'it is too old'));
  expect([bodies, fs.readdirSync(host.home)]).toEqual([[{ customer: 'Acme' }], []]);
});

testIf(() => !!findProgram('ansible-playbook'))(
  'the Ansible role installs, changes nothing the second time, and removes',
  async () => {
    const customer = await addCustomer("Bob's $HOME Supplies");
    const host = scratchHost();
    const variables = {
      ansible_become: false,
      ansible_python_interpreter: '/usr/bin/python3',
      redoubt_agent_server: server.url,
      redoubt_agent_customer: customer.name,
      redoubt_agent_tags: ['web', 2024],
      redoubt_agent_watch: [host.folder],
      redoubt_agent_prefix: host.prefix,
      redoubt_agent_service: false,
    };
    async function play(changes: object, ...words: string[]) {
      const { output } = await host.run(
        'ansible-playbook',
        [
          ...[join(REPOSITORY, 'deploy/ansible/agents.yml'), '-i', 'localhost,', '-c', 'local'],
          ...['-vvvv', '-e', JSON.stringify({ ...variables, ...changes }), ...words],
        ],
        { REDOUBT_AGENT_KEY: provider.key, LC_ALL: 'C.UTF-8', ANSIBLE_PIPELINING: '1' },
      );
      expect(output).not.toContain(provider.key);
      return output;
    }
    const recap = (changed: number) => new RegExp(`changed=${changed} +unreachable=0 +failed=0`);

    expect(await play({}, '--check')).toMatch(recap(1));
    expect(fs.existsSync(host.prefix)).toBe(false);
    expect(await play({})).toMatch(recap(1));
    expect(await customer.agents()).toMatchObject([
      {
        status: 'online',
        version: AGENT_VERSION,
        tags: ['2024', 'web'],
        commands: expect.arrayContaining(['upgrade']),
      },
    ]);

    const installed = await snapshotOf(host);
    expect(await play({})).toMatch(recap(0));
    expect(await play({ redoubt_agent_customer: 'Nobody' })).toMatch(
      /manages no customer[^]*changed=0 +unreachable=0 +failed=1/,
    );
    expect(await snapshotOf(host)).toEqual(installed);
    expect(await host.run('grep', ['-r', provider.key, host.home])).toMatchObject({ code: 1 });

    const absent = { redoubt_agent_state: 'absent' };
    expect(await play(absent)).toMatch(recap(1));
    expect(await host.run('find', [host.prefix, '!', '-type', 'd'])).toEqual({
      code: 0,
      output: '',
    });
    expect(await play(absent)).toMatch(recap(0));
  },
);
