import { VERDICT_LABELS } from '@redoubt/shared-contracts/alert-labels';
import type { IncidentReport } from '@redoubt/shared-contracts/incident-report';
import type { Incident } from '@redoubt/shared-contracts/incidents';
import { Headlines, Sheet, SHEET_ID } from '@redoubt/shared-screens/data';
import { resolveBrand, usePreferences } from '@redoubt/shared-ui';
import {
  formatCount,
  formatDuration,
  formatExact,
  plural,
  printable,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import { INDICATOR_KINDS } from '../story/indicator-kinds';
import { progressOf } from '../story/progress';
import { whatHappened } from '../story/sentences';
import { entriesOf, lanesOf } from '../timeline/lanes';
import { LANES_SHOWN, Timeline } from '../timeline/Timeline';
import { ReportTable } from './ReportTable';

/** What the team wrote for itself. */
const NOTE_KINDS = ['noted', 'summary_changed', 'ticket_linked'];

/** The evidence has the rest. */
const MAX_ROWS = { leadUp: 40, responses: 100, indicators: 40 };

function Part({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section style={{ breakInside: 'auto' }}>
      <h3 style={{ breakAfter: 'avoid', marginBottom: 4 }}>{title}</h3>
      {children}
    </section>
  );
}

function Rest({ shown, total }: { shown: number; total: number }): ReactNode {
  return total > shown && <small>The evidence has {formatCount(total - shown)} more.</small>;
}

function describeOutcome(incident: Incident): string {
  const {
    opened_at,
    acknowledged_at,
    contained_at,
    closed_at,
    verdict,
    host_count,
    contained_host_count,
  } = incident;
  const since = (time: string): string => formatDuration(Date.parse(time) - Date.parse(opened_at));
  const took = (done: string, due: string): string =>
    `after ${since(done)} (target ${since(due)}${done > due ? ', missed' : ''})`;
  return [
    acknowledged_at && `It was acknowledged ${took(acknowledged_at, incident.acknowledge_due_at)}.`,
    contained_at
      ? `Every host was contained ${took(contained_at, incident.contain_due_at)}.`
      : `Containment is recorded for ${contained_host_count} of ${plural(host_count, 'host')}.`,
    closed_at
      ? `It was closed ${verdict ? `with the verdict "${VERDICT_LABELS[verdict]}"` : 'without a verdict'}.`
      : 'It is still open.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** It names the provider and its brand, and never the product. */
export function ReportSheet({
  report,
  withNotes,
}: {
  report: IncidentReport;
  withNotes: boolean;
}): ReactElement {
  const { incident, damage, indicators, blind_spots, brand, provider_name, made_at } = report;
  const { name, logo, accent } = resolveBrand(brand, provider_name ?? '');
  const { timeZone } = usePreferences();
  const exact = (time: string | number): string =>
    formatExact(new Date(time).toISOString(), timeZone);
  const when = (time: string | number): ReactElement => (
    <span style={{ whiteSpace: 'nowrap' }}>{exact(time).replace(/ \S+$/, '')}</span>
  );
  const lanes = lanesOf(incident);
  const entries = entriesOf(lanes);
  const leadUp = entries.filter(({ kind }) => kind === 'lead-up');
  const responses = entries.filter(({ kind }) => kind === 'response' || kind === 'unfinished');
  const history = incident.history
    .filter(({ kind }) => withNotes || !NOTE_KINDS.includes(kind))
    .toReversed();
  const uncommon = indicators.filter(({ is_common }) => !is_common);
  const headlines = {
    Hosts: incident.host_count,
    'Files damaged': damage.files,
    'Restored and verified': damage.restored,
    'Without a copy': damage.files - damage.restored - damage.restorable,
  };
  const entryRows = (rows: typeof entries, most: number): ReactNode[][] =>
    rows.slice(0, most).map(({ from, hostname, text }) => [when(from), hostname, text]);

  return (
    <Sheet id={SHEET_ID} $accent={accent} aria-label="Report">
      <header>
        <div>
          <p>
            Incident report #{incident.number}
            {!incident.closed_at && ', so far'}
          </p>
          <h2>{incident.organization_name}</h2>
        </div>
        {logo ? <img src={logo} alt={name} /> : <strong>{name}</strong>}
      </header>
      <Headlines>
        {Object.entries(headlines).map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{formatCount(value)}</dd>
          </div>
        ))}
      </Headlines>
      <Part title="What happened">
        <p>{whatHappened(incident, damage.files)}</p>
        <p>
          The first host was hit on {exact(incident.first_event_at)}, and the first alert arrived on{' '}
          {exact(incident.opened_at)}. {describeOutcome(incident)}
        </p>
      </Part>
      <Part title="Timeline">
        <Timeline lanes={lanes} account={incident.account} page={1} />
        {lanes.length > LANES_SHOWN && (
          <small>The first {LANES_SHOWN} hosts have a lane of their own.</small>
        )}
      </Part>
      {leadUp.length > 0 && (
        <Part title="What came before">
          <ReportTable
            label="Lead-up"
            columns={['When', 'Host', 'What']}
            rows={entryRows(leadUp, MAX_ROWS.leadUp)}
          />
          <Rest shown={MAX_ROWS.leadUp} total={leadUp.length} />
        </Part>
      )}
      <Part title="Hosts and files">
        <ReportTable
          label="Hosts"
          columns={['Host', 'First hit', 'Contained', 'Damaged', 'Restored']}
          rows={progressOf(incident, damage).map(({ host, contained, files }) => [
            printable(host.hostname),
            when(host.first_event_at),
            contained.stage === 'done' ? printable(contained.text) : 'Not recorded',
            formatCount(files?.files ?? 0),
            `${formatCount(files?.restored ?? 0)}${host.ticks.restored ? `; the rest ticked by ${host.ticks.restored.by}` : ''}`,
          ])}
        />
        <ul>
          {damage.restorable > 0 && (
            <li>{plural(damage.restorable, 'file')} can still be restored from copies.</li>
          )}
          {damage.reasons.map(({ code, reason, files }) => (
            <li key={code}>
              No usable copy of {plural(files, 'file')}: {printable(reason)}
            </li>
          ))}
        </ul>
      </Part>
      <Part title="Who did what, and when">
        {history.length + responses.length === 0 && <p>Nothing has been done yet.</p>}
        {history.length > 0 && (
          <ReportTable
            label="Actions"
            columns={['When', 'Who', 'What']}
            rows={history.map(({ at, actor_name, description, note }) => [
              when(at),
              actor_name,
              printable(description) + (withNotes && note ? `\n${note}` : ''),
            ])}
          />
        )}
        {responses.length > 0 && (
          <ReportTable
            label="Results on hosts"
            columns={['When', 'Host', 'Result']}
            rows={entryRows(responses, MAX_ROWS.responses)}
          />
        )}
        <Rest shown={MAX_ROWS.responses} total={responses.length} />
      </Part>
      {uncommon.length > 0 && (
        <Part title="Indicators">
          <ReportTable
            label="Indicators"
            columns={['Kind', 'Value', 'Hosts']}
            rows={uncommon
              .slice(0, MAX_ROWS.indicators)
              .map(({ kind, value, host_count }) => [
                INDICATOR_KINDS[kind],
                printable(value),
                formatCount(host_count),
              ])}
          />
          {uncommon.length > MAX_ROWS.indicators && <small>The evidence has all of them.</small>}
        </Part>
      )}
      <Part title="What we could not see">
        <ul>
          {blind_spots.map(({ description, hosts }) => (
            <li key={description}>
              {printable(description)}{' '}
              {hosts.length > 0 && <small>{printable(hosts.join(', '))}</small>}
            </li>
          ))}
        </ul>
      </Part>
      <footer>
        Prepared{provider_name && ` by ${provider_name}`} on {exact(made_at)}; all times are in that
        zone. The attack's times are the hosts' own, corrected by their known clock errors. Response
        times count from the arrival of the first alert.
        {brand?.support_url && ` Questions: ${brand.support_url.replace(/^mailto:/, '')}`}
      </footer>
    </Sheet>
  );
}
