import { randomUUID } from 'node:crypto';
import {
  indexGroups,
  membersOf,
  type GroupedHost,
  type Membership,
} from '@redoubt/detection/policies';
import type { Total } from '@redoubt/shared-contracts/envelope';
import type {
  GroupPreview,
  HostGroup,
  MembershipBody,
  previewHostGroupBody,
  updateHostGroupBody,
} from '@redoubt/shared-contracts/host-groups';
import type { z } from 'zod';
import type { Row } from '../../core/database/tables';
import { badField } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import type { OrganizationAccess } from '../../identity/access/organization-access';
import type { Scope } from '../../identity/access/scope';
import { presentEdited, stamp } from '../editing/edits';
import { hostsIn, hostsOfMany, hostTraitsIn } from '../editing/hosts';
import { removeFromOrder, saveInOrder, withInherited } from '../editing/ordered';
import { named, pageOfNamed, type nameFilter, type namesQuery } from '../editing/paging';
import { clientsOf, namesOf, refuseSharing } from '../editing/sharing';
import { releaseGroup } from './dependent-rules';

const PREVIEWED = 1000;

const EMPTY = { agent_ids: [], hostnames: [], systems: [], tags: [] };

const byName = new Intl.Collator('en', { numeric: true });

/** Without `kind`, the fields that have values say which is meant. Those of the other kind are cleared. */
export function readMembership(body: MembershipBody, before?: Membership): Membership {
  const conditions = [body.hostnames, body.systems, body.tags].flatMap((values) => values ?? []);
  const implied = body.agent_ids?.length ? 'list' : conditions.length ? 'rule' : undefined;
  if (!body.kind && implied === 'list' && conditions.length) {
    throw badField('kind', 'A group is a list of hosts or a rule, not both');
  }
  const kind = body.kind ?? implied ?? before?.kind ?? 'list';
  const values = (field: keyof typeof EMPTY): string[] => [
    ...new Set(body[field] ?? before?.[field] ?? []),
  ];
  if (kind === 'list') return { ...EMPTY, kind, agent_ids: values('agent_ids') };

  const [hostnames, systems] = [values('hostnames'), values('systems')];
  const tags = values('tags').map((tag) => tag.toLowerCase());
  if (hostnames.some((pattern) => /[?[\]{}|^$\\]/.test(pattern))) {
    throw badField('hostnames', 'Only * is special, and stands for any text: web-*');
  }
  if (!hostnames.length && !systems.length && !tags.length) {
    throw badField('hostnames', 'Give a host name, a system or a tag. * is every host');
  }
  return { kind, agent_ids: [], hostnames, systems, tags };
}

async function presentGroups(
  { database, load }: Services,
  scope: Scope,
  groups: Row<'host_groups'>[],
): Promise<HostGroup[]> {
  if (!groups.length) return [];
  const id = scope.organization.entity_id;
  const members = new Map<string, number>();
  async function count(among: Row<'host_groups'>[], hosts: GroupedHost[]): Promise<void> {
    const groupsOf = indexGroups(among);
    for await (const host of load.slices.each(id, hosts)) {
      for (const group of groupsOf(host).flatMap((at) => among[at] ?? []))
        members.set(group.id, (members.get(group.id) ?? 0) + 1);
    }
  }

  const own = await database.scoped([id], (tx) => hostsIn(tx, [id]));
  await count(groups, own);
  const shared = groups.filter((group) => group.shared);
  const clients = shared.length ? await clientsOf(database.unscoped, scope) : [];
  if (clients.length)
    await count(shared, await database.scoped(clients, (tx) => hostTraitsIn(tx, clients)));

  const present = new Set(own.map((host) => host.id));
  return groups.map((group) => ({
    ...presentEdited(group),
    agent_ids: group.agent_ids.filter((each) => present.has(each)),
    members: members.get(group.id) ?? 0,
    own_settings: Object.keys(group.settings),
  }));
}

