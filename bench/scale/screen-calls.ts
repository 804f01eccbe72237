/** Every GET of a screen whose cost can grow with the history. Exports are downloads, and are left out. */
import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import type { Incident } from '@redoubt/shared-contracts/incidents';
import type { Api } from '../rig/api';

const daysAgo = (days: number): string => new Date(Date.now() - days * 86_400_000).toISOString();
const words = (text: string): string[] => text.trim().split(/\s+/);

interface List {
  page: string;
  /** The calls that a screen makes beside the page, with the same filters. */
  totals: string[];
  sorts?: string;
  filters?: string;
}

/** Each filter finds something in the largest customer's history. */
function listsAbout({ agent_id, entity_id }: AlertGroup): List[] {
  const week = daysAgo(7);
  return [
    {
      page: '/alerts/grouped/paginated',
      totals: ['/alerts/grouped/count'],
      sorts: `first_seen severity process_name count file_count hostname organization_name assignee_name
        dismissed_at&dismissed=true`,
      filters: `dismissed=any severity=critical&last_seen_start=${week} hostname=host-42 process_name=openssl
        search=host-42 search=srv assignee=nobody dismissed=true&verdict=true_positive`,
    },
    {
      page: '/alerts/outbreaks/paginated',
      totals: ['/alerts/outbreaks/count'],
      sorts: 'first_seen severity process_name count file_count host_count customer_count',
      filters: 'search=srv dismissed=any',
    },
    {
      page: '/collapsed-alerts/paginated',
      totals: ['/collapsed-alerts/count'],
      sorts: `severity severity&sort_desc=false file_count file_count&sort_desc=false hostname process_name`,
      filters: `group_id=${entity_id} search=srv`,
    },
    {
      page: '/damage',
      totals: ['/damage/count', '/damage/recovery'],
      sorts: 'hostname folder files',
      filters: `all_variants=true agent_id=${agent_id} alert_id=${entity_id} kind=deleted recovery=restorable
        received_at_start=${week} search=team-42`,
    },
    {
      page: '/incidents',
      totals: ['/incidents/count'],
      sorts: 'severity organization_name host_count opened_at last_event_at',
      filters: `state=closed severity=critical search=openssl agent_id=${agent_id} alert_id=${entity_id}`,
    },
    {
      page: '/suspicious_process',
      totals: ['/suspicious_process/count'],
      filters: `severity=high search=host-42 received_at_start=${week}`,
    },
    {
      page: '/audit_logs',
      totals: ['/audit_logs/count'],
      filters: 'log_type=alert_update search=host-42',
    },
    { page: '/commands', totals: ['/commands/count'], filters: 'state=done' },
    { page: '/agents', totals: [], sorts: 'last_poll' },
  ];
}

function callsOf({ page, totals, sorts, filters = '' }: List): string[] {
  return [
    ...[...new Set(['', ...words(filters)])].flatMap((filter) =>
      [page, ...totals].map((path) => `${path}?${filter}`),
    ),
    ...(sorts ? words(sorts) : []).map((sort) => `${page}?sort_by=${sort}`),
    `${page}?page=50`,
  ];
}

export async function screenCalls(api: Api, isProvider: boolean): Promise<string[]> {
  const [alert] = await api.call<AlertGroup[]>('GET', '/alerts?scope=managed');
  if (!alert) throw new Error('The history has no alert.');
  const { entity_id, agent_id, folder } = alert;
  const [incident] = await api.call<Incident[]>(
    'GET',
    `/incidents?scope=managed&alert_id=${entity_id}`,
  );
  const ofIncident = ['', '/damage', '/indicators', '/elsewhere', '/report', `/hosts/${agent_id}`];
  return [
    ...listsAbout(alert).flatMap(callsOf),
    ...['', '/allow-proposal'].map((part) => `/alerts/grouped/${entity_id}${part}?`),
    ...ofIncident.map((part) => `/incidents/${incident?.entity_id}${part}?`),
    '/alerts/grouped/matching?severity=critical',
    '/incidents/banner?',
    // Every file matches.
    ...['', '/count', '/recovery'].map((part) => `/damage${part}?search=docx`),
    '/damage/gaps?',
    `/damage/files?agent_id=${agent_id}&folder=${folder}`,
    '/restores?',
    '/log_alerts?',
    '/overview?',
    '/organization/all?',
    `/settings/withheld?variant=ransomware&layer=${isProvider ? 'provider' : 'organization'}`,
    ...(isProvider
      ? ['/organization/notification-deliveries?', '/organization/notification-deliveries/count?']
      : // The month that has most of the last 30 days.
        [`/reports/monthly?month=${daysAgo(15).slice(0, 7)}`]),
  ];
}
