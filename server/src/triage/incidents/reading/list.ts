import {
  incidentState,
  type Incident,
  type IncidentCounts,
  type incidentFilters,
  type incidentsQuery,
} from '@redoubt/shared-contracts/incidents';
import type { Banner } from '@redoubt/shared-contracts/remote';
import { sql, type Expression, type RawBuilder, type SqlBool } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../../../core/database/database';
import { among, pageOf } from '../../../core/database/queries';
import { contains, containsJoined } from '../../../core/database/text';
import { notFound } from '../../../core/http/api-error';
import type { Services } from '../../../core/services';
import { storableTime } from '../../../core/time';
import type { Scope } from '../../../identity/access/scope';
import { catchUp } from '../joining/worker';
import type { IncidentKey } from '../store';
import { counted } from '../../wording';
import {
  CUSTOMER,
  fetchNamed,
  present,
  readIncident,
  type Incidents,
  type NamedIncident,
} from '../named';

type Filters = Partial<z.output<typeof incidentFilters>>;
type Direction = 'asc' | 'desc';

const OPEN = incidentState.exclude(['closed']).options;
const DUE_AT = sql`case when closed_at is not null then null when acknowledged_at is null then acknowledge_due_at
  when contained_at is null then contain_due_at end`;

function withMember(test: Expression<SqlBool>, { organizationIds }: Scope): Expression<SqlBool> {
  return sql`id in (select incident_id from incident_alerts m
    where ${among('m.organization_id', organizationIds)} and ${test})`;
}

function matchesSearch(text: string, scope: Scope): Expression<SqlBool> {
  const number = /^#(\d{1,9})$/.exec(text)?.[1];
  if (number) return sql`number = ${Number(number)}`;
  const inScope = among('organization_id', scope.organizationIds);
  // In one customer's list its name would match every row.
  const ofCustomer =
    scope.organizationIds.length > 1
      ? sql`organization_id in (select id from organizations where ${contains(['name'], text)})`
      : sql`false`;
  // The "C" collation folds only ASCII's letters, and does so twice as fast.
  const isAscii = /^[ -~]*$/.test(text);
  const has = (column: string): Expression<SqlBool> =>
    isAscii
      ? sql`strpos(lower(${sql.ref(column)} collate "C"), ${text.toLowerCase()}) > 0`
      : contains([column], text);
  return sql`(${containsJoined(['program', 'summary', 'owner_name'], text)} or ${ofCustomer}
    or id in (select incident_id from incident_events where ${inScope} and ${contains(['note'], text)})
    or ${withMember(
      sql`(${has('m.program')}
        or group_id in (select group_id from alert_indicators where ${inScope} and ${has('value')})
        or agent_id in (select id from agents where ${inScope} and ${contains(['name'], text)}))`,
      scope,
    )})`;
}

function ownedBy(who: string, { actor }: Scope): Expression<SqlBool> {
  if (who === 'nobody') return sql`owner_id is null`;
  if (who === 'others') return sql`owner_id <> ${actor.id}`;
  return sql`owner_id = ${who === 'me' ? actor.id : who}`;
}

/** In any state. */
function incidentsMatching(tx: Queries, scope: Scope, filters: Filters): Incidents {
  const { severity, search, customer_id, agent_id, alert_id, owner } = filters;
  const { opened_at_start: start, opened_at_end: end } = filters;
  let query = tx.selectFrom('incidents').where(among('organization_id', scope.organizationIds));
  if (severity?.length) query = query.where('severity', 'in', severity);
  if (search) query = query.where(matchesSearch(search, scope));
  if (customer_id?.length) query = query.where(among('organization_id', customer_id));
  if (agent_id)
    query = query.where(
      withMember(sql`(agent_id = ${agent_id} or logged_by = ${agent_id})`, scope),
    );
  if (alert_id) query = query.where(withMember(sql`group_id = ${alert_id}`, scope));
  if (owner?.length) query = query.where((eb) => eb.or(owner.map((who) => ownedBy(who, scope))));
  if (start) query = query.where('opened_at', '>=', storableTime(start));
  if (end) query = query.where('opened_at', '<=', storableTime(end));
  return query;
}

function statesOf({ state, alert_id }: Filters): Incident['state'][] {
  if (state?.length) return state;
  return alert_id ? incidentState.options : OPEN;
}

