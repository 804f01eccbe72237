import { randomUUID } from 'node:crypto';
import { isMember, type Membership } from '@redoubt/detection/policies';
import type {
  GroupPreview,
  HostGroup,
  MembershipBody,
  updateHostGroupBody,
} from '@redoubt/shared-contracts/host-groups';
import type { z } from 'zod';
import type { Scope } from '../access/scope';
import type { Queries } from '../database/database';
import { badField, notFound } from '../http/refusal';
import { inUse, presentEdited, stamp } from '../policies/edits';
import { hostsIn } from '../policies/hosts';
import { inOrder, removeFromOrder, saveInOrder } from '../policies/ordered';
import type { Services } from '../services';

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

async function groupsIn(tx: Queries, organizationId: string): Promise<HostGroup[]> {
  const groups = await inOrder(tx, 'host_groups', organizationId);
  const hosts = groups.length ? await hostsIn(tx, [organizationId]) : [];
  const present = new Set(hosts.map(({ id }) => id));
  return groups.map((group) => {
    const agent_ids = group.agent_ids.filter((id) => present.has(id));
    return {
      ...presentEdited(group),
      agent_ids,
      members:
        group.kind === 'list'
          ? agent_ids.length
          : hosts.filter((host) => isMember(group, host)).length,
      own_settings: Object.keys(group.settings),
    };
  });
}

export function listGroups({ database }: Services, { organization }: Scope): Promise<HostGroup[]> {
  return database.scoped([organization.entity_id], (tx) => groupsIn(tx, organization.entity_id));
}

export async function previewGroup(
  { database }: Services,
  { organization: { entity_id: id } }: Scope,
  body: MembershipBody,
): Promise<GroupPreview> {
  const membership = readMembership(body);
  const members = (await database.scoped([id], (tx) => hostsIn(tx, [id])))
    .filter((host) => isMember(membership, host))
    .map(({ id, name, hostname, system }) => ({
      entity_id: id,
      agent_name: name,
      hostname,
      system,
    }))
    .sort((one, other) =>
      byName.compare(one.agent_name ?? one.hostname, other.agent_name ?? other.hostname),
    );
  return { total: members.length, members: members.slice(0, PREVIEWED) };
}

export function saveGroup(
  services: Services,
  scope: Scope,
  body: Partial<z.output<typeof updateHostGroupBody>>,
): Promise<HostGroup> {
  const organization_id = scope.organization.entity_id;
  return services.database.scoped([organization_id], async (tx) => {
    const id = await saveInOrder(services, tx, scope, 'host_groups', body, async (before) => {
      const membership = readMembership(body, before);
      const added = membership.agent_ids.filter((each) => !before?.agent_ids.includes(each));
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
      const base = before ?? { ...fresh, ...stamp({ actor: scope.actor, at: services.now() }) };
      return {
        ...base,
        ...membership,
        name: body.name ?? base.name,
        priority: body.priority ?? base.priority,
      };
    });
    const saved = (await groupsIn(tx, organization_id)).find(({ entity_id }) => entity_id === id);
    if (!saved) throw notFound('The host group');
    return saved;
  });
}

export function removeGroup(services: Services, scope: Scope, id: string): Promise<void> {
  return removeFromOrder(services, scope, 'host_groups', id, async (tx, group) => {
    const rules = await inOrder(tx, 'script_policies', group.organization_id);
    const users = rules.filter(({ hostgroup_id }) => hostgroup_id === id);
    if (users.length)
      throw inUse(
        group.name,
        users.map(({ name }) => `"${name}"`),
      );
  });
}
