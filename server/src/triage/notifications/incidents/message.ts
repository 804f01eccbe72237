/** The words of a message about an incident. */
import { VERDICT_LABELS } from '@redoubt/shared-contracts/alert-labels';
import type { Incident } from '@redoubt/shared-contracts/incidents';
import type { IncidentNews } from '../../../core/database/tables/notifications';
import { cut } from '../../../core/database/text';
import { counted, timeInWords } from '../../wording';

const MAX_NAME_LENGTH = 100;
const MAX_FACT_LENGTH = 300;

interface IncidentWording {
  headline: string;
  opening: string;
  facts: string[];
}

const short = (name: string): string => cut(name, MAX_NAME_LENGTH);

/** It holds nothing that a later message could make untrue. */
export function threadSubject({ organization_name, number, first_host }: Incident): string {
  return `${organization_name}: Incident #${number}, first reported on ${short(first_host)}`;
}

function containment({ host_count, contained_host_count }: Incident): string {
  if (contained_host_count === 0) return 'not contained';
  if (contained_host_count < host_count)
    return `${contained_host_count.toLocaleString('en')} contained`;
  return host_count === 1 ? 'contained' : 'all contained';
}

/** What follows "Incident #12". */
function predicateOf(news: IncidentNews): [headline: string, opening?: string] {
  const { incident } = news;
  const { severity, host_count, closed_by, verdict } = incident;
  const hosts = counted(host_count, 'host');
  switch (news.type) {
    case 'opened':
      return [`is open, ${severity}`, `has been opened. Its severity is ${severity}`];
    case 'reopened':
      return ['is open again'];
    case 'raised':
      return [`is now ${severity}`];
    case 'spreading':
      return [
        'is spreading',
        `has spread to ${counted(news.new_host_count ?? 0, 'more host')}, ${hosts} in all`,
      ];
    case 'acknowledged':
      return [
        'is acknowledged',
        `has been acknowledged${news.acknowledged_by ? ` by ${news.acknowledged_by}` : ''}`,
      ];
    case 'contained':
      return ['is contained', 'has been contained on every host that it has reached'];
    case 'uncontained':
      return ['is no longer contained'];
    case 'closed': {
      const how = verdict ? `with the verdict "${VERDICT_LABELS[verdict]}"` : 'without a verdict';
      return ['is closed', `has been closed${closed_by ? ` by ${closed_by}` : ''}, ${how}`];
    }
    case 'merged':
      return [`was merged into #${news.merged_into?.number}`];
    case 'target_missed': {
      const { target = 'acknowledge' } = news;
      const done = target === 'contain' ? 'contained' : 'acknowledged';
      const due = timeInWords(new Date(incident[`${target}_due_at`]));
      return [`was not ${done} in time`, `was to be ${done} by ${due}, and has not been`];
    }
    case 'escalated':
      return [
        `is not acknowledged, ${severity}`,
        `has been escalated to you, since nobody has acknowledged it (step ${news.escalation_step})`,
      ];
  }
}

export function incidentWording(news: IncidentNews): IncidentWording {
  const { incident } = news;
  const { number, host_count, account, owner_name, ticket_url } = incident;
  const [headline, opening = headline] = predicateOf(news);
  const where = host_count === 1 ? short(incident.first_host) : counted(host_count, 'host');
  const facts = [
    `Program: ${incident.program}`,
    `Kind: ${incident.variants.join(' and ')}`,
    `Severity: ${incident.severity}`,
    `Hosts: ${host_count.toLocaleString('en')}, ${containment(incident)}`,
    `First host: ${incident.first_host}`,
    account && `Account: ${account}`,
    `Alerts: ${incident.alert_count.toLocaleString('en')}`,
    `Opened: ${timeInWords(new Date(incident.opened_at))}`,
    owner_name && `Owner: ${owner_name}`,
    ticket_url && `Ticket: ${ticket_url}`,
  ];
  return {
    headline: `Incident #${number} ${headline}: ${short(incident.program)} on ${where}`,
    opening: `Incident #${number} ${opening}.`,
    facts: facts.flatMap((fact) => (fact ? cut(fact, MAX_FACT_LENGTH) : [])),
  };
}
