/** Which alerts and rows a list of damage takes in. */
import { damageKind, type damageFilters } from '@redoubt/shared-contracts/damage';
import type { Variant } from '@redoubt/shared-contracts/findings';
import { sql, type Expression, type RawBuilder, type SqlBool } from 'kysely';
import type { z } from 'zod';
import { among } from '../../core/database/queries';
import type { Tables } from '../../core/database/tables';
import { shownName } from '../../core/hosts/names';
import { storableTime } from '../../core/time';
import { HAS_COVERAGE_PROBLEM } from '../../fleet/agent-queries/abilities';
import type { Scope } from '../../identity/access/scope';
import { ALERT_CLASSES } from './hits';

export type Filters = z.output<typeof damageFilters> & { incident_id?: string };

export interface DamageScope extends Pick<Scope, 'organizationIds'> {
  variant: Variant;
  /** When the call began. It decides which copies have expired. */
  now: Date;
  /** Aborts when the reader leaves. */
  signal: AbortSignal;
  /** No other host has a file that matches. */
  hosts?: HostKey[];
}

export type HostKey = Record<'organization_id' | 'agent_id', string>;
export type FolderKey = HostKey & { folder_id: string };

export const HARMLESS_VERDICTS: readonly (string | null)[] = ['false_positive', 'benign'];

/** Of an alert `g`. Then it destroyed nothing. */
export const IS_HARMLESS = sql`(g.dismissed and coalesce(g.verdict, '') = any(${HARMLESS_VERDICTS}))`;

/** Of a row of `damaged_folders`. */
export const FILE_COUNT = sql.raw(damageKind.options.join(' + '));

export function allOf(
  tests: (Expression<SqlBool> | false | '' | 0 | undefined)[],
): RawBuilder<SqlBool> {
  return sql`${sql.join([sql`true`, ...tests.filter(Boolean)], sql` and `)}`;
}

/** For more hosts, reading the whole table is quicker. */
const MAX_HOSTS_LOOKED_UP = 1000;

/** A table, or only its rows of these hosts. `offset 0` keeps it a look-up for each, which the planner would not choose. */
export function rowsOf(table: keyof Tables, hosts?: HostKey[]): RawBuilder<unknown> {
  if (!hosts) return sql.table(table);
  const owners = new Map(hosts.map((host) => [host.agent_id, host.organization_id]));
  const agent = table === 'agents' ? 'id' : 'agent_id';
  if (owners.size > MAX_HOSTS_LOOKED_UP)
    return sql`(select * from ${sql.table(table)} where ${sql.ref(agent)} in (select unnest(${[...owners.keys()]}::uuid[])))`;
  return sql`(select own.*
    from unnest(${[...owners.values()]}::uuid[], ${[...owners.keys()]}::uuid[]) as host (organization, agent)
    cross join lateral (
      select * from ${sql.table(table)}
      where organization_id = organization and ${sql.ref(agent)} = agent offset 0
    ) as own)`;
}

/** The same for these folders, of which none may be given twice. */
export function sumsOfFolders(
  table: 'damaged_folders' | 'recovery_sums',
  folders: FolderKey[],
): RawBuilder<unknown> {
  const all = (key: keyof FolderKey): RawBuilder<string[]> =>
    sql`${folders.map((each) => each[key])}::uuid[]`;
  return sql`(select own.*
    from unnest(${all('organization_id')}, ${all('agent_id')}, ${all('folder_id')}) as wanted (organization, agent, id)
    cross join lateral (
      select * from ${sql.table(table)}
      where organization_id = organization and agent_id = agent and folder_id = id offset 0
    ) as own)`;
}

/** The alerts that count, each with the `classes` of those that its host's list shows. `offset 0` makes it one join. */
export function alertsOf(
  scope: DamageScope,
  filters: Filters,
  hosts = scope.hosts,
): RawBuilder<unknown> {
  const { agent_id, alert_id, incident_id, all_variants, drill } = filters;
  const { ransomware, wiper, real } = ALERT_CLASSES;
  const variants = all_variants ? ransomware | wiper : ALERT_CLASSES[scope.variant];
  const drills =
    drill === undefined ? real | ALERT_CLASSES.drill : drill ? ALERT_CLASSES.drill : real;
  return sql`(
    select g.organization_id, g.agent_id, g.id as group_id, g.drill, classes
    from ${rowsOf('alert_groups', hosts)} g join (
      select distinct id, unnest(variants) as variant, ${sql.lit(alert_id ? 0 : variants & drills)} & (
        ${sql.lit(ransomware)} * ('ransomware' = any(variants))::int + ${sql.lit(wiper)} * ('wiper' = any(variants))::int
      ) as classes from organizations offset 0
    ) as o on (o.id, o.variant) = (g.organization_id, g.variant)
    where ${allOf([
      among('g.organization_id', scope.organizationIds),
      !all_variants && sql`g.variant = ${scope.variant}`,
      alert_id ? sql`g.id = ${alert_id}` : sql`not ${IS_HARMLESS}`,
      incident_id &&
        sql`g.id in (select group_id from incident_alerts where ${among('organization_id', scope.organizationIds)} and incident_id = ${incident_id})`,
      agent_id && sql`g.agent_id = ${agent_id}`,
      drill !== undefined && sql`g.drill = ${drill}`,
    ])} offset 0) as alerts`;
}

/** For a table with `first_received_at` and `received_at`. */
export function isWithinDates(filters: Filters): RawBuilder<SqlBool> {
  const { received_at_start: start, received_at_end: end } = filters;
  return allOf([
    start && sql`received_at >= ${storableTime(start)}`,
    end && sql`first_received_at <= ${storableTime(end)}`,
  ]);
}

/** For a table with `organization_id` and `agent_id`. */
export const WITH_HOST = sql`join (
    select agents.organization_id, agents.id as agent_id, organizations.name as organization_name,
      ${shownName} as hostname, case when ${HAS_COVERAGE_PROBLEM} then coverage end as coverage,
      dropped_reports, source <> 'agent' as monitor_only
    from agents join organizations on organizations.id = agents.organization_id
  ) as host using (organization_id, agent_id)`;

/** With fewer organizations to look in, the indexes that begin with them find these hosts' rows. */
export function narrowedTo(scope: DamageScope, hosts: { organization_id: string }[]): DamageScope {
  return { ...scope, organizationIds: [...new Set(hosts.map((host) => host.organization_id))] };
}

/** The folders' sums know no paths, nor each file's date or recovery. */
export function needsFiles(filters: Filters): boolean {
  const { search, recovery, received_at_start, received_at_end } = filters;
  return Boolean(search || recovery?.length || received_at_start || received_at_end);
}
