import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { statusOf } from '../platform/linux/proc';
import { testWithKernel } from '../testing/kernel';
import { startNode } from '../testing/programs';
import { useBuiltPrograms } from '../testing/real-server';
import { afterTest, ENCRYPT, eventually, scratchFolder, writeDocuments } from '../testing/scratch';

const built = useBuiltPrograms();

/** One process that does it all and stays, and a loop of short-lived ones. */
const JOBS = {
  tool: (files: string) => `perl -e 'truncate $_, 0 for @ARGV; <STDIN>' ${files}; true`,
  loop: (files: string) =>
    `for f in ${files}; do ${ENCRYPT} -in $f -out $f.enc; rm $f; done; read -r`,
};

testWithKernel(
  "what an allowed parent starts runs on and raises nothing, and another's is suspended",
  async () => {
    const customer = await built.server.addCustomer();
    const [home, folder] = [scratchFolder(), scratchFolder()];
    const backup = join(home, 'backup');
    const content = Buffer.concat([fs.readFileSync('/bin/bash'), Buffer.from('backup')]);
    fs.writeFileSync(backup, content, { mode: 0o755 });
    const parent_sha256 = createHash('sha256').update(content).digest('hex');
    await customer.call('PUT', '/process-list/allow', { parent_sha256, variant: 'both' });
    for (const name of [...Object.keys(JOBS), 'other']) writeDocuments(folder, 12, name);

    const flags = ['--server', built.server.url, '--key', customer.key, '--watch', folder];
    const agent = startNode([built.agent, 'run', '--state-dir', join(home, 'state'), ...flags], {
      HOME: home,
    });
    afterTest(() => agent.stop('SIGKILL'));
    await agent.prints(/^Watching /m);
    const [{ entity_id }] = await customer.agents();
    for (const [key, value] of [
      ['exclusions', ['/dev/*']],
      ['alert_only_mode', false],
      ['wiper_alert_only_mode', false],
    ] as const) {
      await customer.command(entity_id, { command_type: 'setting', data: { key, value } });
    }
    // The exclusion makes it scan again.
    await agent.prints(/^Watching [^]*^Watching /m);
    function start(parent: string, script: string) {
      const child = spawn(parent, ['-c', script], { cwd: folder, detached: true });
      const ended = once(child, 'exit');
      afterTest(() => [process.kill(-child.pid, 'SIGKILL'), ended][1]);
    }
    const hits = async () => (await customer.call('GET', '/process-list'))[0].hit_count;
    const alerts = async () => [
      ...(await customer.groups()),
      ...(await customer.call('GET', '/wiper/alerts')),
    ];

    start(backup, JOBS.tool('tool*'));
    await eventually(async () => expect(await hits()).toBeGreaterThan(0));
    start(backup, JOBS.loop('loop*'));
    await agent.prints(/^Alert .*loop\d+\.txt/m);
    start('/bin/bash', JOBS.tool('other*'));
    await eventually(async () =>
      expect(await alerts()).toMatchObject([
        { process_name: 'perl', response: { action: 'suspended' } },
      ]),
    );
    const [suspended] = await alerts();
    expect(suspended.process.command_line).toContain('other0.txt');
    await eventually(() => expect(statusOf(suspended.process.pid).stopped).toBe(true));
  },
  900_000,
);

testWithKernel(
  'an allow-list that came in parts still holds after a restart without the server',
  async () => {
    const customer = await built.server.addCustomer();
    const [home, folder] = [scratchFolder(), scratchFolder()];
    const long = (n: number) => `/opt/${n}/`.padEnd(4096, 'x');
    for (let n = 0; n < 20; n++) {
      const [path, script, command_line, parent_path] = Array(4).fill(long(n));
      await customer.call('PUT', '/process-list/allow', {
        path,
        script,
        command_line,
        parent_path,
      });
    }
    const backup = join(home, 'backup');
    fs.copyFileSync('/bin/bash', backup);
    await customer.call('PUT', '/process-list/allow', { parent_path: backup, variant: 'both' });
    await customer.call('PUT', '/settings', { settings: { exclusions: ['/dev/*'] } });
    writeDocuments(folder, 12, 'tool');

    const state = join(home, 'state');
    const flags = ['--server', built.server.url, '--key', customer.key, '--watch', folder];
    function startAgent() {
      const agent = startNode([built.agent, 'run', '--state-dir', state, ...flags], { HOME: home });
      afterTest(() => agent.stop('SIGKILL'));
      return agent;
    }
    const first = startAgent();
    await eventually(async () =>
      expect(await customer.agents()).toMatchObject([{ policy_applied: true }]),
    );
    await first.stop('SIGKILL');
    await built.server.stop();

    const second = startAgent();
    await second.prints(/^Watching /m);
    const child = spawn(backup, ['-c', JOBS.tool('tool*')], { cwd: folder, detached: true });
    const ended = once(child, 'exit');
    afterTest(() => [process.kill(-child.pid, 'SIGKILL'), ended][1]);
    const spooled = () =>
      fs
        .readdirSync(join(state, 'spool'), { recursive: true, encoding: 'utf8' })
        .filter((name) => name.endsWith('.json'))
        .map((name) => fs.readFileSync(join(state, 'spool', name), 'utf8'));
    await eventually(() => expect(spooled().join()).toContain('The process is on the allow-list.'));
    expect(JSON.parse(fs.readFileSync(join(state, 'policy.json'), 'utf8')).parts).toHaveLength(2);
  },
  900_000,
);
