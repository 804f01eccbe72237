/** What the tests that cover every route and every table need to know of agents and commands. */
import { randomUUID } from 'node:crypto';
import { asSysmon, deletions, started } from '../intake/shipped-logs/testing/logs';
import { AGENTS, READERS, RESPONDERS, USERS_AND_READING_KEYS, type RouteTable } from './callers';
import type { Customer, TestServer } from './harness';
import { fillRolloutTables } from './rollouts';

export const FLEET_ROUTES: RouteTable = [
  [
    READERS,
    [
      'GET /agents',
      'GET /agents/count',
      'GET /agents/tags',
      'GET /agents/versions',
      'GET /agents/settings',
      'GET /agents/export',
      'GET /agents/{agent_id}',
      'GET /command/processes',
      'GET /commands',
      'GET /downloads',
      'GET /ingest/sources',
      'GET /crash_logs',
      'GET /crash_logs/count',
      'GET /crash_logs/{agent_id}',
      'GET /suspicious_process',
      'GET /suspicious_process/count',
      'GET /suspicious_process/{agent_id}',
      'GET /performance-metrics',
      'GET /performance-metrics/count',
      'GET /performance-metrics/{agent_id}',
      'GET /audit_logs',
      'GET /audit_logs/count',
      'GET /audit_logs/export',
      'GET /commands/count',
      'GET /commands/{entity_id}',
    ],
  ],
  [USERS_AND_READING_KEYS, ['GET /protection']],
  [
    RESPONDERS,
    [
      'PUT /agents',
      'POST /command/{agent_id}',
      'POST /command/organization',
      'POST /command/processes',
      'POST /commands/cancel',
    ],
  ],
  [['enroll key'], ['POST /agent/v1/enroll', 'POST /agent/v1/placement']],
  [['ingest key'], ['POST /ingest/sysmon', 'POST /ingest/wazuh', 'POST /ingest/falco']],
  [
    AGENTS,
    [
      'POST /agent/v1/check',
      'POST /agent/v1/poll',
      'POST /agent/v1/policy-part',
      'POST /agent/v1/reports',
    ],
  ],
];

/** By agent, the command that `fillFleetTables` left waiting for it. */
const waiting = new Map<string, string>();

/** The id that a route under `/commands` takes, for the commands of this agent. */
export function commandOf(agentId: string): string {
  return waiting.get(agentId) ?? randomUUID();
}

/** The fields that make a call to the route well-formed. */
export function fleetRequest(route: string, agentId: string): object {
  const process = { agent_id: agentId, pid: 4321, start_time: '1' };
  const fields = {
    'PUT /agents': { entity_id: agentId, add_tags: ['changed'] },
    'POST /command/{agent_id}': { command_type: 'collect_diagnostics' },
    'POST /command/organization': { command_type: 'collect_diagnostics' },
    'POST /command/processes': { command_type: 'resume', processes: [process] },
    'POST /commands/cancel': { entity_id: commandOf(agentId) },
    'POST /agent/v1/policy-part': { digest: '0'.repeat(32) },
    'POST /ingest/sysmon': { winlog: { event_id: 3 } },
    'POST /ingest/wazuh': { manager: { name: 'manager' } },
    'POST /ingest/falco': { rule: 'Metrics', priority: 'Debug', source: 'internal' },
  }[route];
  return { agent_id: agentId, ...fields };
}

export async function fillFleetTables(
  server: TestServer,
  organizationId: string,
  agent: Customer['agent'],
) {
  await agent.poll({ samples: [{ number: 1, age_ms: 0, agent_cpu: 1 }] });
  await server.running.services.samples.flush();
  await agent.crash({ message: 'Crashed' });
  const owner = server.owner.in(organizationId);
  const { entity_id } = await owner.post(`/command/${agent.id}`, { command_type: 'restart' });
  waiting.set(agent.id, entity_id);
  await fillRolloutTables(server, organizationId, agent.id);
  const shipper = await server.key(organizationId, 'ingest');
  await shipper.post('/ingest/sysmon', [started('tidy.exe'), ...deletions(1)].map(asSysmon));
}
