import type { OrganizationOverview } from '@redoubt/shared-contracts/overview';
import { AppLink, Caption, Heading, Muted, Row, Stack, tokens } from '@redoubt/shared-ui';
import type { ReactNode } from 'react';
import styled from 'styled-components';
import type { Place } from './links';
import { hostCount, ProtectionBar, ProtectionLegend } from './ProtectionBar';
import { AlertsByDay, AlertTotals } from './RecentAlerts';
import { useShownVariant } from './use-overview';
import { VariantChoice } from './VariantChoice';

const Cards = styled.div`
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr));
  gap: ${tokens.spacingHorizontalM};
`;

const Card = styled(Stack).attrs({ as: 'section', $gap: 'small' })`
  padding: ${tokens.spacingVerticalM} ${tokens.spacingHorizontalL};
  border: 1px solid ${tokens.colorNeutralStroke2};
  border-radius: ${tokens.borderRadiusLarge};
`;

function sumOf<Item>(items: Item[], figure: (item: Item) => number | undefined): number {
  return items.reduce((sum, item) => sum + (figure(item) ?? 0), 0);
}

/** The hosts and the recent alerts of all these rows together. `place` leads to the same ones in a list. */
export function Summary({
  rows,
  place,
}: {
  rows: OrganizationOverview[];
  place: Place;
}): ReactNode {
  const variant = useShownVariant();
  const [first] = rows;
  if (!first) return null;

  const watched = rows.filter((row) => row.variant === variant);
  const hosts = {
    protected: sumOf(watched, (row) => row.hosts.protected),
    alert_only: sumOf(watched, (row) => row.hosts.alert_only),
    monitor_only: sumOf(watched, (row) => row.hosts.monitor_only),
    dark: sumOf(watched, (row) => row.hosts.dark),
  };
  const alerts = {
    first_day: first.alerts.first_day,
    total: sumOf(rows, (row) => row.alerts.total),
    by_variant: {
      ransomware: sumOf(rows, (row) => row.alerts.by_variant.ransomware),
      wiper: sumOf(rows, (row) => row.alerts.by_variant.wiper),
    },
    by_day: first.alerts.by_day.map((_total, day) => sumOf(rows, (row) => row.alerts.by_day[day])),
  };

  return (
    <Cards>
      <Card>
        <Row $spread>
          <Heading>Protection</Heading>
          <VariantChoice />
        </Row>
        {hostCount(hosts) > 0 ? (
          <>
            <ProtectionBar hosts={hosts} variant={variant} place={place} />
            <ProtectionLegend />
          </>
        ) : (
          <Muted>
            There is no host yet.{' '}
            <AppLink inline to="/downloads">
              Connect an agent
            </AppLink>
          </Muted>
        )}
      </Card>
      <Card>
        <Row $spread>
          <Heading>Alerts in 30 days</Heading>
          <AlertTotals alerts={alerts} place={place} />
        </Row>
        <AlertsByDay alerts={alerts} width="100%" height={32} />
        <Row $spread aria-hidden>
          <Caption>{alerts.first_day}</Caption>
          <Caption>Today</Caption>
        </Row>
      </Card>
    </Cards>
  );
}
