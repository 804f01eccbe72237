import type { DeclaredGroup } from '@redoubt/shared-contracts/configuration';
import type { MembershipBody } from '@redoubt/shared-contracts/host-groups';
import { POLICY_LIMITS } from '@redoubt/shared-contracts/limits';
import type { Row } from '../../../core/database/tables';
import { badField } from '../../../core/http/api-error';
import { readMembership, removeGroup, storeGroup } from '../../../policy/host-groups/groups';
import { changeSettings } from '../../../policy/settings/changes';
import { NO_HOSTS, readHostNames, type HostNames } from '../host-names';
import { keyAmong } from '../names';
import type { Reference, Step } from '../steps';
import { asSet, differences, pairUp, prioritiesFor, type Pair } from './compare';
import type { Draft, NamedGroup, Planner } from './planner';
import { planLayer } from './settings';

type Group = Row<'host_groups'>;
type Membership = ReturnType<typeof readMembership>;

function membershipOf(
  { hosts, hostnames = [], systems = [], tags = [] }: DeclaredGroup,
  names: HostNames,
): Membership {
  const conditions: MembershipBody = { hostnames, systems, tags };
  if (!hosts) return readMembership({ kind: 'rule', ...conditions });
  if (hostnames.length || systems.length || tags.length)
    throw badField('hosts', 'A group is a list of hosts or a rule, not both');
  return readMembership({
    kind: 'list',
    agent_ids: hosts.map((host, index) => names.idOf(host, `hosts.${index}`)),
  });
}

function shown(
  { kind, agent_ids, hostnames, systems, tags }: Membership,
  names: HostNames,
): object {
  return {
    kind,
    hosts: asSet(names.of(agent_ids)),
    hostnames: asSet(hostnames),
    systems: asSet(systems),
    tags: asSet(tags),
  };
}

/** All that differs but its place, as one step that takes the place too. */
function editOf(
  planner: Planner,
  { path, wanted, stored }: Pair<DeclaredGroup, Group>,
  names: HostNames,
  priority?: number,
): Draft | undefined {
  const { name, shared } = wanted;
  const membership = planner.attempt(path, () => membershipOf(wanted, names));
  if (!membership) return undefined;
  const edits = differences(stored && { ...stored, ...shown(stored, names) }, {
    name,
    shared,
    ...shown(membership, names),
    priority,
  });
  const owner = { kind: 'host_group', name } as const;
  const layer = planLayer(planner, owner, stored?.settings ?? {}, wanted.settings);
  // An earlier move can leave it at a place whose number is the one that it had.
  const isEdited = !stored || edits.length > 0 || priority !== undefined;
  if (!isEdited && !layer.fields.length) return undefined;
  return {
    ...owner,
    action: stored ? 'change' : 'add',
    fields: [
      ...edits,
      ...layer.fields.map((each) => ({ ...each, field: `settings.${each.field}` })),
    ],
    path,
    needs: layer.fields.length ? [planner.shared.relocking] : [],
    async run({ services, scope }) {
      const body = { ...membership, entity_id: stored?.id, name, shared, priority };
      const entity_id =
        stored && !isEdited ? stored.id : (await storeGroup(services, scope, body)).id;
      if (layer.fields.length)
        await changeSettings(services, scope, {
          layer: 'organization',
          hostgroup_id: entity_id,
          settings: layer.changes,
          locks: {},
        });
      return { entity_id };
    },
  };
}

export interface GroupsPlan {
  /** Those that will be there, for rules to name. */
  groups: NamedGroup[];
  /** Removes and unshares groups. Call it once every rule that might name them is planned. */
  release: () => void;
}

export async function planGroups(
  planner: Planner,
  listed: DeclaredGroup[] | undefined,
): Promise<GroupsPlan> {
  const { services, prune, releasing } = planner.shared;
  const all = planner.stored.groups;
  const asStored = ({ id, name, shared }: Group): NamedGroup => ({ name, shared, reference: id });
  if (!listed) return { groups: all.map(asStored), release: () => undefined };

  const hasLists = listed.some(({ hosts }) => hosts) || all.some(({ kind }) => kind === 'list');
  const names =
    hasLists && typeof planner.organization === 'string'
      ? await readHostNames(services, planner.organization)
      : NO_HOSTS;
  const keyOf = keyAmong(all);
  const { pairs, unlisted } = pairUp(
    planner,
    {
      key: 'host_groups',
      noun: 'host group',
      max: POLICY_LIMITS.groups,
      keyOfWanted: keyOf,
      keyOfStored: keyOf,
    },
    listed,
    all,
  );
  const priorities = prioritiesFor(pairs, all);
  const unsharing: { id: string; edit: Draft }[] = [];

  const groups = pairs.map((pair, index): NamedGroup => {
    const {
      path,
      wanted: { name, shared },
      stored,
    } = pair;
    const priority = priorities[index];
    const isUnshared = stored?.shared && !shared;
    const edit = editOf(planner, pair, names, isUnshared ? undefined : priority);
    let step: Step | undefined;
    if (isUnshared) {
      if (edit) unsharing.push({ id: stored.id, edit });
      if (priority !== undefined) {
        planner.add({
          action: 'change',
          kind: 'host_group',
          name,
          fields: differences(stored, { priority }),
          path,
          async run(context) {
            await storeGroup(context.services, context.scope, { entity_id: stored.id, priority });
          },
        });
      }
    } else if (edit) step = planner.add(edit);
    const reference: Reference = stored?.id ?? step ?? '';
    return { name, shared, reference, step };
  });

  return {
    groups: [...groups, ...(prune ? [] : unlisted.map(asStored))],
    release() {
      for (const { id, edit } of unsharing)
        planner.add({ ...edit, needs: [...(edit.needs ?? []), ...(releasing.get(id) ?? [])] });
      for (const { id, name } of unlisted) {
        planner.prune({
          action: 'remove',
          kind: 'host_group',
          name,
          path: ['host_groups'],
          needs: releasing.get(id),
          run: (context) => removeGroup(context.services, context.scope, id),
        });
      }
    },
  };
}
