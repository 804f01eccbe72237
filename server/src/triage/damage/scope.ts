/** Which alerts and rows a list of damage takes in. */
import type { damageFilters } from '@redoubt/shared-contracts/damage';
import type { Variant } from '@redoubt/shared-contracts/findings';
import { sql, type Expression, type RawBuilder, type SqlBool } from 'kysely';
import type { z } from 'zod';
import { among } from '../../core/database/queries';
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
}

export const HARMLESS_VERDICTS: readonly (string | null)[] = ['false_positive', 'benign'];

/** Of an alert `g`. Then it destroyed nothing. */
export const IS_HARMLESS = sql`(g.dismissed and coalesce(g.verdict, '') = any(${HARMLESS_VERDICTS}))`;

export function allOf(
  tests: (Expression<SqlBool> | false | '' | 0 | undefined)[],
): RawBuilder<SqlBool> {
  return sql`${sql.join([sql`true`, ...tests.filter(Boolean)], sql` and `)}`;
}

/** The alerts that count, each with the `classes` of those that its host's list shows. `offset 0` makes it one join. */
export function alertsOf(
  scope: DamageScope,
  filters: Filters,
  agentIds?: string[],
): RawBuilder<unknown> {
  const { agent_id, alert_id, incident_id, all_variants, drill } = filters;
  const { ransomware, wiper, real } = ALERT_CLASSES;
  const variants = all_variants ? ransomware | wiper : ALERT_CLASSES[scope.variant];
  const drills =
    drill === undefined ? real | ALERT_CLASSES.drill : drill ? ALERT_CLASSES.drill : real;
  return sql`(
    select g.organization_id, g.agent_id, g.id as group_id, g.drill, classes
    from alert_groups g join (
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
      agentIds && among('g.agent_id', agentIds),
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
