/** What the tests that cover every route and every table need to know of agents and commands. */
import { AGENTS, READERS, type RouteTable } from './callers';
import type { Customer, TestServer } from './harness';

export const FLEET_ROUTES: RouteTable = [
  [READERS, ['GET /agents', 'GET /agents/count']],
  [['enroll key', "another client's key"], ['POST /agent/v1/enroll']],
  [AGENTS, ['POST /agent/v1/poll', 'POST /agent/v1/reports']],
];

/** The fields that make a call to the route well-formed. */
export function fleetRequest(_route: string, agentId: string): object {
  return { agent_id: agentId };
}

export async function fillFleetTables(
  _server: TestServer,
  _organizationId: string,
  agent: Customer['agent'],
) {
  await agent.poll();
}
