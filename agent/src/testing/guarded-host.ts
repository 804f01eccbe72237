import { execFileSync, spawn } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { childrenOf } from './process-tree';
import { buildAgent, startNode } from './programs';
import { afterTest, eventually, scratchFolder, shell, temporaryFolder } from './scratch';

/** No guard outlives this, whatever becomes of its test. */
export const TIME_LIMIT = ['timeout', '--foreground', '--signal=KILL', '120'];
/** Nothing listens on the discard port. */
const ABSENT_SERVER = 'http://127.0.0.1:9';

export const RESPONDS = { alert_only_mode: false, wiper_alert_only_mode: false };
export const COPIES = { budget_mb: 200, max_file_mb: 20, minutes: 60 };

/** The path of the agent's bundle, for the length of a test file. */
export function useBuiltAgent() {
  const folder = temporaryFolder();
  const built = { agent: '' };
  beforeAll(() => void (built.agent = buildAgent(folder)), 120_000);
  afterAll(() => fs.rmSync(folder, { recursive: true }));
  return built;
}

/** A file system of its own, for the length of the test. */
export async function loopDisk(type: string, megabytes = 300) {
  const folder = scratchFolder();
  const point = join(folder, 'on');
  await shell(
    folder,
    `truncate -s ${megabytes}M image; mkfs.${type} -q image; mkdir on; mount -o loop image on`,
  );
  afterTest(() => shell(folder, '! mountpoint -q on || umount --lazy on'));
  return point;
}

export function writeReports(folder: string, count: number) {
  for (let n = 0; n < count; n++) {
    const path = join(folder, `part${n % 3}`, `report${n}.txt`);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, `Line of report ${n}, with its figures.\n`.repeat(200 + n));
    fs.utimesSync(path, 1_600_000_000 + n, 1_600_000_000.123456 + n);
  }
}

/** Each file below the folder, with its hash and all that a restore promises to keep. */
export function snapshot(folder: string) {
  const listed = execFileSync('find', ['.', '-type', 'f', '-printf', '%P\\0%m %U:%G %T@\\0'], {
    cwd: folder,
    encoding: 'latin1',
  }).split('\0');
  const files: Record<string, string> = {};
  for (let n = 0; n + 1 < listed.length; n += 2) {
    const content = fs.readFileSync(Buffer.from(join(folder, listed[n]), 'latin1'));
    files[listed[n]] = `${createHash('sha256').update(content).digest('hex')} ${listed[n + 1]}`;
  }
  return files;
}

/** A root agent that keeps copies in one scratch folder, and whose server is away. */
export function guardedHost(agentFile: string, places: { folder?: string; state?: string } = {}) {
  const { folder = scratchFolder(), state = scratchFolder() } = places;
  const home = scratchFolder();
  const agentId = randomUUID();

  function command(...args: string[]) {
    const words = [agentFile, ...args, '--state-dir', state];
    return startNode(words, { HOME: home }, undefined, TIME_LIMIT);
  }

  function reports(kind: string) {
    const spool = join(state, 'spool', agentId);
    return fs
      .readdirSync(spool)
      .filter((name) => /^\d.*\.json$/.test(name))
      .sort((one, other) => parseInt(one) - parseInt(other))
      .map((name) => JSON.parse(fs.readFileSync(join(spool, name), 'utf8')))
      .flatMap((report) => (report.kind === kind ? [report.data] : []));
  }

  /** By path below the folder: `kept`, or why not. Other tests' attacks name no file here. */
  function copies(): Record<string, string> {
    const files = reports('damage').flatMap((report) => report.files);
    return Object.fromEntries(files.map(({ path, copy }) => [path.slice(folder.length + 1), copy]));
  }

  async function start(policy: object = {}) {
    const enrollment = {
      agent_id: agentId,
      organization_id: randomUUID(),
      organization_name: 'Customer',
      credential: 'unused',
      server: ABSENT_SERVER,
      key_sha256: '',
    };
    const save = (name: string, value: object) =>
      fs.writeFileSync(join(state, name), JSON.stringify(value));
    save('agent.json', { format: 1, install_id: agentId, enrollment });
    save('policy.json', {
      version: '1',
      watch_folders: [],
      alert_only_mode: true,
      wiper_alert_only_mode: true,
      exclusions: ['/dev/*'],
      copies: COPIES,
      ...policy,
    });
    const program = command('run', '--watch', folder);
    await program.prints(/^Watching /m);
    const [pid] = childrenOf(program.child.pid!);
    const kill = async () => {
      if (program.child.exitCode === null && program.child.signalCode === null)
        process.kill(pid, 'SIGKILL');
      await program.ended;
    };
    afterTest(kill);
    return { ...program, pid, kill, guardPid: () => childrenOf(pid)[0] };
  }

  /** In a session of its own, so that it is blamed alone. */
  function run(script: string) {
    const child = spawn('bash', ['-c', script], { cwd: folder, detached: true, stdio: 'ignore' });
    const ended = once(child, 'close');
    const kill = async () => {
      if (child.exitCode === null && child.signalCode === null)
        process.kill(-child.pid!, 'SIGKILL');
      await ended;
    };
    afterTest(kill);
    return { pid: child.pid!, ended, kill };
  }

  return {
    folder,
    state,
    command,
    reports,
    copies,
    start,
    run,
    restore: (...args: string[]) => command('restore', ...args).ended,
    status: async () => JSON.parse((await command('status', '--json').ended).output)[0].protection,
    /** Resolves once so many files are listed, and the attack's list is complete. */
    lists: (count: number) =>
      eventually(() => {
        expect(Object.keys(copies())).toHaveLength(count);
        const last = new Map(reports('damage').map(({ attack_id, ended }) => [attack_id, ended]));
        expect([...last.values()]).not.toContain(false);
        return copies();
      }),
  };
}
