import type { AlertHistory } from '@redoubt/shared-contracts/alert-history';
import type { Total } from '@redoubt/shared-contracts/envelope';
import { DAY, TimeChart } from '@redoubt/shared-screens/charts';
import { useRead } from '@redoubt/shared-screens/data';
import { Loaded, TextButton, useHost, usePreferences, useSession } from '@redoubt/shared-ui';
import {
  dayEnd,
  dayOf,
  dayStart,
  FilterBar,
  formatCount,
  formatDuration,
  Page,
  Select,
  useList,
  type Filter,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { FleetHealth } from './FleetHealth';
import { Figure, Grid, Section, Shares } from './parts';

const FILTERS: Filter[] = [{ type: 'dates', key: 'first_seen', label: 'Days' }];
const dayBefore = (day: string, days: number): string =>
  dayOf(new Date((Date.parse(day) || 0) - days * DAY).toISOString(), 'utc');

type LinkTo = (filters?: Record<string, string>) => string;

function OverTime({ days, rows }: { days: AlertHistory['days']; rows: LinkTo }): ReactElement {
  const { navigate } = useHost();
  const [asList, setAsList] = useState(false);
  const shares = days.map(({ day, total }) => ({
    label: day,
    total,
    to: rows({ first_seen_start: day, first_seen_end: day }),
  }));
  return (
    <Section
      title="Alerts by day"
      action={
        <TextButton onClick={() => setAsList(!asList)}>
          {asList ? 'Show as a chart' : 'Show as a list'}
        </TextButton>
      }
    >
      {asList ? (
        <Shares shares={shares.toReversed()} first={14} />
      ) : (
        <TimeChart
          bars
          label="A chart of alerts by day"
          times={days.map(({ day }) => Date.parse(day))}
          series={[{ label: 'Alerts', values: days.map(({ total }) => total) }]}
          format={formatCount}
          formatTime={(time) => dayOf(new Date(time).toISOString(), 'utc')}
          onPick={(index) => navigate(shares[index]?.to ?? rows())}
        />
      )}
    </Section>
  );
}

/** Every organization at once. Each figure links to the queue, with the filters that give that figure. */
export function Dashboard(): ReactElement {
  const { timeZone } = usePreferences();
  const platform =
    useSession().organizations.find(({ organization_type }) => organization_type === 'superadmin')
      ?.entity_id ?? '';
  const list = useList({ by: 'first_seen', descending: true }, FILTERS);
  const today = dayOf(new Date().toISOString(), timeZone);
  const chosenEnd = list.url.get('first_seen_end') || today;
  const [from = today, to = today] = [
    list.url.get('first_seen_start') || dayBefore(chosenEnd, 29),
    chosenEnd,
  ].sort();
  const time_zone = timeZone === 'utc' ? 'UTC' : Intl.DateTimeFormat().resolvedOptions().timeZone;
  const history = useRead<AlertHistory>(
    {
      path: '/log_alerts',
      query: { start: dayStart(from, timeZone), end: dayEnd(to, timeZone), time_zone },
    },
    ['alert'],
  );
  const openNow = useRead<Total>({ path: '/redoubt/alerts/count', query: { drill: false } }, [
    'alert',
  ]).data?.total;

  const rows: LinkTo = (filters) =>
    `/alerts?${new URLSearchParams({ org: platform, dismissed: 'any', drill: 'false', first_seen_start: from, first_seen_end: to, ...filters }).toString()}`;
  const span =
    to === today ? String(Math.round((Date.parse(to) - Date.parse(from)) / DAY) + 1) : '';
  const spans = ['7', '30', '90', '365'];
  const picker = (
    <Select
      aria-label="Range"
      value={spans.includes(span) ? span : ''}
      onChange={(_event, { value }) =>
        list.narrow({ first_seen_start: dayBefore(today, Number(value) - 1), first_seen_end: null })
      }
    >
      {spans.map((days) => (
        <option key={days} value={days}>
          Last {days} days
        </option>
      ))}
      <option value="" disabled>
        Other days
      </option>
    </Select>
  );

  return (
    <Page
      title="Dashboard"
      description="Ransomware alerts of every organization, by the day they were first seen. Drills are left out."
      actions={
        <>
          {picker}
          <FilterBar list={list} />
        </>
      }
    >
      <Loaded source={history} failed="The alert history could not be loaded">
        {({ total, open, days, customers, rules, dismissal_ms }) => (
          <>
            <Grid $least="10rem">
              <Figure label="Alerts" value={formatCount(total)} to={rows()} />
              <Figure
                label="Of those, still open"
                value={formatCount(open)}
                to={rows({ dismissed: 'false' })}
              />
              <Figure
                label="Half dismissed within"
                value={dismissal_ms ? formatDuration(dismissal_ms.median) : 'None'}
                to={rows({ dismissed: 'true' })}
              />
              <Figure
                label="Nine in ten within"
                value={dismissal_ms ? formatDuration(dismissal_ms.p90) : 'None'}
                to={rows({ dismissed: 'true' })}
              />
              {openNow !== undefined && (
                <Figure
                  label="In the queue now"
                  value={formatCount(openNow)}
                  to={`/alerts?org=${platform}&drill=false`}
                />
              )}
            </Grid>
            <OverTime days={days} rows={rows} />
            <Grid $least="18rem">
              <Section title="By customer">
                <Shares
                  shares={customers.map(({ entity_id, name, total }) => ({
                    label: name,
                    total,
                    to: rows({ customer_id: entity_id }),
                  }))}
                />
              </Section>
              <Section title="By rule">
                <Shares
                  shares={rules.map(({ id, title, total }) => ({
                    label: title,
                    total,
                    to: rows({ rule_id: id }),
                  }))}
                />
              </Section>
              <FleetHealth platform={platform} />
            </Grid>
          </>
        )}
      </Loaded>
    </Page>
  );
}
