/** Scratch space, a PostgreSQL and servers for one benchmark. Closing it leaves nothing behind. */
import { randomUUID } from 'node:crypto';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from '../../tooling/ports';
import { Postgres } from '../../tooling/postgres';
import { ROOT } from '../../tooling/workspaces';
import { Server, type Settings } from './server';

export interface Storage {
  /** They point a server at it. */
  settings: Settings;
}

export interface PostgresStorage extends Storage {
  postgres: Postgres;
  /** As the superuser. */
  query: <Row extends object>(text: string, values?: unknown[]) => Promise<Row[]>;
}

export class Rig {
  readonly folder = mkdtempSync(join(tmpdir(), 'redoubt-bench-'));
  private readonly cleanUps: (() => unknown)[] = [];

  /** `checkout` holds the build that its servers run. */
  constructor(readonly checkout = ROOT) {
    // PostgreSQL runs as another user.
    chmodSync(this.folder, 0o755);
  }

  /** Runs at closing, latest first. */
  atClose(cleanUp: () => unknown): void {
    this.cleanUps.push(cleanUp);
  }

  embedded(): Storage {
    return { settings: { REDOUBT_DATA_DIR: join(this.folder, randomUUID()) } };
  }

  /** With PostgreSQL's own defaults but for `settings`, so that every commit is synced. */
  async postgres(programs: string | undefined, settings: string[] = []): Promise<PostgresStorage> {
    if (!programs) throw new Error('PostgreSQL is not installed. Install it, and run this again.');
    const folder = join(this.folder, randomUUID());
    const postgres = await Postgres.create({ programs, folder, port: await freePort(), settings });
    this.atClose(() => postgres.stop());
    await postgres.query('create database redoubt owner redoubt');
    return {
      postgres,
      query: (text, values) => postgres.query(text, 'redoubt', values),
      settings: {
        DATABASE_URL: postgres.url('redoubt', 'redoubt'),
        REDOUBT_ENCRYPTION_KEY: randomUUID(),
      },
    };
  }

  async server(
    storage: Storage,
    settings: Settings = {},
    program = join(this.checkout, 'server/dist/redoubt.mjs'),
  ): Promise<Server> {
    const server = new Server(await freePort(), { ...storage.settings, ...settings }, program);
    this.atClose(() => server.stop('SIGKILL'));
    await server.start();
    return server;
  }

  async close(): Promise<void> {
    for (const cleanUp of this.cleanUps.splice(0).reverse()) await cleanUp();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Also closes it when the run is interrupted. */
export async function withRig<Result>(
  work: (rig: Rig) => Promise<Result>,
  checkout?: string,
): Promise<Result> {
  const rig = new Rig(checkout);
  const interrupted = (): void => void rig.close().finally(() => process.exit(1));
  process.once('SIGINT', interrupted).once('SIGTERM', interrupted);
  try {
    return await work(rig);
  } finally {
    await rig.close();
    process.off('SIGINT', interrupted).off('SIGTERM', interrupted);
  }
}
