/** What the tests that cover every route and every table need to know of settings and policies. */
import { randomUUID } from 'node:crypto';
import { CONFIGURATION_READERS, MANAGERS, READERS, type RouteTable } from './callers';
import type { Customer, TestServer } from './harness';

const changing = (path: string) => ['POST', 'PUT', 'DELETE'].map((method) => `${method} ${path}`);

export const POLICY_ROUTES: RouteTable = [
  [
    CONFIGURATION_READERS,
    [
      'GET /settings',
      ...['/hostgroup', '/script_policy', '/exec_script'].flatMap((path) => [
        `GET ${path}`,
        `GET ${path}/count`,
      ]),
    ],
  ],
  [
    READERS,
    [
      'GET /settings/rollout',
      'GET /settings/withheld',
      'POST /settings/preview',
      'POST /hostgroup/preview',
      'POST /script_policy/preview',
      'POST /script_policy/test',
    ],
  ],
  [MANAGERS, ['PUT /settings', ...changing('/hostgroup'), ...changing('/script_policy')]],
  [['platform'], ['GET /exec_script/sightings', ...changing('/exec_script')]],
];

type Things = Awaited<ReturnType<typeof fillPolicyTables>>;

/** The fields that make a call to the route well-formed. Without `things`, it names some that do not exist. */
export function policyRequest(route: string, agentId: string, things?: Things): object {
  const { group = randomUUID(), rule = randomUUID() } = things ?? {};
  if (route === 'POST /settings/preview')
    return { agents: { entity_ids: [agentId], settings: { alert_only_mode: false } } };
  if (route.includes('/settings')) return { hostgroup_id: group, settings: { decoys: true } };
  if (route.includes('/hostgroup'))
    return { entity_id: group, name: 'Group', agent_ids: [agentId] };
  if (route.includes('/exec_script')) return { data: '' };
  if (!route.includes('/script_policy')) return {};
  return {
    entity_id: rule,
    name: 'Rule',
    action: 'block',
    hostgroup_id: group,
    command_line: 'sh',
  };
}

export async function fillPolicyTables(
  server: TestServer,
  organizationId: string,
  agent: Customer['agent'],
  name = 'Name',
) {
  const owner = server.owner.in(organizationId);
  const group = await owner.post('/hostgroup', { name, agent_ids: [agent.id] });
  const rule = await owner.post('/script_policy', {
    name,
    action: 'alert',
    hostgroup_id: group.entity_id,
  });
  const runs = [{ interpreter_id: 'bash', name: 'bash', script: `/${name}`, count: 1 }];
  await agent.poll({ script_activity: { number: 1, runs } });
  return { group: group.entity_id as string, rule: rule.entity_id as string };
}
