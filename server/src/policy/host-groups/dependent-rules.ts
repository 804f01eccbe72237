/** No rule is ever left naming a group that its organization cannot see: it would apply to no host. */
import { randomUUID } from 'node:crypto';
import { asOwner, type Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { auditEdit, inUse, stamp, type Editor } from '../editing/edits';
import { inOrder, store } from '../editing/ordered';
import { revise } from '../editing/revision';

type Group = Row<'host_groups'>;

/** Leaves room for a number within the longest name. */
const MAX_STEM_LENGTH = 190;

function freeName(wanted: string, groups: Group[]): string {
  const taken = new Set(groups.map(({ name }) => name.toLowerCase()));
  let name = wanted;
  for (let number = 2; taken.has(name.toLowerCase()); number++)
    name = `${wanted.slice(0, MAX_STEM_LENGTH)} (${number})`;
  return name;
}

/**
 * Gives a customer a group of its own with the same hosts, for those of its rules that name the
 * provider's. The settings stay behind, as the provider's defaults do.
 */
async function copyForCustomer(
  tx: Queries,
  editor: Editor,
  organization_id: string,
  group: Group,
): Promise<void> {
  await revise(tx, organization_id);
  const own = await inOrder(tx, 'host_groups', organization_id);
  const copy = {
    ...group,
    ...stamp(editor),
    organization_id,
    id: randomUUID(),
    name: freeName(group.name, own),
    priority: own.length + 1,
    shared: false,
    settings: {},
  };
  await store(tx, 'host_groups', copy);
  await tx
    .updateTable('script_policies')
    .set((eb) => ({ ...stamp(editor), hostgroup_id: copy.id, revision: eb('revision', '+', 1) }))
    .where((eb) => eb.and({ organization_id, hostgroup_id: group.id }))
    .execute();
  await auditEdit(tx, organization_id, editor, 'host_group', { after: copy });
}

/** For a customer that has just left this provider. The transaction has no scope. */
export async function keepNamedGroups(
  tx: Queries,
  editor: Editor,
  customerId: string,
  providerId: string,
): Promise<void> {
  await revise(tx, customerId);
  const rules = await inOrder(tx, 'script_policies', customerId);
  const named = new Set(rules.map(({ hostgroup_id }) => hostgroup_id));
  for (const group of await inOrder(tx, 'host_groups', providerId, 'shared'))
    if (named.has(group.id)) await copyForCustomer(tx, editor, customerId, group);
}

/**
 * Refuses to delete or unshare a group while rules need it. Nobody can edit the rules of a deleted
 * customer, so that gets a copy.
 */
export function releaseGroup(
  tx: Queries,
  editor: Editor,
  group: Group,
  change: 'delete' | 'unshare',
): Promise<void> {
  return asOwner(tx, async () => {
    // A customer's rule that is being saved with it is waited for, and then named.
    await tx
      .selectFrom('host_groups')
      .select('id')
      .where('id', '=', group.id)
      .forUpdate()
      .execute();
    const rules = await tx
      .selectFrom('script_policies as rule')
      .innerJoin('organizations as o', 'o.id', 'rule.organization_id')
      .select(['rule.name', 'shared', 'organization_id', 'o.name as owner', 'deleted_at'])
      .where('hostgroup_id', '=', group.id)
      .orderBy('o.name')
      .orderBy('priority')
      .execute();
    const users = rules.flatMap(({ name, shared, organization_id, owner, deleted_at }) => {
      if (organization_id !== group.organization_id)
        return deleted_at ? [] : `"${name}" of ${owner}`;
      return change === 'delete' || shared ? `"${name}"` : [];
    });
    if (users.length) throw inUse(group.name, users);

    const deleted = rules.flatMap((rule) => (rule.deleted_at ? rule.organization_id : []));
    for (const id of new Set(deleted)) await copyForCustomer(tx, editor, id, group);
  });
}
