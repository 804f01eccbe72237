/** What the tests that cover every route and every table need to know of alerts and their triage. */
import { randomUUID } from 'node:crypto';
import { findingBy } from './agent';
import {
  ABOVE,
  ADMINS,
  ANALYSTS,
  LIMITED_TO_OURS,
  CONFIGURATION_READERS,
  MANAGE_KEYS,
  MANAGERS,
  MEMBERS,
  READERS,
  RESPONDERS,
  type RouteTable,
} from './callers';
import { eventually } from './eventually';
import type { Customer, TestServer } from './harness';

export const CHANNELS = '/organization/notification-preferences';
export const DELIVERIES = '/organization/notification-deliveries';

export const TRIAGE_ROUTES: RouteTable = [
  [
    READERS,
    [
      'GET /alerts',
      'GET /alerts/paginated',
      'GET /alerts/count',
      'GET /alerts/grouped/paginated',
      'GET /alerts/grouped/count',
      'GET /alerts/grouped/matching',
      'GET /alerts/grouped/{entity_id}',
      'GET /alerts/grouped/{entity_id}/history',
      'GET /alerts/grouped/{entity_id}/analysis',
      'GET /alerts/grouped/{entity_id}/allow-proposal',
      'GET /alerts/outbreaks/paginated',
      'GET /alerts/outbreaks/count',
      'GET /alerts/export',
      'GET /collapsed-alerts/paginated',
      'GET /collapsed-alerts/count',
    ],
  ],
  [
    CONFIGURATION_READERS,
    [
      'GET /process-list',
      'GET /process-list/count',
      'GET /process-list/for-customers',
      'GET /process-list/for-customers/count',
    ],
  ],
  [
    RESPONDERS,
    [
      'GET /alerts/assignees',
      'POST /alerts/assign',
      'POST /alerts/note',
      'POST /alerts/dismiss',
      'POST /alerts/reopen',
      'POST /alerts/dismiss-multiple',
      'POST /alerts/reopen-multiple',
      'POST /alerts/run-ai-analysis',
      'POST /process-list/preview',
    ],
  ],
  [
    [...RESPONDERS, ...MANAGE_KEYS],
    ['PUT /process-list/allow', 'DELETE /process-list'],
  ],
  [
    MEMBERS,
    [
      'GET /saved_views',
      'POST /saved_views',
      'DELETE /saved_views',
      'GET /organization/analysis-preferences',
    ],
  ],
  [[...ANALYSTS, ...MANAGE_KEYS], [`GET ${CHANNELS}`]],
  [ANALYSTS, [`GET ${DELIVERIES}`, `GET ${DELIVERIES}/count`]],
  [
    MANAGERS,
    [`PUT ${CHANNELS}`, `POST ${CHANNELS}/test`, `POST ${CHANNELS}/preview`, `DELETE ${CHANNELS}`],
  ],
  [ADMINS, ['PUT /organization/analysis-preferences']],
  [
    [...ABOVE, LIMITED_TO_OURS, "provider's manage key"],
    ['GET /process-list/hidden', 'GET /process-list/hidden/count'],
  ],
  [
    ['platform'],
    [
      'GET /redoubt/alerts',
      'GET /redoubt/alerts/count',
      'GET /redoubt/agents',
      'GET /redoubt/agents/count',
      'GET /log_alerts',
    ],
  ],
];

/** The fields that make a call to the route well-formed. Without `things`, it names some that do not exist. */
export function triageRequest(
  route: string,
  alertId: string,
  things?: Record<'entry' | 'view' | 'channel', string>,
): object {
  const { entry = randomUUID(), view = randomUUID(), channel = randomUUID() } = things ?? {};
  if (route.includes('/alerts'))
    return {
      entity_ids: [alertId],
      note: 'Seen',
      ...(route.endsWith('assign') && { user_id: null }),
    };
  if (route.includes('/process-list')) return { entity_id: entry, path: '/opt/other' };
  if (route.includes('/saved_views'))
    return { entity_id: view, screen: 'alerts', name: 'View', query: '' };
  if (route.endsWith('/preview') && route.includes(CHANNELS)) return { template: '' };
  if (route.includes(CHANNELS)) return { entity_id: channel };
  return route.includes('analysis-preferences') ? { use_model: false } : {};
}

export async function fillTriageTables(
  server: TestServer,
  organizationId: string,
  agent: Customer['agent'],
  name = 'Name',
) {
  const owner = server.owner.in(organizationId);
  const channel = await owner.put(CHANNELS, {
    kind: 'mail',
    label: name,
    addresses: ['desk@example.com'],
    min_severity: 'critical',
  });
  await owner.post(`${CHANNELS}/test`, channel);
  const entry = await owner.put('/process-list/allow', { name, path: '/opt/backup' });
  await owner.put('/process-list/allow', { name, path: '/opt/hidden', hidden: true });
  await agent.report(findingBy('backup'));
  const view = await owner.post('/saved_views', {
    screen: 'alerts',
    name,
    query: '',
    shared: true,
  });
  const [{ entity_id }] = await owner.get('/alerts');
  await owner.post('/alerts/note', { entity_ids: [entity_id], note: name });
  await owner.post('/alerts/run-ai-analysis', { entity_id });
  await eventually(async () =>
    expect((await owner.get(`/alerts/grouped/${entity_id}/analysis`)).running).toBe(false),
  );
  return {
    entry: entry.entity_id as string,
    view: view.entity_id as string,
    channel: channel.entity_id as string,
  };
}
