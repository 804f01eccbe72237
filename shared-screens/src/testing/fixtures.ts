import type { Agent } from '@redoubt/shared-contracts/agents';
import type { AlertGroup } from '@redoubt/shared-contracts/alerts';

const AT = '2026-01-01T00:00:00Z';

/** An open alert, whose id is the name of its host. */
export function anAlert(hostname: string, fields: Partial<AlertGroup> = {}) {
  return {
    entity_id: hostname,
    organization_id: 'client',
    organization_name: 'Client',
    agent_id: `agent of ${hostname}`,
    hostname,
    source: 'agent',
    severity: 'high',
    summary: 'openssl rewrote 14 files',
    rule: { id: 'files.random', title: 'Files turned random' },
    response: { action: 'none' },
    program: 'openssl',
    process_name: 'openssl',
    process: { path: '/usr/bin/openssl', user: 'backup' },
    attribution: 'certain',
    count: 1,
    file_count: 14,
    first_seen: AT,
    last_seen: AT,
    dismissed: false,
    ...fields,
  } as AlertGroup;
}

/** An online agent, whose id is the name of its host. */
export function anAgent(hostname: string, fields: Partial<Agent> = {}) {
  return {
    entity_id: hostname,
    organization_id: 'client',
    organization_name: 'Client',
    hostname,
    source: 'agent',
    status: 'online',
    system: 'Linux',
    architecture: 'x64',
    version: '1.0.0',
    tags: [],
    commands: ['setting', 'isolate', 'run_drill'],
    settings: { sensitivity: 'normal', exclusions: [] },
    own_settings: [],
    suspended_processes: [],
    stopped_clients: [],
    blocked_addresses: [],
    protection_gaps: [],
    clock_skew_ms: 0,
    enrolled_at: AT,
    ...fields,
  } as Agent;
}
