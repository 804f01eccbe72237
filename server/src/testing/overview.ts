import { commandCapability } from '@redoubt/shared-contracts/agent-protocol';
import { DAY } from '../core/time';
import { startDueDrills } from '../triage/drills/schedule';
import { ADMINS, RESPONDERS, USERS_AND_READING_KEYS, type RouteTable } from './callers';
import type { Customer, TestServer } from './harness';

export const OVERVIEW_ROUTES: RouteTable = [
  [USERS_AND_READING_KEYS, ['GET /overview']],
  [RESPONDERS, ['PUT /overview/snooze', 'DELETE /overview/snooze']],
  [ADMINS, ['GET /reports/monthly/mailing', 'POST /reports/monthly/mailing']],
];

/** The fields that make a call to the route well-formed. */
export function overviewRequest(route: string): object {
  if (!/\/overview|\/mailing/.test(route)) return {};
  return { key: 'outdated_agents', until: new Date(Date.now() + DAY), month: '2026-01' };
}

/** Polls by the server's clock, and answers with the commands that the agent is given. */
export async function commandsFor(server: TestServer, agent: Customer['agent'], status = {}) {
  const capabilities = [commandCapability('run_drill')];
  const { commands = [] } = await agent.poll({ capabilities, sent_at: server.now, ...status });
  return commands as { id: string; type: string; data: { kind: string } }[];
}

/** Uses every route of the overview that changes something, and leaves a row in each of its tables. */
export async function fillOverviewTables(
  server: TestServer,
  organization_id: string,
  agent: Customer['agent'],
) {
  const owner = server.owner.in(organization_id);
  await commandsFor(server, agent);
  await owner.post(`/command/${agent.id}`, { command_type: 'run_drill' });
  const { id } = (await commandsFor(server, agent)).find(({ type }) => type === 'run_drill');
  await commandsFor(server, agent, { results: [{ id, state: 'failed' }] });

  const task = { organization_id, key: 'failed_drills', until: new Date(+server.now + DAY) };
  await owner.put('/overview/snooze', task);
  await owner.delete('/overview/snooze', task);
  await owner.put('/overview/snooze', task);

  const settings = { drill_interval_days: 90, report_recipients: 'contact' };
  await owner.put('/settings', { settings });
  await startDueDrills(server.running.services);
  await owner.put('/organization', { entity_id: organization_id, email: 'it@example.com' });
  await owner.post('/reports/monthly/mailing', { month: '2026-01' });
  await server.database.unscoped
    .insertInto('source_silences')
    .values({ organization_id, source: 'falco', last_event_at: server.now })
    .execute();
}
