/** An incident as a customer or an insurer is given it. */
import type {
  BlindSpot,
  IncidentDamage,
  IncidentReport,
} from '@redoubt/shared-contracts/incident-report';
import type { IncidentDetails, IncidentHost } from '@redoubt/shared-contracts/incidents';
import { INCIDENT_LIMITS, NOTABLE_SKEW_MS } from '@redoubt/shared-contracts/limits';
import { sql } from 'kysely';
import { brandOfOrganization } from '../../../core/brands/find-brand';
import type { Queries } from '../../../core/database/database';
import { shownName } from '../../../core/hosts/names';
import { statusAt } from '../../../core/hosts/status';
import type { Services } from '../../../core/services';
import type { Scope } from '../../../identity/access/scope';
import type { IncidentKey } from '../store';
import { damageOf } from './damage';
import { detailsOf } from './details';
import { listIndicators } from './indicators';
import { fromIncident } from './list';

interface FleetFacts {
  /** The customer's agents that do not report now. */
  silent: string[];
  /** The ids of the hosts with an alert whose process is a guess, or is not known. */
  uncertain: string[];
}

async function fleetFactsOf(tx: Queries, incident: IncidentKey, now: Date): Promise<FleetFacts> {
  const silent = await tx
    .selectFrom('agents')
    .select(shownName.as('name'))
    .where('organization_id', '=', incident.organization_id)
    .where(statusAt(now), 'in', ['silent', 'stopped'])
    .orderBy('name')
    .execute();
  const uncertain = await sql<{
    agent_id: string;
  }>`select distinct m.agent_id from incident_alerts m
    join alert_groups g on (g.organization_id, g.id) = (m.organization_id, m.group_id)
    where m.organization_id = ${incident.organization_id} and incident_id = ${incident.id}
      and attribution <> 'certain'`.execute(tx);
  return {
    silent: silent.map(({ name }) => name),
    uncertain: uncertain.rows.map(({ agent_id }) => agent_id),
  };
}

function blindSpotsOf(
  { hosts, lead_up, lead_up_count }: IncidentDetails,
  { gaps }: IncidentDamage,
  { silent, uncertain }: FleetFacts,
): BlindSpot[] {
  const on = (description: string, test: (host: IncidentHost) => unknown): BlindSpot => ({
    description,
    hosts: hosts.filter(test).map(({ hostname }) => hostname),
  });
  const ofHosts: BlindSpot[] = [
    on(
      'These hosts have no agent. Their logs name files and programs, but show no content, and nothing could be stopped or restored from here.',
      ({ source }) => source !== 'agent',
    ),
    on('The program behind some of the damage is a guess, or is not known.', ({ agent_id }) =>
      uncertain.includes(agent_id),
    ),
    on(
      'The clock was too far off to be believed. Events are placed where they arrived, so the true order may differ.',
      ({ is_clock_wrong }) => is_clock_wrong,
    ),
    on(
      'The clock was off, and the times were corrected by an estimate.',
      (host) => !host.is_clock_wrong && Math.abs(host.clock_skew_ms) >= NOTABLE_SKEW_MS,
    ),
    on('A person has said that these hosts are contained. No agent confirmed it.', (host) =>
      host.contained_by.includes('tick'),
    ),
    on(
      'A person has said that these hosts are restored. No file was verified for that.',
      ({ ticks }) => ticks.restored,
    ),
    ...[...new Set(gaps.flatMap(({ reasons }) => reasons))].map((reason) => ({
      description: `The list of files may be incomplete. ${reason}`,
      hosts: gaps.filter(({ reasons }) => reasons.includes(reason)).map(({ hostname }) => hostname),
    })),
    { description: 'These agents were not reporting when this was written.', hosts: silent },
  ];
  const general = [
    'Only hosts with an agent or with shipped logs were seen, and on them only what is watched or logged.',
    'Network traffic and sign-ins were not seen. This cannot show how the attacker came in, nor that no data was taken.',
    ...(lead_up_count > lead_up.length
      ? [`Of ${lead_up_count} suspicious processes in the lead-up, ${lead_up.length} are shown.`]
      : []),
  ];
  return [
    ...ofHosts.filter((spot) => spot.hosts.length > 0),
    ...general.map((description) => ({ description, hosts: [] })),
  ];
}

export async function readReport(
  services: Services,
  scope: Scope,
  id: string,
  signal: AbortSignal,
): Promise<IncidentReport> {
  const { database, now } = services;
  const at = now();
  const { key, incident, indicators, facts } = await fromIncident(
    services,
    scope,
    id,
    async (tx, row) => ({
      key: row,
      incident: await detailsOf(tx, row, at, null),
      indicators: await listIndicators(tx, row, INCIDENT_LIMITS.indicators),
      facts: await fleetFactsOf(tx, row, at),
    }),
  );
  const damage = await damageOf(services, key, signal);
  const { managed_by, provider_name } = await database.unscoped
    .selectFrom('organizations as o')
    .leftJoin('organizations as provider', 'provider.id', 'o.managed_by')
    .select(['o.managed_by', 'provider.name as provider_name'])
    .where('o.id', '=', key.organization_id)
    .executeTakeFirstOrThrow();
  return {
    provider_name,
    brand: await brandOfOrganization(database.unscoped, managed_by ?? key.organization_id),
    made_at: at.toISOString(),
    incident,
    damage,
    indicators,
    blind_spots: blindSpotsOf(incident, damage, facts),
  };
}
