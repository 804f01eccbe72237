/** What an incident's alerts share with each other, and with other customers' incidents. */
import type { IncidentElsewhere, Indicator, JoinReason } from '@redoubt/shared-contracts/incidents';
import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../../core/database/database';
import { among } from '../../../core/database/queries';
import type { IndicatorKind } from '../../../core/database/tables/incidents';
import type { Cell } from '../../../core/exports/csv';
import type { Services } from '../../../core/services';
import {
  accessibleOrganizations,
  isProviderOrPlatformStaff,
  type OrganizationAccess,
} from '../../../identity/access/organization-access';
import type { IncidentKey } from '../store';
import { ofIncident } from './hosts';

const MAX_REASONS = 12;
const MAX_ELSEWHERE = 50;
const REASON_KINDS: Record<IndicatorKind, JoinReason['kind']> = {
  host: 'host',
  account: 'account',
  program: 'program',
  hash: 'program',
  path: 'program',
  address: 'client',
};

function indicatorsIn(incident: IncidentKey): RawBuilder<unknown> {
  return sql`(select m.agent_id, m.is_harmless, a.* from (select * from incident_alerts where ${ofIncident(incident)}) as m,
    lateral (select * from alert_indicators
      where (organization_id, group_id) = (m.organization_id, m.group_id) offset 0) as a) as indicators`;
}

type Shared = Omit<JoinReason, 'kind'> & { kind: IndicatorKind; is_ancestor: boolean };

/** The most widespread first. With a host, only what its own alerts have. */
export async function reasonsOf(
  tx: Queries,
  incident: IncidentKey,
  agentId?: string,
): Promise<JoinReason[]> {
  const { rows } = await sql<Shared>`
    select kind, min(value collate "C") as value, bool_and(is_ancestor) as is_ancestor,
      count(distinct agent_id) as host_count, count(distinct group_id) as alert_count
    from ${indicatorsIn(incident)} where joins
    group by key, kind
    having count(distinct group_id) > 1 and ${agentId ? sql`bool_or(agent_id = ${agentId})` : sql`true`}
    order by host_count desc, alert_count desc, kind, value limit ${2 * MAX_REASONS}`.execute(tx);
  // A program's hash and its name are one reason.
  const repeatsName = (each: Shared): boolean =>
    each.kind === 'hash' &&
    rows.some(({ kind, alert_count }) => kind === 'program' && alert_count >= each.alert_count);
  return rows
    .filter((each) => !repeatsName(each))
    .slice(0, MAX_REASONS)
    .map(({ kind, is_ancestor, ...reason }) => ({
      ...reason,
      kind: is_ancestor ? 'ancestor' : REASON_KINDS[kind],
    }));
}

/** Programs that every host has, and harmless alerts among real ones, are left out: blocking those would do harm. */
export async function listIndicators(
  tx: Queries,
  incident: IncidentKey,
  limit: number | null = null,
): Promise<Indicator[]> {
  const { rows } = await sql<Omit<Indicator, 'first_event_at'> & { first_event_at: Date }>`
    select kind, value, kind <> 'path' and not bool_or(joins) as is_common,
      count(distinct agent_id) as host_count, min(first_event_at) as first_event_at
    from ${indicatorsIn(incident)} where kind not in ('host', 'program')
      and is_harmless = (select bool_and(is_harmless) from incident_alerts where ${ofIncident(incident)})
    group by kind, value order by is_common, host_count desc, kind, value limit ${limit}`.execute(
    tx,
  );
  return rows.map((row) => ({ ...row, first_event_at: row.first_event_at.toISOString() }));
}

export function indicatorTable(indicators: Indicator[]): Cell[][] {
  return [
    ['kind', 'value', 'is_common', 'host_count', 'first_event_at'],
    ...indicators.map(({ kind, value, is_common, host_count, first_event_at }) => [
      kind,
      value,
      String(is_common),
      host_count,
      first_event_at,
    ]),
  ];
}

/** For a provider's staff, and only among the customers that they may enter. */
export async function incidentsElsewhere(
  { database }: Services,
  access: OrganizationAccess,
  incident: IncidentKey,
): Promise<IncidentElsewhere[]> {
  const open = (await accessibleOrganizations(database.unscoped, access)).filter(
    (each) => !each.blocked_by && isProviderOrPlatformStaff(access, each),
  );
  const ids = open.map(({ entity_id }) => entity_id);
  if (!ids.includes(incident.organization_id)) return [];
  // `offset 0` keeps it a look-up for each incident. The planner expects few, and would read all of its customer's for each.
  const { rows } = await database.scoped(ids, (tx) =>
    sql<Omit<IncidentElsewhere, 'last_event_at'> & { last_event_at: Date }>`
      select i.id as entity_id, number, i.organization_id, state, host_count, i.last_event_at, shared.program,
        (select name from organizations where id = i.organization_id) as organization_name
      from (
        select a.organization_id, incident_id,
          (array_agg(a.value order by a.kind <> 'program', a.value))[1] as program
        from alert_indicators a join incident_alerts m using (organization_id, group_id)
        where joins and not is_harmless and ${among('a.organization_id', ids)}
          and a.organization_id <> ${incident.organization_id}
          and key = any(array(select distinct key from ${indicatorsIn(incident)}
            where joins and kind in ('program', 'hash', 'path')))
        group by 1, 2
      ) as shared
      cross join lateral (
        select * from incidents where (organization_id, id) = (shared.organization_id, incident_id) offset 0
      ) as i
      where state <> 'closed' order by i.last_event_at desc limit ${MAX_ELSEWHERE}`.execute(tx),
  );
  return rows.map((row) => ({ ...row, last_event_at: row.last_event_at.toISOString() }));
}