export async function listGroups(
  services: Services,
  scope: Scope,
  query: z.output<typeof namesQuery>,
): Promise<HostGroup[]> {
  const id = scope.organization.entity_id;
  const all = await services.database.scoped([id], (tx) => withInherited(tx, 'host_groups', id));
  return presentGroups(services, scope, pageOfNamed(all, query));
}

export async function countGroups(
  { database }: Services,
  { organization: { entity_id: id } }: Scope,
  filter: z.output<typeof nameFilter>,
): Promise<Total> {
  const groups = await database.scoped([id], (tx) => withInherited(tx, 'host_groups', id));
  return { total: named(groups, filter).length };
}

/** A list names hosts of the provider's own, so it would be empty for every customer. */
function refuseSharedList({ kind }: Membership, shared: boolean | undefined): void {
  if (shared && kind === 'list')
    throw badField('shared', 'Only a group by rule can be shared, and this is a list of hosts');
}

export async function previewGroup(
  { database }: Services,
  scope: Scope,
  access: OrganizationAccess,
  body: z.output<typeof previewHostGroupBody>,
): Promise<GroupPreview> {
  const membership = readMembership(body);
  refuseSharing(scope, body.shared);
  refuseSharedList(membership, body.shared);
  const clients = body.shared ? await clientsOf(database.unscoped, scope, access) : [];
  const names = await namesOf(database.unscoped, clients);
  const hosts = await hostsOfMany(database, [scope.organization.entity_id, ...clients]);
  const members = membersOf(membership, hosts)
    .map(({ id, organization_id, name, hostname, system }) => ({
      entity_id: id,
      agent_name: name,
      hostname,
      system,
      organization_name: names.get(organization_id),
    }))
    .sort((one, other) =>
      byName.compare(one.agent_name ?? one.hostname, other.agent_name ?? other.hostname),
    );
  return { total: members.length, members: members.slice(0, PREVIEWED) };
}

type GroupBody = Partial<z.output<typeof updateHostGroupBody>>;

/** Saves it without counting its members, which for a shared group reads every customer's hosts. */
export async function storeGroup(
  services: Services,
  scope: Scope,
  body: GroupBody,
): Promise<Row<'host_groups'>> {
  const organization_id = scope.organization.entity_id;
  const editor = { actor: scope.actor, at: services.now() };
  refuseSharing(scope, body.shared);
  return services.database.scoped([organization_id], async (tx) => {
    const id = await saveInOrder(services, tx, scope, 'host_groups', body, async (before) => {
      const membership = readMembership(body, before);
      const shared = body.shared ?? before?.shared ?? false;
      refuseSharedList(membership, shared);
      if (before?.shared && !shared) await releaseGroup(tx, editor, before, 'unshare');
      const listed = new Set(before?.agent_ids);
      const added = membership.agent_ids.filter((each) => !listed.has(each));
      if ((await hostsIn(tx, [organization_id], added)).length < added.length) {
        throw badField('agent_ids', 'One of the agents was not found');
      }
      const fresh = {
        organization_id,
        id: randomUUID(),
        settings: {},
        name: '',
        priority: Infinity,
      };
      const base = before ?? { ...fresh, ...stamp(editor) };
      return {
        ...base,
        ...membership,
        shared,
        name: body.name ?? base.name,
        priority: body.priority ?? base.priority,
      };
    });
    return tx
      .selectFrom('host_groups')
      .selectAll()
      .where('organization_id', '=', organization_id)
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
  });
}

export async function saveGroup(
  services: Services,
  scope: Scope,
  body: GroupBody,
): Promise<HostGroup> {
  const saved = await storeGroup(services, scope, body);
  return (await presentGroups(services, scope, [saved]))[0] as HostGroup;
}

export function removeGroup(services: Services, scope: Scope, id: string): Promise<void> {
  return removeFromOrder(services, scope, 'host_groups', id, (tx, group) =>
    releaseGroup(tx, { actor: scope.actor, at: services.now() }, group, 'delete'),
  );
}
