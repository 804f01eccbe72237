/** What the tests of incidents share, and what those that cover every route and table need to know of them. */
import { randomUUID } from 'node:crypto';
import { HOUR } from '../core/time';
import { aFinding } from './agent';
import { ADMINS, READERS, RESPONDERS, type RouteTable } from './callers';
import type { Client } from './client';
import type { Customer, TestServer } from './harness';
import { CHANNELS } from './triage';

const ONE = '/incidents/{entity_id}';
const READS = [
  '',
  '/hosts/{agent_id}',
  '/damage',
  '/indicators',
  '/indicators/export',
  '/elsewhere',
  '/report',
  '/evidence',
];
const ACTS = [
  'acknowledge',
  'notes',
  'contain',
  'restore',
  'checklist',
  'merge',
  'split',
  'close',
  'reopen',
];

export const INCIDENT_ROUTES: RouteTable = [
  [
    READERS,
    [
      ...['', '/count', '/banner', '/targets'].map((path) => `GET /incidents${path}`),
      ...READS.map((path) => `GET ${ONE}${path}`),
    ],
  ],
  [RESPONDERS, ['GET /incidents/owners', `PUT ${ONE}`, ...ACTS.map((act) => `POST ${ONE}/${act}`)]],
  [ADMINS, ['PUT /incidents/targets']],
];

const target = { acknowledge: 5, contain: 20 };
export const TARGETS = { critical: target, high: target, medium: target, low: target };

/** The fields that make a call to the route well-formed. */
export function incidentRequest(route: string, agentId: string): object {
  if (!route.includes('/incidents')) return {};
  const ticks = { agent_ids: [agentId], step: 'contained', done: true };
  return {
    ...ticks,
    note: 'Seen',
    verdict: 'test',
    incident_ids: [randomUUID()],
    targets: TARGETS,
  };
}

let pids = 1000;

/** A finding of a process of its own, so many hours before the server's present. */
export function hit(server: TestServer, hoursAgo: number, process: object = {}, changes = {}) {
  const at = new Date(server.now.getTime() - hoursAgo * HOUR).toISOString();
  const { name = 'locker' } = process as { name?: string };
  const own = { name, path: `/tmp/${name}`, pid: ++pids, start_time: '1', user: 'root' };
  return aFinding({
    started_at: at,
    ended_at: at,
    process: { attribution: 'certain', parents: [], ...own, ...process },
    ...changes,
  });
}

/** A customer with so many hosts, named h0, h1 and so on. */
export async function customerWith(server: TestServer, count: number, providerId?: string) {
  const id = await server.organization('Customer', 'client', providerId);
  const hosts: Customer['agent'][] = [];
  for (let n = 0; n < count; n++) hosts.push(await server.agent(id, `h${n}`));
  const analyst = await server.user({ [id]: 'analyst' });
  const only = async () => {
    const all = await analyst.get('/incidents');
    expect(all).toHaveLength(1);
    return `/incidents/${all[0].entity_id}`;
  };
  return { id, hosts, analyst, only };
}

/** The hosts of each open incident, as `h0 h1`, in order. */
export async function hostSets(client: Client) {
  const sets: string[] = [];
  for (const { entity_id } of await client.get('/incidents')) {
    const { hosts } = await client.get(`/incidents/${entity_id}`);
    sets.push(
      hosts
        .map(({ hostname }) => hostname)
        .sort()
        .join(' '),
    );
  }
  return sets.sort();
}

export const A_LEAD_UP = {
  level: 'suspicious',
  rule: { id: 'lead-up.logs-cleared', title: 'Logs cleared' },
} as const;

/** For a customer without a provider. */
export async function fillIncidentTables(
  server: TestServer,
  organizationId: string,
  agent: Customer['agent'],
) {
  const owner = server.owner.in(organizationId);
  // It follows the incident, and is sent nothing.
  await owner.put(CHANNELS, {
    kind: 'mail',
    addresses: ['desk@example.com'],
    follows: 'incidents',
    incident_events: ['closed'],
  });
  await agent.report(aFinding(), aFinding(A_LEAD_UP));
  await owner.put('/incidents/targets', { targets: TARGETS });
  const [{ entity_id }] = await owner.get('/incidents');
  await owner.post(`/incidents/${entity_id}/acknowledge`);
}
