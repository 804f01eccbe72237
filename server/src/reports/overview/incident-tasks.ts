import { severity } from '@redoubt/shared-contracts/findings';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { cut } from '../../core/database/text';
import { MINUTE } from '../../core/time';
import { MOST_URGENT_FIRST } from '../../triage/incidents/reading/list';
import { FIRST_HOST, titleOf } from '../../triage/incidents/reading/named';
import type { IncidentRow } from '../../triage/incidents/store';
import { counted } from '../../triage/wording';
import { organizationIn, screenOf, type Survey, type Task } from './task';

/** For each organization. The rest share one task, so that one's outbreak does not bury the others. */
const MAX_LISTED = 3;
const MAX_TITLE_LENGTH = 150;

const COLUMNS = [
  'organization_id',
  'id',
  'number',
  'state',
  'severity',
  'program',
  'first_agent_id',
  'host_count',
  'contained_host_count',
  'opened_at',
  'acknowledged_at',
  'acknowledge_due_at',
  'contained_at',
  'contain_due_at',
  'closed_at',
] as const;

type OpenIncident = Pick<IncidentRow, (typeof COLUMNS)[number]>;

function durationInWords(ms: number): string {
  const minutes = Math.ceil(Math.abs(ms) / MINUTE);
  if (minutes < 120) return counted(minutes, 'minute');
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? counted(hours, 'hour') : counted(Math.floor(hours / 24), 'day');
}

function nextStep(incident: OpenIncident, now: Date): { reason: string; label: string } {
  const { acknowledged_at, contained_at, host_count, contained_host_count } = incident;
  const time = (due: Date): string => {
    const left = due.getTime() - now.getTime();
    return `${durationInWords(left)} ${left < 0 ? 'past the target' : 'left'}`;
  };
  if (!acknowledged_at) {
    return {
      reason: `Nobody has acknowledged it: ${time(incident.acknowledge_due_at)}.`,
      label: 'Respond',
    };
  }
  if (contained_at) return { reason: 'It is contained, and still open.', label: 'Finish it' };
  return {
    reason: `${counted(host_count - contained_host_count, 'host is', 'hosts are')} not contained: ${time(incident.contain_due_at)}.`,
    label: 'Contain',
  };
}

export async function incidentTasks(tx: Queries, survey: Survey): Promise<Task[]> {
  const isDetailed = among('incidents.organization_id', survey.detailedIds);
  const isOpen = sql<boolean>`state in ('new', 'acknowledged', 'contained')`;
  const open = tx
    .selectFrom('incidents')
    .select(COLUMNS)
    .select([
      sql<number>`row_number() over (partition by organization_id order by ${MOST_URGENT_FIRST})`.as(
        'place',
      ),
      sql<number>`count(*) over (partition by organization_id)`.as('total'),
    ])
    .where(among('organization_id', survey.ids))
    .where(isOpen);
  const listed = await tx
    .selectFrom(open.as('incidents'))
    .selectAll()
    .select(FIRST_HOST.as('first_host'))
    .select(
      sql<string[]>`case when not ${isDetailed} then '{}' when place <= ${MAX_LISTED}
        then array(select distinct agent_id::text from incident_alerts m
          where (m.organization_id, incident_id) = (incidents.organization_id, incidents.id))
        else array(select id::text from incidents other
          where other.organization_id = incidents.organization_id and ${isOpen}) end`.as(
        'subjects',
      ),
    )
    .where('place', '<=', MAX_LISTED + 1)
    .orderBy(MOST_URGENT_FIRST)
    .execute();

  return listed.map((incident, index): Task => {
    const { organization_id, id, place, total, subjects } = incident;
    const organization = organizationIn(survey, organization_id);
    const common = { organization_id, weight: -index };
    if (place > MAX_LISTED) {
      return {
        ...common,
        key: 'more_incidents',
        kind: 'more_incidents',
        title: `${counted(total - MAX_LISTED, 'more incident is', 'more incidents are')} open`,
        reason: `None is more urgent than the ${MAX_LISTED} that are listed.`,
        cure: { label: `See all ${total}`, path: screenOf(organization, '/incidents') },
        subjects,
      };
    }
    const { reason, label } = nextStep(incident, survey.now);
    const levels = severity.options.slice(0, severity.options.indexOf(incident.severity) + 1);
    return {
      ...common,
      key: `incident:${id}`,
      kind: 'incident',
      title: cut(`Incident #${incident.number}, ${titleOf(incident)}`, MAX_TITLE_LENGTH),
      reason,
      severity: incident.severity,
      cure: { label, path: `/incidents/${id}?org=${organization_id}` },
      subjects: [...subjects, ...levels],
    };
  });
}
