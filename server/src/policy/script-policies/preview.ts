import { isWindowsPath } from '@redoubt/detection/allow-list';
import { evaluate } from '@redoubt/detection/policies';
import { namesWriters } from '@redoubt/shared-contracts/agent-protocol';
import type { ScriptPolicyPreview } from '@redoubt/shared-contracts/script-policies';
import type { Launch } from '@redoubt/shared-contracts/script-rules';
import { among } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import type { Services } from '../../core/services';
import type { OrganizationAccess } from '../../identity/access/organization-access';
import type { Scope } from '../../identity/access/scope';
import { findAmong } from '../editing/edits';
import { hostsOfMany, type PolicyHost } from '../editing/hosts';
import { inOrder, placed, refuseInherited, startingPoint } from '../editing/ordered';
import { clientsOf, namesOf } from '../editing/sharing';
import { groupsOf, layersFor } from '../effective/host-policy';
import {
  organizationPoliciesOfMany,
  type OrganizationPolicy,
} from '../effective/organization-policy';
import { rulesFor, toRule, type GroupRule } from '../effective/script-rules';
import { draftRule, shadowingRuleOf, type RuleBody } from './policies';

type Rule = Row<'script_policies'>;
type Group = Row<'host_groups'>;

const MAX_READ = 10_000;
const EXAMPLES = 20;

/** Past its daily limit an agent counts by interpreter alone, and a quick script's folder can be gone. */
function lacksPath({ path, script }: Launch): boolean {
  return script ? !script.startsWith('/') && !isWindowsPath(script) : !path;
}

/** The rules that a host of an organization checks before the draft: its own first, then its provider's. */
function earlierRules(
  draft: Rule,
  order: Rule[],
): (host: PolicyHost, policy: OrganizationPolicy) => GroupRule[] {
  const before = order.slice(0, draft.priority - 1).filter(({ enabled }) => enabled);
  const [own, shared] = [before.map(toRule), before.filter((rule) => rule.shared).map(toRule)];
  return (host, policy) =>
    host.organization_id === draft.organization_id ? own : [...policy.rules, ...shared];
}

/**
 * Replays the recorded runs through the evaluator, with the rule in its place and turned on. For a
 * shared rule, those of the customers count too.
 */
export async function previewRule(
  services: Services,
  scope: Scope,
  access: OrganizationAccess,
  body: RuleBody,
): Promise<ScriptPolicyPreview> {
  const { database, load, now } = services;
  const id = scope.organization.entity_id;
  const { draft, order } = await database.scoped([id], async (tx) => {
    await refuseInherited(tx, scope, 'script_policies', body.entity_id);
    const stored = await inOrder(tx, 'script_policies', id);
    const before = startingPoint('script_policies', stored, body);
    const drafted = await draftRule(services, tx, scope, body, before);
    const order = placed(stored, drafted);
    return { draft: findAmong(order, drafted.id, 'rule'), order };
  });
  const clients = draft.shared ? await clientsOf(database.unscoped, scope, access) : [];
  const ids = [id, ...clients];
  const policies = await organizationPoliciesOfMany(database, ids, now());
  const { recent, names } = await database.scoped(ids, async (tx) => ({
    recent: await tx
      .selectFrom('script_runs')
      .select(['agent_id', 'launch', 'count', 'last_seen'])
      .where(among('organization_id', ids))
      .orderBy('last_seen', 'desc')
      .limit(MAX_READ)
      .execute(),
    names: await namesOf(tx, clients),
  }));

  const rule = toRule(draft);
  const earlierFor = earlierRules(draft, order);
  const hosts = new Map<string, PolicyHost & { policy: OrganizationPolicy; groups: Group[] }>();
  let sampled_hosts = 0;
  for await (const host of load.slices.each(id, await hostsOfMany(database, ids))) {
    const policy = policies.get(host.organization_id) as OrganizationPolicy;
    const groups = groupsOf(layersFor(policy, host));
    if (!rulesFor([rule], groups).length) continue;
    hosts.set(host.id, { ...host, policy, groups });
    if (host.source === 'agent' && !host.revoked_at && !namesWriters(host.capabilities))
      sampled_hosts += 1;
  }

  const decided: (ScriptPolicyPreview['examples'][number] & { agent_id: string })[] = [];
  let [decided_earlier, unknown_runs] = [0, 0];
  for await (const { agent_id, launch, count, last_seen } of load.slices.each(id, recent)) {
    const host = hosts.get(agent_id);
    if (!host) continue;
    const { policy, groups, hostname, name: agent_name } = host;
    const verdictOf = (rules: GroupRule[]): ReturnType<typeof evaluate> =>
      evaluate(
        { interpreters: policy.catalogue.interpreters, script_rules: rulesFor(rules, groups) },
        launch,
      );
    const verdict = verdictOf([rule]);
    if (!verdict?.rule) {
      if (lacksPath(launch) && verdictOf([{ ...rule, script: undefined }])?.rule)
        unknown_runs += count;
      continue;
    }
    if (verdictOf(earlierFor(host, policy))?.rule) {
      decided_earlier += count;
      continue;
    }
    const { interpreter, script = null } = verdict;
    decided.push({
      agent_id,
      hostname,
      agent_name,
      organization_name: names.get(host.organization_id),
      script,
      interpreter: interpreter.name,
      runs: count,
      last_seen: last_seen.toISOString(),
    });
  }
  return {
    runs: decided.reduce((sum, { runs }) => sum + runs, 0),
    hosts: new Set(decided.map(({ agent_id }) => agent_id)).size,
    decided_earlier,
    unknown_runs,
    sampled_hosts,
    partial: recent.length === MAX_READ,
    hidden_by: shadowingRuleOf(draft, order),
    examples: decided.slice(0, EXAMPLES),
  };
}
