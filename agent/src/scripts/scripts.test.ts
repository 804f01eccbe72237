import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { policy as policySchema } from '@redoubt/shared-contracts/agent-protocol';
import { finding as findingSchema, type Finding } from '@redoubt/shared-contracts/findings';
import { linux } from '../platform/linux';
import { readProc } from '../platform/linux/proc';
import { Responder } from '../response/responder';
import { Sensors, type LaunchEvents } from '../sensor/sensors';
import { testWithKernel } from '../testing/kernel';
import { privateFolder } from '../testing/private-folder';
import { childrenOf } from '../testing/process-tree';
import { afterTest, eventually, scratchFolder } from '../testing/scratch';
import { RunCounter } from './run-counter';
import { ScriptGuard } from './script-guard';

const BASH = {
  id: 'bash',
  name: 'Bash',
  syntax: 'shell',
  executable_names: ['bash'],
  hashes: [],
  dlls: [],
};

/** Its rules name only its own folder, so it can end only what this test starts there. */
function guarded(launches?: LaunchEvents, exemptPid?: () => number) {
  const folder = fs.realpathSync(scratchFolder());
  const findings: Finding[] = [];
  const responder = new Responder(linux, privateFolder(), () => {});
  const guard = new ScriptGuard(
    linux,
    launches,
    responder,
    (finding) => findings.push(findingSchema.parse(finding)),
    exemptPid,
  );
  afterTest(() => guard.close());
  const apply = (changes = {}) =>
    guard.apply(
      policySchema.parse({
        ...{ version: '1', watch_folders: [], alert_only_mode: false, wiper_alert_only_mode: true },
        interpreters: [BASH],
        script_rules: ['allow', 'alert', 'block'].map((action) => ({
          ...{ id: action, name: action, action },
          script: `${folder}/${action === 'block' ? '' : action}*`,
        })),
        ...changes,
      }),
    );
  apply();
  for (const name of ['allow', 'alert', 'job', 'listed'])
    fs.writeFileSync(join(folder, `${name}.sh`), '#!/usr/bin/env bash\ncd /\nread -r -u 3 _\n', {
      mode: 0o755,
    });

  /** The script waits to be let go, so that it is surely there to be seen. */
  function start(program: string, args: string[] = [], input?: number) {
    const child = spawn(program, args, {
      cwd: folder,
      env: { ...process.env, PWD: folder },
      stdio: [input ?? 'ignore', 'ignore', 'ignore', 'pipe'],
    });
    afterTest(() => child.kill('SIGKILL'));
    const signal = once(child, 'exit').then(([, signal]) => signal);
    return {
      pid: child.pid,
      signal,
      release: () => ((child.stdio[3] as fs.WriteStream).end('\n'), signal),
    };
  }
  const seen = (script: string) =>
    eventually(() => {
      const batch = guard.activity.unsent();
      guard.activity.markSent(batch);
      expect(batch?.runs).toContainEqual(expect.objectContaining({ script: join(folder, script) }));
    });
  return { folder, findings, guard, apply, start, seen };
}

async function followsRules(launches?: LaunchEvents) {
  const { folder, findings, guard, apply, start, seen } = guarded(launches);
  const allowed = start('bash', ['allow.sh']);
  await seen('allow.sh');
  expect(await allowed.release()).toBeNull();
  const watched = start('./alert.sh');
  await seen('alert.sh');
  expect(await watched.release()).toBeNull();

  const elsewhere = scratchFolder();
  fs.copyFileSync('/bin/bash', join(elsewhere, 'editor'));
  fs.symlinkSync(join(folder, 'job.sh'), join(elsewhere, 'link'));
  const input = fs.openSync(join(folder, 'job.sh'), 'r');
  afterTest(() => fs.closeSync(input));
  for (const way of [
    () => start('./job.sh'),
    () => start(join(elsewhere, 'editor'), ['-e', 'job.sh']),
    () => start('bash', [], input),
    () => start('bash', [join(elsewhere, 'link')]),
  ])
    expect(await way().signal).toBe('SIGKILL');

  apply({
    allow_list: [{ id: '1', path: '/*', script: join(folder, 'listed.sh') }],
    alert_only_mode: true,
  });
  const spared = [start('bash', ['job.sh']), start('bash', ['listed.sh'])];
  await eventually(() => expect(findings).toHaveLength(5));
  for (const each of spared) expect(await each.release()).toBeNull();
  guard.close();
  const outcomes = findings.map(({ rule, response, signals }) => [
    rule.title,
    response.withheld ? 'withheld' : (response.reason ?? response.action),
    /\d+ times$/.exec(signals[0].description)?.[0],
  ]);
  expect(outcomes.sort()).toEqual([
    ['alert', 'The rule only alerts.', undefined],
    ['block', 'The process is on the allow-list.', undefined],
    ['block', 'killed', undefined],
    ['block', 'killed', undefined],
    ['block', 'killed', '2 times'],
    ['block', 'withheld', undefined],
  ]);
}

testWithKernel(
  'told by the kernel, it ends a blocked script however that is started, and no other',
  () => {
    const ignore = () => {};
    const sensors = new Sensors(linux, {
      stateDir: scratchFolder(),
      onFileEvents: ignore,
      onUnscoredWrite: ignore,
      onFoldersChange: ignore,
      onHostEvent: ignore,
    });
    afterTest(() => sensors.close());
    expect(sensors.launches).toBeDefined();
    return followsRules(sensors.launches);
  },
);

test('it does the same by looking for new processes', () => followsRules());

test('a batch of runs is sent until it is answered, and a known script waits for the next', () => {
  const activity = new RunCounter();
  const run = (script: string) => activity.add({ interpreter_id: 'bash', script });
  ['/a', '/a'].forEach(run);
  const first = activity.unsent();
  run('/a');
  expect(activity.unsent()).toEqual({
    number: 1,
    runs: [{ interpreter_id: 'bash', script: '/a', count: 2 }],
  });
  activity.markSent(first);
  expect(activity.unsent()).toBeUndefined();

  for (let number = 0; number < 1500; number++) run(`/tmp/${number}`);
  const runs = [];
  for (let batch; (batch = activity.unsent()); activity.markSent(batch)) runs.push(...batch.runs);
  expect(runs).toHaveLength(1001);
  expect(runs.reduce((sum, { count }) => sum + count, 0)).toBe(1501);
});

test("no rule ends the process that keeps copies, or that one's child", async () => {
  let exempt = 0;
  const { findings, start } = guarded(undefined, () => exempt);
  const keeper = start('bash', ['-c', 'bash job.sh; exec bash job.sh']);
  exempt = keeper.pid;
  await eventually(() => expect(childrenOf(exempt)).toHaveLength(1));
  const [child] = childrenOf(exempt);
  await eventually(() => expect(readProc(child, 'cmdline')).toBe('bash\0job.sh\0'));
  expect(await start('bash', ['job.sh']).signal).toBe('SIGKILL');
  process.kill(child, 'SIGTERM');
  await eventually(() => expect(readProc(exempt, 'cmdline')).toBe('bash\0job.sh\0'));
  expect(await start('bash', ['job.sh']).signal).toBe('SIGKILL');
  expect(await keeper.release()).toBeNull();
  expect(findings.map(({ process }) => process.pid)).not.toContain(child);
});
