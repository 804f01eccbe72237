import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeCorpus } from './corpus';
import { Host, type User } from './host';

const BUILT_AGENT = join(__dirname, '../../agent/dist');

/** One temporary folder for a whole run, with the corpus and a copy of the agent that all may read. */
export class Lab {
  readonly folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'redoubt-bench-')));
  readonly corpusFolder = join(this.folder, 'corpus');
  readonly agentFile = join(this.folder, 'agent/redoubt-agent.cjs');
  readonly hosts = new Set<Host>();
  /** The corpus, by paths within its folder. */
  readonly names: string[];

  private constructor(
    private readonly server: http.Server,
    files: number,
  ) {
    fs.chmodSync(this.folder, 0o755);
    fs.cpSync(BUILT_AGENT, join(this.folder, 'agent'), { recursive: true });
    this.names = writeCorpus(this.corpusFolder, files);
  }

  static async open(files: number): Promise<Lab> {
    if (!fs.existsSync(BUILT_AGENT))
      throw new Error('Build the agent first: npm run build -w agent');
    const server = http.createServer((_request, response) => response.writeHead(503).end());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return new Lab(server, files);
  }

  /** It answers every call with "unavailable". */
  get absentServer(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  async onHost<Result>(user: User, work: (host: Host) => Promise<Result>): Promise<Result> {
    const host = new Host(this, user);
    try {
      return await work(host);
    } finally {
      await host.close();
    }
  }

  /** How many files of the corpus are no longer whole in the host's copy. */
  damagedOn({ folder }: Host): number {
    const isWhole = (name: string): boolean =>
      fs.existsSync(join(folder, name)) &&
      fs.readFileSync(join(folder, name)).equals(fs.readFileSync(join(this.corpusFolder, name)));
    return this.names.filter((name) => !isWhole(name)).length;
  }

  async close(): Promise<void> {
    await Promise.all([...this.hosts].map((host) => host.close()));
    this.server.close().closeAllConnections();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}
