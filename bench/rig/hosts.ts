/** Hosts that speak the agent protocol, and watch nothing. */
import { randomUUID } from 'node:crypto';
import type {
  Enrollment,
  PollAnswer,
  PollBody,
  ReportsAnswer,
} from '@redoubt/shared-contracts/agent-protocol';
import type { Finding } from '@redoubt/shared-contracts/findings';
import type { Api } from './api';

const COMMANDS = ['suspend', 'resume', 'kill', 'collect_diagnostics', 'run_drill', 'restart'];

function introduction(hostname: string): Pick<PollBody, 'host' | 'version' | 'capabilities'> {
  return {
    host: { hostname, platform: 'linux', system: 'Debian GNU/Linux 12', architecture: 'x64' },
    version: '1.3.8.639',
    capabilities: [
      'folder-watch',
      'fanotify',
      'ransomware',
      'wiper',
      'decoys',
      ...COMMANDS.map((type) => `command:${type}`),
    ],
  };
}

/** The size of an agent's usual first finding: three files, a process and two parents. */
export function aFinding(program: string, number = 0): Finding {
  const at = new Date().toISOString();
  const parent = (name: string, pid: number): object => ({
    name,
    pid,
    start_time: '81234',
    path: `/usr/bin/${name}`,
  });
  return {
    variant: 'ransomware',
    level: 'alert',
    severity: 'critical',
    rule: {
      id: 'ransomware.content-turned-random',
      title: 'Files replaced with random-looking bytes',
      technique: 'T1486',
    },
    signals: [
      {
        id: 'content-turned-random',
        description: '3 files turned into random-looking bytes',
        score: 105,
      },
    ],
    ambiguous: false,
    drill: false,
    started_at: at,
    ended_at: at,
    folder: '/srv/docs',
    process: {
      ...parent(program, 4321),
      attribution: 'certain',
      command_line: `${program} --all /srv/docs`,
      user: 'backup',
      parents: [parent('bash', 4000), parent('sshd', 900)],
    },
    files: [1, 2, 3].map((n) => ({
      path: `/srv/docs/reports/${number}-${n}.docx`,
      action: 'rewritten',
      at,
      size: 48_213,
      entropy_before: 4.6,
      entropy_after: 7.99,
    })),
    file_count: 3,
    response: { action: 'none', reason: 'Alert-only mode is on.', withheld: true },
  };
}

export class Host {
  readonly stream = randomUUID();
  /** The highest report that the server has acknowledged. */
  acknowledged = 0;
  policyVersion: string | undefined;
  private polls = 0;

  /** `api` holds the host's credential. */
  constructor(
    public api: Api,
    readonly id: string,
    readonly hostname: string,
  ) {}

  async poll(status: Partial<PollBody> = {}): Promise<PollAnswer> {
    const answer = await this.api.call<PollAnswer>(
      'POST',
      '/agent/v1/poll',
      Object.assign(
        introduction(this.hostname),
        {
          stream: this.stream,
          poll_number: ++this.polls,
          sent_at: new Date().toISOString(),
          policy_version: this.policyVersion,
          coverage: { sensor: 'fanotify', folders: ['/home', '/srv', '/var/www'], problems: [] },
        },
        status,
      ),
    );
    this.policyVersion = answer.policy?.version ?? this.policyVersion;
    return answer;
  }

  /**
   * Numbers them from the last acknowledgement, so a batch sent again is the same batch. Each is a
   * finding, or its JSON, which spares the generator from writing it anew.
   */
  async report(findings: (Finding | string)[]): Promise<void> {
    const reports = findings.map((finding, index) => {
      const data = typeof finding === 'string' ? finding : JSON.stringify(finding);
      return `{"seq":${this.acknowledged + index + 1},"kind":"finding","data":${data}}`;
    });
    const body = `{"stream":"${this.stream}","reports":[${reports.join()}]}`;
    const { acknowledged, rejected } = await this.api.call<ReportsAnswer>(
      'POST',
      '/agent/v1/reports',
      body,
    );
    if (rejected[0]) throw new Error(`A report was rejected: ${rejected[0].message}`);
    this.acknowledged = acknowledged;
  }
}

export interface Customer {
  id: string;
  /** The owner, working in this organization. */
  api: Api;
  enrol: (hostname: string) => Promise<Host>;
}

export async function addCustomer(owner: Api, name: string, fields = {}): Promise<Customer> {
  const { entity_id: id } = await owner.call<{ entity_id: string }>('POST', '/organization', {
    organization_name: name,
    ...fields,
  });
  const { secret } = await owner.call<{ secret: string }>('POST', `/organization/${id}/api_keys`, {
    label: 'Benchmark',
  });
  return {
    id,
    api: owner.with({ organization: id }),
    async enrol(hostname) {
      const body = { ...introduction(hostname), install_id: randomUUID() };
      const enrolled = await owner
        .with({ token: secret })
        .call<Enrollment>('POST', '/agent/v1/enroll', body);
      return new Host(owner.with({ token: enrolled.credential }), enrolled.agent_id, hostname);
    },
  };
}
