import type { OrganizationOverview } from '@redoubt/shared-contracts/overview';
import { tokens } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { AlertLinks } from './AlertLinks';
import type { Place } from './links';

type Alerts = OrganizationOverview['alerts'];

const DAY_MS = 86_400_000;

/** A column for each day, scaled to the busiest. */
export function AlertsByDay({
  alerts: { by_day, first_day },
  width,
  height,
}: {
  alerts: Alerts;
  width: number | string;
  height: number;
}): ReactElement {
  const max = Math.max(1, ...by_day);
  const days = by_day.map((total, index) => ({
    total,
    label: `${new Date(Date.parse(first_day) + index * DAY_MS).toISOString().slice(0, 10)}: ${total}`,
    size: total ? Math.max(3, (height * total) / max) : 1,
  }));
  const busy = days.filter(({ total }) => total > 0).map(({ label }) => label);
  return (
    <svg
      role="img"
      aria-label={`Alerts by day. ${busy.join(', ') || 'None'}`}
      viewBox={`0 0 ${days.length} ${height}`}
      preserveAspectRatio="none"
      style={{ flex: 'none', width, height }}
    >
      {days.map(({ total, label, size }, index) => (
        <rect
          key={label}
          x={index}
          y={height - size}
          width={0.8}
          height={size}
          fill={total ? tokens.colorCompoundBrandForeground1 : tokens.colorNeutralStroke1}
        >
          {total > 0 && <title>{label}</title>}
        </rect>
      ))}
    </svg>
  );
}

export function AlertTotals({
  alerts: { by_variant, first_day },
  place,
  short,
}: {
  alerts: Alerts;
  place: Place;
  short?: boolean;
}): ReactElement {
  const query = { dismissed: 'any', drill: 'false', first_seen_start: first_day, ...place };
  return <AlertLinks counts={by_variant} query={query} short={short} />;
}
