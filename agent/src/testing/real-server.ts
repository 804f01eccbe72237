import fs from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '@redoubt/shared-contracts/agents';
import type { AlertGroup, CollapsedAlert } from '@redoubt/shared-contracts/alerts';
import type { Command, CommandBody } from '@redoubt/shared-contracts/commands';
import type { CreateOrganizationBody } from '@redoubt/shared-contracts/organizations';
import { buildAgent, REPOSITORY, startNode, type Program } from './programs';
import { eventually, temporaryFolder } from './scratch';

const BUNDLE = join(REPOSITORY, 'server/dist/redoubt.mjs');
const OWNER = { email: 'owner@example.com', password: 'a password for tests' };

/** The built server, as a process on a free port, with its owner signed in. */
export class RealServer {
  url = '';
  private program: Program | undefined;
  private token = '';
  private customers = 0;

  constructor(
    private readonly dataDir: string,
    private readonly bundle = BUNDLE,
  ) {}

  /** A second start uses the port of the first, and its data unless given others. */
  async start(dataDir = this.dataDir) {
    if (!fs.existsSync(BUNDLE)) throw new Error('Build the server first: npm run build -w server');
    this.program = startNode([this.bundle, 'serve'], {
      PORT: this.url ? new URL(this.url).port : '0',
      NODE_OPTIONS: `--require "${REPOSITORY}/tooling/quick-start.cjs"`,
      REDOUBT_DATA_DIR: dataDir,
      REDOUBT_ADMIN_EMAIL: OWNER.email,
      REDOUBT_ADMIN_PASSWORD: OWNER.password,
      REDOUBT_ENFORCE_ADMIN_MFA: 'false',
    });
    [this.url] = await this.program.prints(/http:\/\/127\.0\.0\.1:\d+/);
    if (this.token) return;
    this.token = (await this.call('POST', '/login', OWNER)).user.access_token;
    await this.call('PUT', '/clickwrap/accept', {});
  }

  async stop() {
    await this.program?.stop();
  }

  /** Runs an operator's command that signs in, as the owner. */
  operate(...words: string[]) {
    return startNode([this.bundle, ...words, '--server', this.url], { REDOUBT_TOKEN: this.token })
      .ended;
  }

  /** A new organization, by default a client, and what its console would show. */
  async addCustomer(fields: Partial<CreateOrganizationBody> = {}) {
    const name = fields.organization_name ?? `Customer ${++this.customers}`;
    const { entity_id: id } = (
      await this.call('POST', '/organization', { ...fields, organization_name: name })
    ).data;
    const list = async <Row>(path: string, filter = ''): Promise<Row[]> =>
      (await this.call('GET', `${path}?per_page=500${filter}`, undefined, id)).data;
    const addKey = async (scopes = ['enroll']): Promise<string> =>
      (await this.call('POST', `/organization/${id}/api_keys`, { label: 'Tests', scopes }, id)).data
        .secret;
    const call = async (method: string, path: string, body?: object) =>
      (await this.call(method, path, body, id)).data;
    const send = (agentId: string, body: CommandBody): Promise<Command> =>
      call('POST', `/command/${agentId}`, body);
    const endOf = ({ entity_id }: Command): Promise<Command> =>
      eventually(async () => {
        const command = await call('GET', `/commands/${entity_id}`);
        expect(command.ended_at).not.toBeNull();
        return command;
      });
    return {
      id: id as string,
      call,
      send,
      endOf,
      /** Sends a command, and waits for its end. */
      command: async (agentId: string, body: CommandBody) => endOf(await send(agentId, body)),
      name,
      key: await addKey(),
      addKey,
      agents: () => list<Agent>('/agents'),
      groups: () => list<AlertGroup>('/alerts/grouped/paginated'),
      dismissedGroups: () => list<AlertGroup>('/alerts/grouped/paginated', '&dismissed=true'),
      findings: () => list<CollapsedAlert>('/collapsed-alerts/paginated'),
    };
  }

  private async call(method: string, path: string, body?: object, organization?: string) {
    const response = await fetch(`${this.url}/api${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...(body && { 'content-type': 'application/json' }),
        ...(organization && { 'x-organization-id': organization }),
      },
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return JSON.parse(text);
  }
}

/** A server and the path of the agent's bundle, for the length of a test file. */
export function useBuiltPrograms() {
  const folder = temporaryFolder();
  const built = { server: new RealServer(join(folder, 'data')), agent: '' };
  beforeAll(async () => {
    built.agent = buildAgent(folder);
    await built.server.start();
  }, 120_000);
  afterAll(async () => {
    await built.server.stop();
    fs.rmSync(folder, { recursive: true });
  });
  return built;
}
