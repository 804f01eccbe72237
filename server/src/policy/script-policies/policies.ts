import { randomUUID } from 'node:crypto';
import { memoize } from '@redoubt/detection';
import { hiddenBy, patternProblem } from '@redoubt/detection/policies';
import type { Total } from '@redoubt/shared-contracts/envelope';
import type {
  previewScriptPolicyBody,
  ScriptPolicy,
} from '@redoubt/shared-contracts/script-policies';
import { plainWindowsPath } from '@redoubt/shared-contracts/windows';
import type { z } from 'zod';
import { asOwner, type Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import { badField, notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import type { Scope } from '../../identity/access/scope';
import { pastedPath } from '../allow-rules/pasted-text';
import { presentEdited, stamp } from '../editing/edits';
import { saveInOrder, withInherited } from '../editing/ordered';
import { named, pageOfNamed, type nameFilter, type namesQuery } from '../editing/paging';
import { providerOf, refuseSharing } from '../editing/sharing';
import { toRule } from '../effective/script-rules';

export type RuleBody = z.output<typeof previewScriptPolicyBody>;
type Rule = Row<'script_policies'>;

function readPattern(typed: string | null): string | null {
  const pasted = pastedPath(typed);
  // The ? in a long path's prefix would be taken for a wildcard.
  const pattern = pasted.startsWith('\\\\?\\') ? plainWindowsPath(pasted) : pasted;
  const problem = pattern && patternProblem(pattern);
  if (problem) throw badField('script_pattern', problem);
  return pattern || null;
}

/** One of the organization's own or its provider's shared ones. It stays so until the transaction ends. */
async function requireUsableGroup(tx: Queries, rule: Rule): Promise<void> {
  const { organization_id, hostgroup_id } = rule;
  if (!hostgroup_id) return;
  const providerId = await providerOf(tx, organization_id);
  // Row-level security would not let a customer lock its provider's row.
  const group = await asOwner(tx, () =>
    tx
      .selectFrom('host_groups')
      .select(['name', 'shared'])
      .where('id', '=', hostgroup_id)
      .where((eb) =>
        eb.or([
          eb('organization_id', '=', organization_id),
          eb('organization_id', '=', providerId).and('shared', '=', true),
        ]),
      )
      .forShare()
      .executeTakeFirst(),
  );
  if (!group) throw badField('hostgroup_id', 'The host group was not found');
  if (rule.shared && !group.shared)
    throw badField(
      'hostgroup_id',
      `A shared rule needs a shared group. Share "${group.name}" first`,
    );
}

/** The rule as it would be stored. Fields that are left out keep their value. */
export async function draftRule(
  { now }: Services,
  tx: Queries,
  scope: Scope,
  { entity_id, revision, script_pattern, ...given }: RuleBody,
  before: Rule | undefined,
): Promise<Rule> {
  refuseSharing(scope, given.shared);
  const organization_id = scope.organization.entity_id;
  const base = before ?? {
    ...{ organization_id, id: randomUUID(), name: '', priority: Infinity, enabled: true },
    ...{ action: 'alert' as const, hostgroup_id: null, exec_script_id: null, script_pattern: null },
    ...stamp({ actor: scope.actor, at: now() }),
    shared: false,
  };
  const rule = { ...base, ...given };
  if (script_pattern !== undefined) rule.script_pattern = readPattern(script_pattern);

  const { exec_script_id } = rule;
  await requireUsableGroup(tx, rule);
  const interpreters = tx.selectFrom('exec_scripts').select('id');
  if (exec_script_id && !(await interpreters.where('id', '=', exec_script_id).executeTakeFirst())) {
    throw badField('exec_script_id', 'The interpreter was not found');
  }
  return rule;
}

/** The same object each time, so that its pattern is compiled once. */
const ruleOf = memoize(toRule);

/** A rule that is turned off hides no other, and a provider's own does not hide a shared one from customers. */
export function shadowingRuleOf(rule: Rule, all: Rule[]): ScriptPolicy['hidden_by'] {
  const earlier = all.filter(
    ({ enabled, priority, shared, organization_id }) =>
      enabled &&
      priority < rule.priority &&
      (shared || !rule.shared || organization_id !== rule.organization_id),
  );
  const hider = hiddenBy(ruleOf(rule), earlier.map(ruleOf));
  return hider ? { entity_id: hider.id, name: hider.name } : null;
}

/** `choose` picks those to present, of all by priority. */
async function rulesIn(
  tx: Queries,
  organizationId: string,
  choose: (all: Rule[]) => Rule[],
): Promise<ScriptPolicy[]> {
  const rules = await withInherited(tx, 'script_policies', organizationId);
  const groups = await tx
    .selectFrom('host_groups')
    .select(['id', 'name'])
    .where(
      among(
        'id',
        rules.flatMap(({ hostgroup_id }) => hostgroup_id ?? []),
      ),
    )
    .execute();
  const interpreters = await tx.selectFrom('exec_scripts').select(['id', 'name']).execute();
  const names = new Map<string | null, string>(
    [...groups, ...interpreters].map(({ id, name }) => [id, name]),
  );
  return choose(rules).map((rule) => ({
    ...presentEdited(rule),
    hostgroup_name: names.get(rule.hostgroup_id) ?? null,
    exec_script_name: names.get(rule.exec_script_id) ?? null,
    hidden_by: shadowingRuleOf(rule, rules),
  }));
}

export function listRules(
  { database }: Services,
  { organization: { entity_id: id } }: Scope,
  query: z.output<typeof namesQuery>,
): Promise<ScriptPolicy[]> {
  return database.scoped([id], (tx) => rulesIn(tx, id, (all) => pageOfNamed(all, query)));
}

export async function countRules(
  { database }: Services,
  { organization: { entity_id: id } }: Scope,
  filter: z.output<typeof nameFilter>,
): Promise<Total> {
  const rules = await database.scoped([id], (tx) => withInherited(tx, 'script_policies', id));
  return { total: named(rules, filter).length };
}

export function saveRule(services: Services, scope: Scope, body: RuleBody): Promise<ScriptPolicy> {
  const organizationId = scope.organization.entity_id;
  return services.database.scoped([organizationId], async (tx) => {
    const id = await saveInOrder(services, tx, scope, 'script_policies', body, (before) =>
      draftRule(services, tx, scope, body, before),
    );
    const [saved] = await rulesIn(tx, organizationId, (all) =>
      all.filter((rule) => rule.id === id),
    );
    if (!saved) throw notFound('The rule');
    return saved;
  });
}
