/** Each ordinary workload with and without the guard, which must change nothing about it. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { printTable } from '../../rig/table';
import type { Lab } from '../lab';
import type { Ordinary } from '../ordinary';
import type { Plan } from '../plan';
import { GUARDED } from './policy';

const GRACE_MS = 300;

interface Run {
  /** By path, each file's hash, or that the workload has left it alone. */
  files: Map<string, string>;
  fault?: string;
}

export async function everyday({ lab, users, ordinary }: Plan): Promise<string[]> {
  if (!users.includes('root')) return [];
  const rows = [];
  for (const workload of ordinary) {
    const first = await run(lab, workload, false);
    const guarded = await run(lab, workload, true);
    const second = await run(lab, workload, false);
    // Keys, salts and times make some output differ between the runs before and after, and so prove nothing.
    const steady = [...first.files].filter(([path, hash]) => second.files.get(path) === hash);
    const differing = steady.filter(([path, hash]) => guarded.files.get(path) !== hash);
    const outcome =
      guarded.fault ??
      (differing[0] ? `${differing.length} differ, such as ${differing[0][0]}` : 'the same');
    rows.push([workload.name, `${steady.length} of ${first.files.size}`, outcome]);
  }
  printTable('Ordinary work, guarded', [['Workload', 'Files compared', 'Outcome'], ...rows]);
  return rows.filter((row) => row[2] !== 'the same').map((row) => `Guarded: ${row.join(', ')}`);
}

function run(
  lab: Lab,
  { prepare, script, decoys = false }: Ordinary,
  isGuarded: boolean,
): Promise<Run> {
  return lab.onHost('root', async (host) => {
    host.addCorpus();
    if (prepare) await host.shell(prepare);
    const prepared = hashesBelow(host.folder);
    const outcome = (): Run['files'] =>
      new Map(
        [...hashesBelow(host.folder)].map(([path, hash]) => [
          path,
          prepared.get(path) === hash ? 'as prepared' : hash,
        ]),
      );
    if (!isGuarded && decoys) await host.startAgent({ decoys });
    if (!isGuarded) return { files: await host.shell(script).then(outcome) };

    await host.startAgent({ ...GUARDED, decoys });
    const failure = await host
      .shell(script, () => host.alerts().length > 0)
      .catch((error: Error) => error);
    await sleep(GRACE_MS);
    await host.stopAgent();
    const alert = host
      .alerts()[0]
      ?.signals.map(({ id }) => id)
      .join(', ');
    const fault = alert
      ? `alert: ${alert}`
      : failure && `failed: ${failure.message.trim().split('\n').at(-1)}`;
    return { files: outcome(), fault: fault ?? undefined };
  });
}

function hashesBelow(folder: string): Map<string, string> {
  const files = fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((each) => each.isFile());
  return new Map(
    files.map(({ parentPath, name }) => {
      const content = fs.readFileSync(join(parentPath, name));
      return [
        relative(folder, join(parentPath, name)),
        createHash('sha256').update(content).digest('hex'),
      ];
    }),
  );
}
