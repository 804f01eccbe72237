/** What the agent and its guard together cost ordinary work. */
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { descendantsOf } from '../../../agent/src/testing/process-tree';
import { median, percentile, printTable } from '../../rig/table';
import { cpuMs, idle, IDLE_FILES, writeLargeTree } from '../costs';
import type { Host } from '../host';
import { codeProject } from '../ordinary';
import type { Plan } from '../plan';
import { missingTools } from '../tools';
import { GUARDED } from './policy';

const TARGETS = { slowerPercent: 5, msPerFile: 0.2, corePercent: 1, megabytes: 160 };
const SETTLE_MS = 300;
const POSTGRESQL = '/usr/lib/postgresql';
const AS_NOBODY = 'setpriv --reuid=65534 --regid=65534 --clear-groups';

/** Each script runs in the watched folder, and in one that is not. `$TREE` has 100,000 files. */
interface Load {
  name: string;
  needs: string[];
  rounds: number;
  prepare: string;
  /** Runs from after the agent's start to the end. */
  server?: string;
  /** Before each timed run. */
  reset?: string;
  timed: string;
  /** It is judged by its time for each file, and not by a share. */
  files?: number;
}

function loads(): Load[] {
  const version = fs.existsSync(POSTGRESQL) ? fs.readdirSync(POSTGRESQL).at(-1) : undefined;
  const postgres = `${AS_NOBODY} ${POSTGRESQL}/${version}/bin`;
  const client = '-h "$PWD/data" -U nobody postgres';
  return [
    {
      name: 'A compile on every core',
      needs: ['make', 'cc'],
      rounds: 15,
      prepare: codeProject(40, 25),
      reset: 'make -sC code clean',
      timed: 'make -sj"$(nproc)" -C code',
    },
    {
      name: 'SQLite, 3,000 transactions with a rollback journal',
      needs: ['sqlite3'],
      rounds: 11,
      prepare: `sqlite3 shop.db 'create table t as select value id, hex(randomblob(200)) note from generate_series(1, 20000); create index i on t(id)'
        for n in $(seq 3000); do echo "update t set note = hex(randomblob(200)) where id = $((n * 6));"; done > ~/load.sql`,
      timed: 'sqlite3 shop.db < ~/load.sql',
    },
    {
      name: 'SQLite, 10,000 transactions with a write-ahead log',
      needs: ['sqlite3'],
      rounds: 11,
      prepare: `sqlite3 shop.db 'pragma journal_mode=wal; create table t as select value id, hex(randomblob(200)) note from generate_series(1, 20000); create index i on t(id)'
        for n in $(seq 10000); do echo "update t set note = hex(randomblob(200)) where id = $((n * 2));"; done > ~/load.sql`,
      timed: 'sqlite3 shop.db < ~/load.sql',
    },
    {
      name: 'PostgreSQL, pgbench with 4 clients',
      needs: ['pgbench', 'setpriv', 'pg_ctlcluster'],
      rounds: 11,
      prepare: `chmod 755 ~; mkdir data; chown nobody data; ${postgres}/initdb -D data > /dev/null`,
      server: `exec ${postgres}/postgres -D data -k "$PWD/data" -c listen_addresses=`,
      reset: `until pg_isready -q -h "$PWD/data"; do sleep 0.1; done
        [ -e ~/filled-\${PWD##*/} ] || pgbench -q -i -s 5 ${client}; touch ~/filled-\${PWD##*/}
        psql -qc checkpoint ${client}`,
      timed: `pgbench -n -c 4 -t 3000 ${client}`,
    },
    {
      name: 'tar, packing 100,000 files',
      needs: [],
      rounds: 3,
      prepare: 'cp -a "$TREE" tree',
      timed: 'tar cf - tree | cat > /dev/null',
      files: IDLE_FILES,
    },
    {
      name: 'tar, unpacking 100,000 files',
      needs: [],
      rounds: 1,
      // Into folders that are guarded already, as new ones would be only after a moment.
      prepare:
        'tar cf ~/tree.tar -C "$TREE" .; (cd "$TREE"; find . -type d -print0) | xargs -0 mkdir -p',
      reset: 'sync',
      timed: 'tar xf ~/tree.tar',
      files: IDLE_FILES,
    },
  ];
}

