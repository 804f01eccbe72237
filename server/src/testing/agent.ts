import { randomUUID } from 'node:crypto';
import { commandCapability } from '@redoubt/shared-contracts/agent-protocol';
import type { Finding } from '@redoubt/shared-contracts/findings';
import { Client } from './client';

export function introduction(hostname = 'files-01') {
  const host = { hostname, platform: 'linux', system: 'Debian GNU/Linux 12', architecture: 'x64' };
  const commands = ['suspend', 'resume', 'kill', 'collect_diagnostics', 'run_drill', 'restart'];
  return { host, version: '1.3.8.639', capabilities: commands.map(commandCapability) };
}

export function aFinding(changes: Partial<Finding> = {}): Finding {
  return {
    variant: 'ransomware',
    level: 'alert',
    severity: 'high',
    rule: {
      id: 'ransomware.content-turned-random',
      title: 'Files turned random',
      technique: 'T1486',
    },
    signals: [{ id: 'content-turned-random', description: 'Turned random', score: 35 }],
    ambiguous: false,
    drill: false,
    started_at: '2026-03-01T10:00:00.000Z',
    ended_at: '2026-03-01T10:00:02.000Z',
    folder: '/srv/docs',
    process: { attribution: 'probable', name: 'openssl', path: '/usr/bin/openssl', parents: [] },
    files: [{ path: '/srv/docs/a.txt', action: 'rewritten', at: '2026-03-01T10:00:01.000Z' }],
    file_count: 14,
    response: { action: 'none' },
    ...changes,
  };
}

export function findingBy(name: string, changes: Partial<Finding> = {}): Finding {
  return aFinding({
    process: { attribution: 'certain', name, path: `/opt/${name}`, parents: [] },
    ...changes,
  });
}

/** Enrols, and then speaks the agent protocol. */
export async function enrollAgent(key: Client, hostname?: string, description = {}) {
  const said = { ...introduction(hostname), ...description };
  const { agent_id, credential } = await key.post('/agent/v1/enroll', {
    ...said,
    install_id: randomUUID(),
  });
  const client = new Client(key.server, credential);
  const stream = randomUUID();
  let seq = 0;
  const reporter =
    (kind: string) =>
    (...items: unknown[]) =>
      client.post('/agent/v1/reports', {
        stream,
        reports: items.map((data) => ({ seq: ++seq, kind, data })),
      });
  return {
    id: agent_id as string,
    client,
    stream,
    poll: (changes = {}) =>
      client.post('/agent/v1/poll', {
        coverage: { sensor: 'folder-watch', folders: ['/srv'], problems: [] },
        ...said,
        stream,
        sent_at: new Date().toISOString(),
        ...changes,
      }),
    report: reporter('finding'),
    damage: reporter('damage'),
    restore: reporter('restore'),
    crash: reporter('crash'),
  };
}
