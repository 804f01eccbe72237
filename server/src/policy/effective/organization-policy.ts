/** All that an organization's hosts have in common. A poll only checks that it is still current. */
import { memoize } from '@redoubt/detection';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { InterpreterSignature } from '@redoubt/shared-contracts/script-rules';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import { digest } from '../../core/secrets/tokens';
import { bytesOf, readOutline, type ListOutline } from '../allow-rules/outline';
import { inOrder } from '../editing/ordered';
import { REVISION, revisionOf } from '../editing/revision';
import { signaturesIn } from '../interpreters/signatures';
import { organizationLayers, type OrganizationLayers } from '../layers/stored';
import { toRule, type GroupRule } from './script-rules';

const MB = 2 ** 20;
const MAX_CACHED_BYTES = { organizationPolicies: 192 * MB, shared: 32 * MB };

/** Estimates of the memory that things take, with their indexes and the host policies made from them. */
const WEIGHTS = {
  organizationPolicy: 8000,
  entry: 400,
  groupValue: 300,
  groupOrRule: 4000,
  inheritedRule: 50,
};

/** The digest and size of a value's JSON. */
export interface Fingerprint {
  digest: string;
  bytes: number;
}

export interface GroupsAndRules {
  /** By priority, as are the rules. */
  groups: Row<'host_groups'>[];
  /** Those that are turned on. */
  rules: (GroupRule & Fingerprint)[];
}

export interface OrganizationPolicy extends GroupsAndRules {
  layers: OrganizationLayers;
  /** What its provider shares. All of a provider's customers have the same object. */
  inherited: GroupsAndRules;
  /** Its provider's entries for all customers, if it has a provider, and its own. */
  allowLists: ListOutline[];
  catalogue: Fingerprint & { interpreters: InterpreterSignature[] };
  variants: Variant[];
}

interface Cached<Value> {
  value: Value;
  revision: string;
  /** When the first allow-list entry expires. */
  until: number;
}

type Shared = ListOutline | OrganizationPolicy['catalogue'] | GroupsAndRules;

const NOTHING_INHERITED: GroupsAndRules = { groups: [], rules: [] };

const organizationPolicies = new LRUCache<string, Cached<OrganizationPolicy>>({
  maxSize: MAX_CACHED_BYTES.organizationPolicies,
  sizeCalculation: ({ value }) => weightOf(value),
});

/** What many policies share is counted once. Evicting it evicts them, so that none keeps an old copy alive. */
const shared = new LRUCache<string, Cached<Shared>>({
  maxSize: MAX_CACHED_BYTES.shared,
  sizeCalculation: ({ value }) => WEIGHTS.entry + weightOfShared(value),
  dispose({ value: gone }) {
    for (const [id, { value }] of [...organizationPolicies.entries()]) {
      if ([value.catalogue, value.allowLists[0], value.inherited].includes(gone))
        organizationPolicies.delete(id);
    }
  },
});

export function fingerprintOf(value: unknown): Fingerprint {
  const text = JSON.stringify(value);
  return { digest: digest(text).slice(0, 32), bytes: Buffer.byteLength(text) };
}

const lengthOf = memoize((settings: object) => JSON.stringify(settings).length);

function weightWithoutSettings({ groups, rules }: GroupsAndRules): number {
  const values = groups.reduce(
    (sum, { agent_ids, hostnames, systems, tags }) =>
      sum + agent_ids.length + hostnames.length + systems.length + tags.length,
    0,
  );
  return (
    bytesOf(rules) +
    values * WEIGHTS.groupValue +
    (groups.length + rules.length) * WEIGHTS.groupOrRule
  );
}

/** The settings of shared groups are counted in the provider's own policy. */
function weightOfShared(value: Shared): number {
  if ('rules' in value) return weightWithoutSettings(value);
  return 'entries' in value ? value.entries.length * WEIGHTS.entry : value.bytes * 2;
}

function weightOf(policy: OrganizationPolicy): number {
  const { layers, groups, inherited, allowLists } = policy;
  return (
    WEIGHTS.organizationPolicy +
    JSON.stringify(layers).length +
    groups.reduce((sum, { settings }) => sum + lengthOf(settings), 0) +
    weightWithoutSettings(policy) +
    inherited.rules.length * WEIGHTS.inheritedRule +
    (allowLists.at(-1)?.entries.length ?? 0) * WEIGHTS.entry
  );
}

