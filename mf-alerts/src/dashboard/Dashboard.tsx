import type { AlertHistory } from '@redoubt/shared-contracts/alert-history';
import { DAY, TimeChart } from '@redoubt/shared-screens/logs';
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
  useRead,
  useZoneName,
  type Filter,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { FleetHealth } from './FleetHealth';
import { BarList, Grid, Section, Statistic } from './widgets';

const FILTERS: Filter[] = [{ type: 'dates', key: 'first_seen', label: 'Days' }];
const dayBefore = (day: string, days: number): string =>
  dayOf(new Date((Date.parse(day) || 0) - days * DAY).toISOString(), 'utc');

type LinkTo = (filters?: Record<string, string>) => string;

function OverTime({
  days,
  queueLink,
}: {
  days: AlertHistory['days'];
  queueLink: LinkTo;
}): ReactElement {
  const { navigate } = useHost();
  const [asList, setAsList] = useState(false);
  const items = days.map(({ day, total }) => ({
    label: day,
    total,
    to: queueLink({ first_seen_start: day, first_seen_end: day }),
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
        <BarList items={items.toReversed()} first={14} />
      ) : (
        <TimeChart
          bars
          label="A chart of alerts by day"
          times={days.map(({ day }) => Date.parse(day))}
          series={[{ label: 'Alerts', values: days.map(({ total }) => total) }]}
          format={formatCount}
          formatTime={(time) => dayOf(new Date(time).toISOString(), 'utc')}
          onPick={(index) => navigate(items[index]?.to ?? queueLink())}
        />
      )}
    </Section>
  );
}

/** Every organization at once. Each number links to the queue, filtered to the alerts that it counts. */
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
  const time_zone = useZoneName();
  const history = useRead(
    {
      path: '/log_alerts',
      query: { start: dayStart(from, timeZone), end: dayEnd(to, timeZone), time_zone },
    },
    ['alert'],
  );
  const openNow = useRead({ path: '/redoubt/alerts/count', query: { drill: false } }, ['alert'])
    .data?.total;

  const queueLink: LinkTo = (filters) =>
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
            <Grid $minWidth="10rem">
              <Statistic label="Alerts" value={formatCount(total)} to={queueLink()} />
              <Statistic
                label="Of those, still open"
                value={formatCount(open)}
                to={queueLink({ dismissed: 'false' })}
              />
              <Statistic
                label="Half dismissed within"
                value={dismissal_ms ? formatDuration(dismissal_ms.median) : 'None'}
                to={queueLink({ dismissed: 'true' })}
              />
              <Statistic
                label="Nine in ten within"
                value={dismissal_ms ? formatDuration(dismissal_ms.p90) : 'None'}
                to={queueLink({ dismissed: 'true' })}
              />
              {openNow !== undefined && (
                <Statistic
                  label="In the queue now"
                  value={formatCount(openNow)}
                  to={`/alerts?org=${platform}&drill=false`}
                />
              )}
            </Grid>
            <OverTime days={days} queueLink={queueLink} />
            <Grid $minWidth="18rem">
              <Section title="By customer">
                <BarList
                  items={customers.map(({ entity_id, name, total }) => ({
                    label: name,
                    total,
                    to: queueLink({ customer_id: entity_id }),
                  }))}
                />
              </Section>
              <Section title="By rule">
                <BarList
                  items={rules.map(({ id, title, total }) => ({
                    label: title,
                    total,
                    to: queueLink({ rule_id: id }),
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
