import type { MonthlyReport } from '@redoubt/shared-contracts/monthly-report';
import type { Message } from '../../triage/notifications/message';
import { counted } from '../../triage/wording';
import { monthInWords } from './calendar';

const THREATS = { ransomware: 'ransomware', wiper: 'wipers' };

const figure = (count: number): string => count.toLocaleString('en');

function responseLines({ by_severity }: MonthlyReport['incidents']): string[] {
  const steps = { acknowledge: 'Acknowledged', contain: 'Contained' };
  return (['acknowledge', 'contain'] as const).flatMap((step) => {
    const sum = (outcome: 'met' | 'missed'): number =>
      by_severity.reduce((total, row) => total + row[step][outcome], 0);
    const judged = sum('met') + sum('missed');
    return judged
      ? `${steps[step]} within the target: ${figure(sum('met'))} of ${figure(judged)}`
      : [];
  });
}

function drillLine({ passed, failed, hosts, hosts_failing }: MonthlyReport['drills']): string {
  if (!hosts) return 'Drills: none';
  const failing = hosts_failing ? `; ${counted(hosts_failing, 'host')} had not passed since` : '';
  return `Drills: ${figure(passed)} passed and ${figure(failed)} failed, on ${counted(hosts, 'host')}${failing}`;
}

/** The mail holds the figures itself, since a contact may have no account. It names no product. */
export function reportMessage(report: MonthlyReport, url: string): Message {
  const { organization_name, provider_name, coverage, incidents, alerts } = report;
  const month = monthInWords(report.month);
  const lines = [
    `Hosts: ${figure(coverage.hosts)} (${figure(coverage.added)} added, ${figure(coverage.retired)} retired)`,
    ...coverage.today.protection.map(
      ({ variant, hosts }) =>
        `Protected from ${THREATS[variant]} today: ${figure(hosts.protected)} of ${figure(coverage.today.hosts)}`,
    ),
    `Incidents: ${figure(incidents.total)} (${figure(incidents.confirmed)} confirmed, ${figure(incidents.open)} still open)`,
    ...responseLines(incidents),
    `Alerts: ${figure(alerts.total)} (${figure(alerts.stopped)} stopped by an agent); the month before had ${figure(alerts.month_before)}`,
    drillLine(report.drills),
  ];
  const trimmed = report.trimmed
    ? ' Dismissed alerts and drills are no longer kept for all of this month, so the figures may be too low.'
    : '';
  return {
    subject: `${organization_name}: Security report, ${month}`,
    opening: `This is the security report of ${organization_name} for ${month}${provider_name ? `, prepared by ${provider_name}` : ''}.${trimmed}`,
    items: lines.map((text) => ({ text })),
    action: { label: 'Open the whole report', url },
    closing: `Days are counted in the time zone ${report.time_zone}. An admin can change who gets this mail under Settings & Policies.`,
  };
}