/** The most urgent is a critical one that is new, then one that is not contained, and then the one with the least time left. */
function byUrgency(down: Direction, up: Direction): RawBuilder<unknown> {
  const [first, last] = [sql.raw(down), sql.raw(up)];
  return sql`severity = 'critical' and state = 'new' ${first},
    severity = 'critical' and state = 'acknowledged' ${first}, ${DUE_AT} ${last}, closed_at is null ${first}`;
}

export const MOST_URGENT_FIRST = sql`${byUrgency('desc', 'asc')}, opened_at desc, number desc, id`;

function sorted(incidents: Incidents, query: z.output<typeof incidentsQuery>): Incidents {
  const [down, up] = query.sort_desc ? (['desc', 'asc'] as const) : (['asc', 'desc'] as const);
  const ordered =
    query.sort_by === 'urgency'
      ? incidents.orderBy(byUrgency(down, up))
      : incidents.orderBy(
          query.sort_by === 'organization_name' ? sql`lower(${CUSTOMER})` : sql.ref(query.sort_by),
          down,
        );
  // A total order, so that no row is on two pages.
  return ordered.orderBy('opened_at', down).orderBy('number', down).orderBy('id');
}

export async function listIncidents(
  services: Services,
  scope: Scope,
  query: z.output<typeof incidentsQuery>,
): Promise<Incident[]> {
  await catchUp(services, scope.organizationIds);
  const rows = await services.database.scoped(scope.organizationIds, (tx) => {
    const matching = incidentsMatching(tx, scope, query).where('state', 'in', statesOf(query));
    return fetchNamed(pageOf(sorted(matching, query), query));
  });
  return rows.map(present);
}

export async function countIncidents(
  services: Services,
  scope: Scope,
  filters: Filters,
): Promise<IncidentCounts> {
  await catchUp(services, scope.organizationIds);
  const rows = await services.database.scoped(scope.organizationIds, (tx) =>
    incidentsMatching(tx, scope, filters)
      .select(['state', sql<number>`count(*)`.as('total')])
      .groupBy('state')
      .execute(),
  );
  const by_state = { new: 0, acknowledged: 0, contained: 0, closed: 0 };
  for (const { state, total } of rows) if (state !== 'merged') by_state[state] = total;
  const states = [...new Set(statesOf(filters))];
  return { total: states.reduce((sum, state) => sum + by_state[state], 0), by_state };
}

/** It has no text of an endpoint's. */
export async function readBanner(services: Services, scope: Scope): Promise<Banner> {
  await catchUp(services, scope.organizationIds);
  const first = await services.database.scoped(scope.organizationIds, (tx) =>
    incidentsMatching(tx, scope, { severity: ['critical'] })
      .where('state', '=', 'new')
      .select([
        'id',
        'host_count',
        CUSTOMER.as('customer'),
        sql<number>`count(*) over ()`.as('total'),
      ])
      .limit(1)
      .executeTakeFirst(),
  );
  if (!first) return { total: 0 };
  const { id, host_count, customer, total } = first;
  return total === 1
    ? {
        total,
        message: `Critical incident at ${customer}, on ${counted(host_count, 'host')}: not acknowledged`,
        to: `/incidents/${id}`,
      }
    : {
        total,
        message: `${counted(total, 'critical incident')} are not acknowledged`,
        to: '/incidents?state=new&severity=critical',
      };
}

/** Finds its organization, and brings that one's incidents up to date. */
export async function locate(services: Services, scope: Scope, id: string): Promise<IncidentKey> {
  const key = await services.database.scoped(scope.organizationIds, (tx) =>
    incidentsMatching(tx, scope, {})
      .select(['organization_id', 'id'])
      .where('id', '=', id)
      .executeTakeFirst(),
  );
  if (!key) throw notFound('The incident');
  await catchUp(services, [key.organization_id]);
  return key;
}

/** Reads from one incident, in a transaction of its own organization. */
export async function fromIncident<Result>(
  services: Services,
  scope: Scope,
  id: string,
  read: (tx: Queries, incident: NamedIncident) => Promise<Result> | Result,
): Promise<Result> {
  const key = await locate(services, scope, id);
  return services.database.scoped([key.organization_id], async (tx) =>
    read(tx, await readIncident(tx, key)),
  );
}
