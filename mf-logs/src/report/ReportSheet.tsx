import type { MonthlyReport } from '@redoubt/shared-contracts/monthly-report';
import { Columns, Headlines, Sheet, SHEET_ID, StatisticsTable } from '@redoubt/shared-screens/data';
import { VERDICTS } from '@redoubt/shared-screens/triage';
import { resolveBrand } from '@redoubt/shared-ui';
import { formatCount, formatDuration, plural, printable } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { Bars } from './Bars';
import { IncidentTimes } from './IncidentTimes';
import { formatMonth } from './months';

const MAX_BAR_HEIGHT = 64;
const THREATS = { ransomware: 'ransomware', wiper: 'wipers' };

type Statistic = [label: string, value: number | string];

const shown = (value: Statistic[1]): string =>
  typeof value === 'number' ? formatCount(value) : value;

function Section({ title, statistics }: { title: string; statistics: Statistic[] }): ReactElement {
  return (
    <section>
      <h3>{title}</h3>
      <StatisticsTable aria-label={title}>
        <tbody>
          {statistics.map(([label, value]) => (
            <tr key={label}>
              <th scope="row">{printable(label)}</th>
              <td>{shown(value)}</td>
            </tr>
          ))}
        </tbody>
      </StatisticsTable>
    </section>
  );
}

function ByDay({ days }: Pick<MonthlyReport['alerts'], 'days'>): ReactElement {
  const max = Math.max(1, ...days.map(({ total }) => total));
  const descriptions = days
    .filter(({ total }) => total > 0)
    .map(({ day, total }) => `${day}: ${total}`);
  return (
    <section>
      <h3>Alerts by day</h3>
      <Bars role="img" aria-label={descriptions.join(', ')}>
        {days.map(({ day, total }, index) => (
          <div key={day}>
            {total > 0 && formatCount(total)}
            <i style={{ height: Math.ceil((MAX_BAR_HEIGHT * total) / max) }} />
            <small>{index + 1}</small>
          </div>
        ))}
      </Bars>
    </section>
  );
}

function AlertSections({ alerts }: Pick<MonthlyReport, 'alerts'>): ReactElement {
  const { by_severity, by_variant, by_verdict, dismissal_ms: took } = alerts;
  const ranks = (items: typeof alerts.rules): Statistic[] =>
    items.map(({ name, total }) => [name, total]);
  const verdicts = Object.entries(VERDICTS).map(([key, label]): Statistic => [
    label,
    by_verdict[key as keyof typeof VERDICTS],
  ]);
  return (
    <>
      <ByDay days={alerts.days} />
      <Columns>
        <Section
          title="Severity"
          statistics={[
            ['Critical', by_severity.critical],
            ['High', by_severity.high],
            ['Medium', by_severity.medium],
            ['Low', by_severity.low],
          ]}
        />
        <Section
          title="Queue"
          statistics={[
            ['Ransomware', by_variant.ransomware],
            ['Wiper', by_variant.wiper],
          ]}
        />
        <Section
          title="Verdicts on alerts"
          statistics={[
            ...verdicts,
            ['Dismissed without a verdict', by_verdict.none],
            ['Still open', alerts.open],
          ]}
        />
        <Section
          title="Time to dismissal"
          statistics={
            took
              ? [
                  ['Half were dismissed within', formatDuration(took.median)],
                  ['Nine in ten within', formatDuration(took.p90)],
                ]
              : [['Dismissed so far', 0]]
          }
        />
        <Section title="Most frequent rules" statistics={ranks(alerts.rules)} />
        <Section title="Hosts with the most alerts" statistics={ranks(alerts.hosts)} />
      </Columns>
    </>
  );
}

/** It names the provider and its brand, and never the product. */
export function ReportSheet({ report }: { report: MonthlyReport }): ReactElement {
  const { organization_name, provider_name, brand, month, time_zone, coverage, incidents, alerts } =
    report;
  const { drills } = report;
  const { name, logo, accent } = resolveBrand(brand, provider_name ?? '');
  const headlines: Statistic[] = [
    ['Hosts', coverage.hosts],
    ['Incidents', incidents.total],
    ['Confirmed threats', incidents.confirmed],
    ['Alerts', alerts.total],
    ['Stopped by an agent', alerts.stopped],
  ];
  const day = new Date(report.made_at).toLocaleDateString('en', {
    dateStyle: 'long',
    timeZone: time_zone,
  });
  return (
    <Sheet id={SHEET_ID} $accent={accent} aria-label="Report">
      <header>
        <div>
          <p>
            Security report, {formatMonth(month)}
            {report.in_progress && ' so far'}
          </p>
          <h2>{organization_name}</h2>
        </div>
        {logo ? <img src={logo} alt={name} /> : <strong>{name}</strong>}
      </header>
      <Headlines>
        {headlines.map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{shown(value)}</dd>
          </div>
        ))}
      </Headlines>
      <p>
        {alerts.total === 0
          ? 'This month brought no alert'
          : `This month brought ${plural(alerts.total, 'alert')}`}
        . The month before had {alerts.month_before ? formatCount(alerts.month_before) : 'none'}.
        {incidents.total > 0 && ' The alerts of one attack count as one incident.'}
        {incidents.alerts_without_incident > 0 &&
          ` Incidents and threats leave out ${plural(incidents.alerts_without_incident, 'alert')} from before incidents were recorded.`}
        {report.trimmed && (
          <strong>
            {' '}
            Dismissed alerts and drills are no longer kept for all of this month, so the figures may
            be too low.
          </strong>
        )}
      </p>
      {incidents.total > 0 && <IncidentTimes incidents={incidents} />}
      <Columns>
        <Section
          title="Coverage in the month"
          statistics={[
            ['Hosts added', coverage.added],
            ['Hosts retired', coverage.retired],
            ['Not heard from since before it', coverage.unheard],
          ]}
        />
        <Section
          title={`Coverage on ${day}`}
          statistics={[
            ['Hosts', coverage.today.hosts],
            ['Online', coverage.today.online],
            ['With a gap in what they watch', coverage.today.with_gaps],
            ...coverage.today.protection.map(({ variant, hosts }): Statistic => [
              `Protected from ${THREATS[variant]}`,
              hosts.protected,
            ]),
          ]}
        />
        {drills.hosts > 0 && (
          <Section
            title="Drills: harmless attacks that an agent must catch"
            statistics={[
              ['Hosts drilled', drills.hosts],
              ['Drills passed', drills.passed],
              ['Drills failed', drills.failed],
              ['Hosts whose last drill failed', drills.hosts_failing],
            ]}
          />
        )}
      </Columns>
      {alerts.total > 0 && <AlertSections alerts={alerts} />}
      <footer>
        Prepared{provider_name && ` by ${provider_name}`} on {day}. Alerts count on the day they
        began, in the time zone {time_zone}. Those of drills are left out. A host is protected while
        its agent is online, can name and stop a process, sees all that it should watch, and is out
        of alert-only mode.
        {brand?.support_url && ` Questions: ${brand.support_url.replace(/^mailto:/, '')}`}
      </footer>
    </Sheet>
  );
}
