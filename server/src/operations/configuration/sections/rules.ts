import type { DeclaredRule } from '@redoubt/shared-contracts/configuration';
import { POLICY_LIMITS } from '@redoubt/shared-contracts/limits';
import type { Row } from '../../../core/database/tables';
import { pastedPath } from '../../../policy/allow-rules/pasted-text';
import { removeFromOrder } from '../../../policy/editing/ordered';
import { saveRule } from '../../../policy/script-policies/policies';
import { declaredRule } from '../declared';
import { keyAmong, nameKey } from '../names';
import { differences, pairUp, prioritiesFor, type Pair } from './compare';
import type { NamedGroup, Planner } from './planner';

type Rule = Row<'script_policies'>;

function planRule(
  planner: Planner,
  { path, wanted, stored }: Pair<DeclaredRule, Rule>,
  groups: NamedGroup[],
  priority?: number,
): void {
  const { snapshot, providerGroups } = planner.shared;
  const { host_group, provider_host_group, interpreter, script_pattern: typed, ...plain } = wanted;
  const offered = planner.isCustomer ? providerGroups : [];
  if (host_group && provider_host_group)
    planner.problem([...path, 'provider_host_group'], 'A rule has one host group.');
  const isShared =
    !!host_group && offered.some(({ name }) => nameKey(name) === nameKey(host_group));
  const own = planner.find(
    [...path, 'host_group'],
    'host group',
    host_group,
    groups,
    isShared ? ' For the one that the provider shares, write provider_host_group.' : '',
  );
  const inherited = planner.find(
    [...path, 'provider_host_group'],
    'host group that the provider shares',
    provider_host_group,
    offered,
  );
  const program = planner.find(
    [...path, 'interpreter'],
    'interpreter',
    interpreter,
    snapshot.interpreters,
  );
  const group = own ?? inherited;
  const script_pattern = typed === stored?.script_pattern ? typed : pastedPath(typed);

  const before = stored && declaredRule(snapshot, planner.stored, stored);
  const keepsGroup = (stored?.hostgroup_id ?? undefined) === group?.reference;
  const fields = differences(before && { ...before, priority: stored.priority }, {
    ...plain,
    ...(!keepsGroup && {
      host_group: own?.name ?? null,
      provider_host_group: inherited?.name ?? null,
    }),
    interpreter: program?.name ?? null,
    script_pattern: script_pattern ?? null,
    priority,
  });
  if (!fields.length && priority === undefined) return;

  const step = planner.add({
    action: stored ? 'change' : 'add',
    kind: 'rule',
    name: wanted.name,
    fields,
    path,
    needs: [group?.step],
    run: ({ services, scope, idOf }) =>
      saveRule(services, scope, {
        ...plain,
        ...(priority !== undefined && { priority }),
        entity_id: stored?.id,
        hostgroup_id: group ? idOf(group.reference) : null,
        exec_script_id: program?.id ?? null,
        script_pattern: typed ?? null,
      }),
  });
  planner.releases(step, stored ? [stored] : []);
}

export function planRules(planner: Planner, listed: DeclaredRule[], groups: NamedGroup[]): void {
  const all = planner.stored.rules;
  const keyOf = keyAmong(all);
  const { pairs, unlisted } = pairUp(
    planner,
    {
      key: 'rules',
      noun: 'rule',
      max: POLICY_LIMITS.rules,
      keyOfWanted: keyOf,
      keyOfStored: keyOf,
    },
    listed,
    all,
  );
  for (const rule of unlisted) {
    const step = planner.prune({
      action: 'remove',
      kind: 'rule',
      name: rule.name,
      path: ['rules'],
      run: ({ services, scope }) => removeFromOrder(services, scope, 'script_policies', rule.id),
    });
    planner.releases(step, [rule]);
  }
  const left = planner.shared.prune ? all.filter((rule) => !unlisted.includes(rule)) : all;
  const priorities = prioritiesFor(pairs, left);
  pairs.forEach((pair, index) => planRule(planner, pair, groups, priorities[index]));
}
