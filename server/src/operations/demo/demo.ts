import fs from 'node:fs';
import { join } from 'node:path';
import { readConfig } from '../../core/config/config';
import type { Environment } from '../../core/config/settings';
import { lockFolder } from '../../core/database/embedded/lock';
import { POLL_INTERVAL } from '../../core/hosts/status';
import { SECOND } from '../../core/time';
import { startServer, type RunningServer, type ServerOptions } from '../serve/server';
import { carryOutCommands } from './commands';
import { pollFor } from './hosts';
import { seed, type Sample } from './seed';

/** Raise it when the sample data changes, and every demo makes its own anew. */
const SAMPLE_VERSION = 5;
const SAMPLE_FILE = 'sample.json';

export interface Demo {
  server: RunningServer;
  sample: Sample;
  stop: () => Promise<void>;
}

/** The file is written last, so without it whatever else is there is unfinished. */
export function readSample(folder: string): Sample | undefined {
  try {
    const saved = JSON.parse(fs.readFileSync(join(folder, SAMPLE_FILE), 'utf8')) as Sample & {
      version: number;
    };
    return saved.version === SAMPLE_VERSION ? saved : undefined;
  } catch {
    return undefined;
  }
}

/** Of the environment it takes only the address, so that it can never touch real data. */
export async function startDemo(
  folder: string,
  { HOST, PORT, REDOUBT_PUBLIC_URL }: Environment,
  options: ServerOptions & { reset?: boolean },
): Promise<Demo> {
  const config = readConfig({
    HOST,
    PORT,
    REDOUBT_PUBLIC_URL,
    REDOUBT_DATA_DIR: join(folder, 'data'),
  });
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(folder, options.onFatal);

  let sample = options.reset ? undefined : readSample(folder);
  if (!sample) {
    for (const name of [SAMPLE_FILE, 'data', 'agent'])
      fs.rmSync(join(folder, name), { recursive: true, force: true });
  }
  const server = await startServer(config, options);
  const { services, setupLink } = server;
  if (!sample || setupLink) {
    options.onProgress?.('Making a month of sample data');
    sample = await seed(services, setupLink ?? '');
    const text = JSON.stringify({ version: SAMPLE_VERSION, ...sample }, null, 2);
    fs.writeFileSync(join(folder, SAMPLE_FILE), text, { mode: 0o600 });
  }

  const online = sample.hosts.filter((host) => host.status === 'online');
  async function pollForAll(): Promise<void> {
    for (const host of online) await pollFor(services, host);
  }
  await pollForAll();
  let polling = Promise.resolve();
  /** One task at a time, as a host has one poll at a time. */
  const every = (ms: number, task: () => Promise<void>): NodeJS.Timeout =>
    setInterval(() => {
      polling = polling
        .then(task)
        .catch((err: unknown) => services.log.warn({ err }, 'The sample hosts could not poll'));
    }, ms);
  const timers = [
    every(POLL_INTERVAL, pollForAll),
    every(SECOND, () => carryOutCommands(services, online)),
  ];

  async function stop(): Promise<void> {
    timers.forEach(clearInterval);
    await polling;
    await server.stop();
    await unlock();
  }
  return { server, sample, stop };
}