export async function overhead({ lab, users, isChosen }: Plan): Promise<string[]> {
  if (!users.includes('root')) return [];
  const rows = [
    [
      'Work',
      'Unwatched',
      'Guarded',
      'Slower by',
      'Middle half of the pairs',
      'More for each file',
      'Our CPU time',
    ],
  ];
  const missed: string[] = [];
  const chosen = loads().filter(({ name }) => isChosen(name));
  const tree = chosen.some(({ files }) => files) ? writeLargeTree(lab) : '';
  for (const load of chosen) {
    if (missingTools(load.needs).length > 0) {
      missed.push(`${load.name} needs ${load.needs.join(' and ')}`);
      continue;
    }
    const { alone, guarded, ratios, cpu, alerts } = await lab.onHost('root', (host) =>
      compare(host, load, tree),
    );
    const ratio = median(ratios);
    const slower = (each: number): string =>
      load.files ? `${each.toFixed(1)} times` : `${(100 * (each - 1)).toFixed(1)}%`;
    const msPerFile = load.files && (guarded - alone) / load.files;
    rows.push([
      load.name,
      ...[alone, guarded].map((ms) => `${(ms / 1000).toFixed(2)} s`),
      slower(ratio),
      [0.25, 0.75].map((share) => slower(percentile(ratios, share))).join(' to '),
      msPerFile ? `${msPerFile.toFixed(3)} ms` : '',
      `${(cpu / 1000).toFixed(2)} s`,
    ]);
    console.error(rows.at(-1)?.join(', '));
    const isMet = msPerFile
      ? msPerFile < TARGETS.msPerFile
      : 100 * (ratio - 1) < TARGETS.slowerPercent;
    if (!isMet || alerts > 0)
      missed.push(`Guarded: ${load.name}${alerts ? ' raised an alert' : ''}`);
  }
  printTable('Ordinary work under the guard, as medians of pairs of runs', rows);
  return missed;
}

/** The agent is frozen for the unwatched run, so that it costs that one nothing. */
async function compare(
  host: Host,
  { prepare, server, reset = '', timed, rounds }: Load,
  tree: string,
): Promise<{ alone: number; guarded: number; ratios: number[]; cpu: number; alerts: number }> {
  const places = { alone: 'cd ~/unwatched', guarded: 'cd .' };
  await host.shell('mkdir ~/unwatched');
  for (const place of Object.values(places)) await host.shell(`TREE=${tree}; ${place}; ${prepare}`);
  const { child } = await host.startAgent(GUARDED);
  const servers = server
    ? Object.values(places).map((place) => host.start('bash', ['-c', `${place}; ${server}`]))
    : [];
  const time = async (place: keyof typeof places): Promise<{ ms: number; cpu: number }> => {
    await host.shell(`${places[place]}; ${reset}`);
    await sleep(SETTLE_MS);
    if (place === 'alone') child.kill('SIGSTOP');
    const cpuBefore = cpuSoFar();
    const start = performance.now();
    await host.shell(`${places[place]}; ${timed}`);
    child.kill('SIGCONT');
    return { ms: performance.now() - start, cpu: cpuSoFar() - cpuBefore };
  };
  const pairs = [];
  const cpuSoFar = (): number =>
    [child.pid, ...descendantsOf(child.pid!)].reduce((sum: number, pid) => sum + cpuMs(pid), 0);
  for (let round = 0; round < rounds; round++) {
    const alone = await time('alone');
    const guarded = await time('guarded');
    pairs.push({ alone: alone.ms, guarded: guarded.ms, cpu: guarded.cpu });
  }
  for (const each of servers) each.child.kill('SIGINT');
  await Promise.all(servers.map(({ ended }) => ended));
  return {
    alone: median(pairs.map(({ alone }) => alone)),
    guarded: median(pairs.map(({ guarded }) => guarded)),
    ratios: pairs.map(({ alone, guarded }) => guarded / alone),
    cpu: median(pairs.map(({ cpu }) => cpu)),
    alerts: host.alerts().length,
  };
}

export async function idleWithGuard({ lab, users }: Plan): Promise<string[]> {
  if (!users.includes('root')) return [];
  const { corePercent, megabytes, startSeconds } = await idle(
    lab,
    'root',
    writeLargeTree(lab),
    GUARDED,
  );
  printTable(`Guarding ${IDLE_FILES} files, idle`, [
    ['Measure', 'Agent and guard together'],
    ['Share of a core', `${corePercent.toFixed(2)}%`],
    ['Resident memory', `${megabytes.toFixed(0)} MB`],
    ['First scan', `${startSeconds.toFixed(1)} s`],
  ]);
  return corePercent < TARGETS.corePercent && megabytes < TARGETS.megabytes
    ? []
    : ['Guarded: idle cost'];
}
