import fs from 'node:fs';
import os from 'node:os';
import { attempt } from '../failure';
import { AGENT_VERSION } from '../introduction';

const INOTIFY_LIMITS = ['max_user_watches', 'max_user_instances', 'max_queued_events'];

const megabytes = (bytes: number): number => Math.round(bytes / 2 ** 20);

/** What helps to find out why an agent misbehaves. It holds no secret and no file's contents. */
export function systemFacts(stateDir: string): Record<'agent' | 'host', object> {
  const { user, system } = process.cpuUsage();
  const disk = attempt(() => fs.statfsSync(stateDir));
  const limit = (name: string): number | undefined =>
    attempt(() => Number(fs.readFileSync(`/proc/sys/fs/inotify/${name}`, 'utf8')));
  return {
    agent: {
      version: AGENT_VERSION,
      node: process.version,
      pid: process.pid,
      uid: process.getuid?.(),
      uptime_s: Math.round(process.uptime()),
      processor_s: Math.round((user + system) / 1e6),
      memory_mb: megabytes(process.memoryUsage.rss()),
      state_dir: stateDir,
      state_dir_free_mb: disk && megabytes(disk.bavail * disk.bsize),
    },
    host: {
      hostname: os.hostname(),
      kernel: `${os.type()} ${os.release()}`,
      clock: new Date().toISOString(),
      uptime_s: Math.round(os.uptime()),
      processors: os.availableParallelism(),
      load: os.loadavg(),
      memory_mb: megabytes(os.totalmem()),
      memory_free_mb: megabytes(os.freemem()),
      inotify: Object.fromEntries(INOTIFY_LIMITS.map((name) => [name, limit(name)])),
    },
  };
}
