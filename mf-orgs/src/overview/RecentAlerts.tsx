import type { Variant } from '@redoubt/shared-contracts/findings';
import type { OrganizationOverview } from '@redoubt/shared-contracts/overview';
import { AppLink, Muted, tokens, VisuallyHidden } from '@redoubt/shared-ui';
import { formatCount } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { listLink, type Place } from './links';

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
          <title>{label}</title>
        </rect>
      ))}
    </svg>
  );
}

/** Each variant has a queue of its own, and so a link of its own. */
export function AlertTotals({
  alerts: { by_variant, first_day, total },
  place,
  short,
}: {
  alerts: Alerts;
  place: Place;
  /** For a table's cell, where a bare figure means ransomware. */
  short?: boolean;
}): ReactElement {
  if (!total) return <Muted>{short ? 0 : 'None'}</Muted>;
  const query = { dismissed: 'any', drill: 'false', first_seen_start: first_day, ...place };
  const variants = (Object.keys(by_variant) as Variant[]).filter((each) => by_variant[each] > 0);
  return (
    <span>
      {variants.map((variant, index) => {
        const Name = short && variant === 'ransomware' ? VisuallyHidden : 'span';
        return (
          <span key={variant} title={`${formatCount(by_variant[variant])} ${variant}`}>
            {index > 0 && ' + '}
            <AppLink inline to={listLink(variant, '/alerts', query)}>
              {formatCount(by_variant[variant])}
              <Name> {variant}</Name>
            </AppLink>
          </span>
        );
      })}
    </span>
  );
}
