import type { MonthlyReport, ResponseTimes } from '@redoubt/shared-contracts/monthly-report';
import { StatisticsTable } from '@redoubt/shared-screens/data';
import { formatCount, formatDuration } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

const STEPS = { acknowledge: 'acknowledged', contain: 'contained' } as const;

function Cells({
  times: { target_minutes, median_ms, met, missed },
}: {
  times: ResponseTimes;
}): ReactElement {
  return (
    <>
      <td>{formatDuration(target_minutes * 60_000)}</td>
      <td>{median_ms === null ? '–' : formatDuration(median_ms)}</td>
      <td>{met + missed === 0 ? '–' : `${formatCount(met)} of ${formatCount(met + missed)}`}</td>
    </>
  );
}

export function IncidentTimes({ incidents }: Pick<MonthlyReport, 'incidents'>): ReactElement {
  return (
    <section>
      <h3>Response to incidents</h3>
      <StatisticsTable aria-label="Response to incidents">
        <thead>
          <tr>
            {['Incidents', 'Target now', 'Median', 'Within target'].map((column, index) => (
              <th key={column} scope="col" style={{ textAlign: index ? 'right' : undefined }}>
                <small>{column}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {incidents.by_severity.flatMap((row) =>
            (['acknowledge', 'contain'] as const).map((step) => (
              <tr key={`${row.severity} ${step}`}>
                <th scope="row">
                  {formatCount(row.total)} {row.severity}: {STEPS[step]}
                </th>
                <Cells times={row[step]} />
              </tr>
            )),
          )}
        </tbody>
      </StatisticsTable>
    </section>
  );
}
