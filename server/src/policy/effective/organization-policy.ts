/** All that an organization's hosts have in common. A poll only checks that it is still current. */
import { memoize } from '@redoubt/detection';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { InterpreterSignature } from '@redoubt/shared-contracts/script-rules';
import { sql, type RawBuilder } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Database, Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import { digest } from '../../core/secrets/tokens';
import { bytesOf, outlineOf, readOutline, type ListOutline } from '../allow-rules/outline';
import { inParts } from '../editing/in-parts';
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

interface Summary extends Pick<Row<'organizations'>, 'id' | 'variants' | 'managed_by'> {
  layers: OrganizationLayers;
  revisions: { catalogue: string; provider: string | null };
  hasEntries: boolean;
  hasGroupsOrRules: boolean;
}

interface Cached<Value> {
  value: Value;
  revision: string;
  /** When the first allow-list entry expires. */
  until: number;
}

type Shared = ListOutline | OrganizationPolicy['catalogue'] | GroupsAndRules;

const NO_GROUPS_OR_RULES: GroupsAndRules = { groups: [], rules: [] };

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
  return policiesAt(tx, new Map(revisions.map(({ id, revision }) => [id, revision])), now);
}

export async function organizationPoliciesOfMany(
  database: Database,
  organizationIds: string[],
  now: Date,
): Promise<Map<string, OrganizationPolicy>> {
  const parts = await inParts(database, organizationIds, async (tx, ids) => [
    ...(await organizationPoliciesOf(tx, ids, now)),
  ]);
  return new Map(parts);
}

async function organizationPolicyAt(
  tx: Queries,
  organizationId: string,
  revision: string,
  now: Date,
): Promise<OrganizationPolicy> {
  const known = organizationPolicies.get(organizationId);
  if (isCurrent(known, revision, now)) return known.value;
  const policy = (await policiesAt(tx, new Map([[organizationId, revision]]), now)).get(
    organizationId,
  );
  if (!policy)
    throw new Error(`The organization ${organizationId} is not in the transaction's scope`);
  return policy;
}

/** The revisions are read first, so that what is cached under one is never older than it. */
export async function policiesAt(
  tx: Queries,
  revisions: Map<string, string>,
  now: Date,
): Promise<Map<string, OrganizationPolicy>> {
  const found = new Map<string, OrganizationPolicy>();
  const stale: string[] = [];
  for (const [id, revision] of revisions) {
    const known = organizationPolicies.get(id);
    if (isCurrent(known, revision, now)) found.set(id, known.value);
    else stale.push(id);
  }
  for (const summary of stale.length ? await readSummaries(tx, stale) : []) {
    const value = await readOrganizationPolicy(tx, summary, now);
    const until = Math.min(...value.allowLists.map((list) => list.until));
    organizationPolicies.set(summary.id, {
      value,
      revision: revisions.get(summary.id) ?? '',
      until,
    });
    found.set(summary.id, value);
  }
  return found;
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

/** A provider's change outdates all its customers' policies, so one query says what else each one needs. */
function readSummaries(tx: Queries, organizationIds: string[]): Promise<Summary[]> {
  const hasAny = (table: string): RawBuilder<boolean> =>
    sql`exists (select from ${sql.table(table)} where organization_id = o.id)`;
  return tx
    .selectFrom('organizations as o')
    .select(['id', 'variants', 'managed_by', organizationLayers().as('layers')])
    .select([
      sql<Summary['revisions']>`jsonb_build_object(
        'catalogue', (select revision from catalogue_revision),
        'provider', (select revision from organization_policies where organization_id = o.managed_by)
      )`.as('revisions'),
      hasAny('allow_entries').as('hasEntries'),
      sql<boolean>`${hasAny('host_groups')} or ${hasAny('script_policies')}`.as('hasGroupsOrRules'),
    ])
    .where(among('id', organizationIds))
    .execute();
}

async function readOrganizationPolicy(
  tx: Queries,
  { id, variants, layers, managed_by, revisions, hasEntries, hasGroupsOrRules }: Summary,
  now: Date,
): Promise<OrganizationPolicy> {
  const catalogue = await sharedAt('catalogue', revisions.catalogue, now, async () => {
    const interpreters = await signaturesIn(tx);
    return { interpreters, ...fingerprintOf(interpreters) };
  });
  const inheritedList =
    managed_by &&
    (await sharedAt(managed_by, revisions.provider ?? '', now, () =>
      readOutline(tx, managed_by, 'for_customers', now),
    ));
  const own = hasEntries ? await readOutline(tx, id, 'all', now) : outlineOf(id, 'all', []);
  const inherited = managed_by
    ? await sharedAt(`${managed_by} rules`, revisions.provider ?? '', now, () =>
        readGroupsAndRules(tx, managed_by, 'shared'),
      )
    : NO_GROUPS_OR_RULES;
  return {
    ...(hasGroupsOrRules ? await readGroupsAndRules(tx, id, 'all') : NO_GROUPS_OR_RULES),
    layers,
    inherited,
    allowLists: inheritedList ? [inheritedList, own] : [own],
    catalogue,
    variants,
  };
}