function isCurrent<Value>(
  known: Cached<Value> | undefined,
  revision: string,
  now: Date,
): known is Cached<Value> {
  return known?.revision === revision && now.getTime() < known.until;
}

export async function organizationPolicyOf(
  tx: Queries,
  organizationId: string,
  now: Date,
): Promise<OrganizationPolicy> {
  return organizationPolicyAt(tx, organizationId, await revisionOf(tx, organizationId), now);
}

/** By organization. It costs one query while nothing changes. */
export async function organizationPoliciesOf(
  tx: Queries,
  organizationIds: string[],
  now: Date,
): Promise<Map<string, OrganizationPolicy>> {
  const revisions = await tx
    .selectFrom('organizations as o')
    .where(among('id', organizationIds))
    .select(['id', REVISION.as('revision')])
    .execute();
  const found = new Map<string, OrganizationPolicy>();
  for (const { id, revision } of revisions)
    found.set(id, await organizationPolicyAt(tx, id, revision, now));
  return found;
}

/** The revision is read first, so that what is cached under it is never older than it. */
export async function organizationPolicyAt(
  tx: Queries,
  organizationId: string,
  revision: string,
  now: Date,
): Promise<OrganizationPolicy> {
  const known = organizationPolicies.get(organizationId);
  if (isCurrent(known, revision, now)) return known.value;

  const value = await readOrganizationPolicy(tx, organizationId, now);
  const until = Math.min(...value.allowLists.map((list) => list.until));
  organizationPolicies.set(organizationId, { value, revision, until });
  return value;
}

async function sharedAt<Value extends Shared>(
  key: string,
  revision: string,
  now: Date,
  read: () => Promise<Value>,
): Promise<Value> {
  const known = shared.get(key);
  if (isCurrent(known, revision, now)) return known.value as Value;
  const value: Shared = await read();
  shared.set(key, { value, revision, until: 'until' in value ? value.until : Infinity });
  return value as Value;
}

async function readGroupsAndRules(
  tx: Queries,
  organizationId: string,
  which: 'all' | 'shared',
): Promise<GroupsAndRules> {
  const rules = await inOrder(tx, 'script_policies', organizationId, which);
  return {
    groups: await inOrder(tx, 'host_groups', organizationId, which),
    rules: rules
      .filter(({ enabled }) => enabled)
      .map(toRule)
      .map((rule) => ({ ...rule, ...fingerprintOf(rule) })),
  };
}

async function readOrganizationPolicy(
  tx: Queries,
  organizationId: string,
  now: Date,
): Promise<OrganizationPolicy> {
  const { variants, layers, managed_by, ...revisions } = await tx
    .selectFrom('organizations as o')
    .select(['variants', 'managed_by', organizationLayers().as('layers')])
    .select([
      sql<string>`(select revision from catalogue_revision)`.as('catalogue'),
      sql<
        string | null
      >`(select revision from organization_policies where organization_id = o.managed_by)`.as(
        'provider',
      ),
    ])
    .where('id', '=', organizationId)
    .executeTakeFirstOrThrow();
  const catalogue = await sharedAt('catalogue', revisions.catalogue, now, async () => {
    const interpreters = await signaturesIn(tx);
    return { interpreters, ...fingerprintOf(interpreters) };
  });
  const inheritedList =
    managed_by &&
    (await sharedAt(managed_by, revisions.provider ?? '', now, () =>
      readOutline(tx, managed_by, 'for_customers', now),
    ));
  const own = await readOutline(tx, organizationId, 'all', now);
  const inherited = managed_by
    ? await sharedAt(`${managed_by} rules`, revisions.provider ?? '', now, () =>
        readGroupsAndRules(tx, managed_by, 'shared'),
      )
    : NOTHING_INHERITED;
  return {
    ...(await readGroupsAndRules(tx, organizationId, 'all')),
    layers,
    inherited,
    allowLists: inheritedList ? [inheritedList, own] : [own],
    catalogue,
    variants,
  };
}
